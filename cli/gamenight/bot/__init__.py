"""Playing a strategy of the user's, for `gamenight bot`."""

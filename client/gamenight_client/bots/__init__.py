"""Playing a strategy that a user has written."""

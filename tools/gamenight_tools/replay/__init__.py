"""Playing a recorded match again, for `gamenight replay`, `verify` and the arena's report."""

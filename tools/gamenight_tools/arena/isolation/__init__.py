"""Running a strategy in a process of its own: on a copy of its files, confined, within limits."""

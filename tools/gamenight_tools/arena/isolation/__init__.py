"""Running a strategy in a process of its own, within limits. It is not a sandbox."""

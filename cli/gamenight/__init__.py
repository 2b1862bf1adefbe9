"""The `gamenight` command: flags and wiring only."""

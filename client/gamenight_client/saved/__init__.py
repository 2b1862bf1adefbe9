"""The files that a client keeps on its own computer."""

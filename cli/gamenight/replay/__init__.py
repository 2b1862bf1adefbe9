"""Finished matches: for `replay` and `verify`."""

"""For `load`."""

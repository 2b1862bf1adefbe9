"""For `bot`."""

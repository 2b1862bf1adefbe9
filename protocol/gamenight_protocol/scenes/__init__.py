"""Scenes: what a game says is on its table, so that any client can draw it."""

"""House players. They are given a seat's view, never the state."""

"""House players. They are given a seat's view, or a guess at the state, and no secret."""

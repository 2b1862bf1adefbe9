"""Each built-in game's options, actions and view, one module a game."""

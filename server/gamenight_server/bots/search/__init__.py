"""A bot for any game: information-set Monte Carlo tree search, knowing only the rules."""

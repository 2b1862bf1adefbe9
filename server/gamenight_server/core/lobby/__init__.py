"""All the rooms and players, and who is where."""

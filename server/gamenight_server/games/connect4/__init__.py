"""Connect 4: its rules, its scene and its house bots."""

from gamenight_server.games.connect4.rules import Connect4

__all__ = ["Connect4"]

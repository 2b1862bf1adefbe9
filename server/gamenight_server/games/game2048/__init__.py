"""2048: its rules, its scene and its house bots."""

from gamenight_server.games.game2048.rules import Game2048

__all__ = ["Game2048"]

"""Hearts: its rules, its scene and its house bots."""

from gamenight_server.games.hearts.rules import Hearts

__all__ = ["Hearts"]

"""Texas hold'em: its rules, its scene and its house bots."""

from gamenight_server.games.holdem.rules import Holdem

__all__ = ["Holdem"]

"""Simple 21: its rules, its scene and its house bots."""

from gamenight_server.games.simple21.rules import Simple21

__all__ = ["Simple21"]

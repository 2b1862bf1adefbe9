"""Clues: its rules, its scene and its words."""

from gamenight_server.games.clues.rules import Clues

__all__ = ["Clues"]

"""Quips: its rules, its scene and its standard pack."""

from gamenight_server.games.quips.rules import Quips

__all__ = ["Quips"]

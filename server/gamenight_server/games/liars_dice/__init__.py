"""Liar's Dice: its rules, its scene and its house bots."""

from gamenight_server.games.liars_dice.rules import LiarsDice, State
from gamenight_server.games.liars_dice.spec import Action

__all__ = ["Action", "LiarsDice", "State"]

"""Werewolf: its rules and its scene."""

from gamenight_server.games.werewolf.rules import Werewolf

__all__ = ["Werewolf"]

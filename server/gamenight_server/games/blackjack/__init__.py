"""Blackjack: its rules, its scene and its house bots."""

from gamenight_server.games.blackjack.rules import Blackjack

__all__ = ["Blackjack"]

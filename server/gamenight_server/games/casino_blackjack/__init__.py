"""Casino Blackjack: its rules, its scene and its house bots."""

from gamenight_server.games.casino_blackjack.rules import CasinoBlackjack

__all__ = ["CasinoBlackjack"]

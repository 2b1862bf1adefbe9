"""The rules, one pure module a game, and all that a game of your own needs to import."""

from gamenight_protocol.fairness import Seed
from gamenight_protocol.games.spec import BaseAction, BaseOptions, BaseView, Spec
from gamenight_protocol.terms import Outcome, Seat
from gamenight_server.games.rules import BotTurn, Rules, Verdict

__all__ = [
    "BaseAction",
    "BaseOptions",
    "BaseView",
    "BotTurn",
    "Outcome",
    "Rules",
    "Seat",
    "Seed",
    "Spec",
    "Verdict",
]

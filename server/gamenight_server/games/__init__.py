"""All that a game of your own needs to import. Each built-in game is a folder here."""

from gamenight_protocol.fairness import Seed
from gamenight_protocol.games.spec import BaseAction, BaseOptions, BaseView, Spec
from gamenight_protocol.scenes.scene import (
    Card,
    Cards,
    Cell,
    Choice,
    Dice,
    Die,
    Figure,
    Grid,
    Group,
    News,
    Scene,
    Text,
)
from gamenight_protocol.terms import Outcome, Seat
from gamenight_server.games.facts import Facts
from gamenight_server.games.rules import BotTurn, Rules, Verdict

__all__ = [
    "BaseAction",
    "BaseOptions",
    "BaseView",
    "BotTurn",
    "Card",
    "Cards",
    "Cell",
    "Choice",
    "Dice",
    "Die",
    "Facts",
    "Figure",
    "Grid",
    "Group",
    "News",
    "Outcome",
    "Rules",
    "Scene",
    "Seat",
    "Seed",
    "Spec",
    "Text",
    "Verdict",
]

"""All that a game of your own needs to import. Each built-in game is a folder here."""

from gamenight_protocol.fairness import Seed
from gamenight_protocol.games.spec import BaseAction, BaseOptions, BaseView, Spec
from gamenight_protocol.scenes.scene import (
    Answer,
    Answers,
    Card,
    Cards,
    Cell,
    Choice,
    Dice,
    Die,
    Figure,
    Form,
    Grid,
    Group,
    News,
    NumberInput,
    PickInput,
    Prompt,
    Scene,
    Text,
    TextInput,
)
from gamenight_protocol.terms import Outcome, Seat
from gamenight_protocol.wording import counted, listed
from gamenight_server.games.cards import (
    DECK,
    RANKS,
    SUITS,
    card_in_words,
    card_picture,
    cards_in_words,
)
from gamenight_server.games.facts import Facts
from gamenight_server.games.leaderboard import (
    Leaderboard,
    Standing,
    leaders_table,
    standing_in_words,
    winner_in_words,
)
from gamenight_server.games.open_moves import Illegal, typed_text
from gamenight_server.games.packs import Item, PackFormat
from gamenight_server.games.rules import BotTurn, Deadline, Rules
from gamenight_server.games.seats import with_seat
from gamenight_server.games.verdict import Verdict

__all__ = [
    "DECK",
    "RANKS",
    "SUITS",
    "Answer",
    "Answers",
    "BaseAction",
    "BaseOptions",
    "BaseView",
    "BotTurn",
    "Card",
    "Cards",
    "Cell",
    "Choice",
    "Deadline",
    "Dice",
    "Die",
    "Facts",
    "Figure",
    "Form",
    "Grid",
    "Group",
    "Illegal",
    "Item",
    "Leaderboard",
    "News",
    "NumberInput",
    "Outcome",
    "PackFormat",
    "PickInput",
    "Prompt",
    "Rules",
    "Scene",
    "Seat",
    "Seed",
    "Spec",
    "Standing",
    "Text",
    "TextInput",
    "Verdict",
    "card_in_words",
    "card_picture",
    "cards_in_words",
    "counted",
    "leaders_table",
    "listed",
    "standing_in_words",
    "typed_text",
    "winner_in_words",
    "with_seat",
]

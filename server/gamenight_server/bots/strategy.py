"""What a house bot is: a function from what its seat can see to a move."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, TypeAlias

from gamenight_protocol.games.spec import ActionT, OptionsT, ViewT
from gamenight_protocol.terms import LEVELS, Level
from gamenight_server.bots.plugin_file import PluginFile
from gamenight_server.games.rules import BaseTurn

Choose: TypeAlias = Callable[["Situation[Any, Any, Any]"], Any]


@dataclass(frozen=True, slots=True)
class Situation(BaseTurn[OptionsT, ActionT, ViewT]):
    """A bot's turn, with what the general search needs besides."""

    guess: Any = None
    """A strategy that searches gets a state that looks, from this seat, like the true one."""
    seats: int = 0
    """The number of seats in `guess`."""
    report_progress: Callable[[], None] | None = None
    """A long search calls this now and then, so that its process is not taken to be stuck."""


@dataclass(frozen=True, slots=True)
class Strategy:
    choose: Choose
    """It gives the same move for the same situation, so that a seeded match repeats."""
    slow: bool = False
    """Whether it must run in another process, to keep the event loop free."""
    searches: bool = False
    """Whether its situation needs a `guess`."""
    plugin: PluginFile | None = None
    """What another process must run before it can understand the strategy."""
    patience_seconds: float | None = None
    """How long that process may go without progress. None is for code known to end."""


Strategies: TypeAlias = Mapping[Level, Strategy]


def by_level(easy: Choose, normal: Choose, hard: Choose, hard_is_slow: bool = False) -> Strategies:
    return {
        "easy": Strategy(easy),
        "normal": Strategy(normal),
        "hard": Strategy(hard, slow=hard_is_slow),
    }


def choose_at_random(situation: Situation[Any, ActionT, Any]) -> ActionT:
    return situation.luck.choice(situation.legal)


RANDOM: Strategies = dict.fromkeys(LEVELS, Strategy(choose_at_random))

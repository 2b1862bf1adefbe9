"""What a house bot is: a function from what its seat can see to a move."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeAlias

from gamenight_protocol.fairness import Seed
from gamenight_protocol.games.spec import ActionT, OptionsT, ViewT
from gamenight_protocol.terms import LEVELS, Level, Seat
from gamenight_server.bots.plugin_file import PluginFile


@dataclass(frozen=True, slots=True)
class Situation(Generic[OptionsT, ActionT, ViewT]):
    options: OptionsT
    seat: Seat
    view: ViewT
    legal: Sequence[ActionT]
    luck: Seed
    """New for each move, and of no use in working out the deal."""
    guess: Any = None
    """For a strategy that searches: a state that looks from this seat like the true one."""
    seats: int = 0
    """How many there are in that state."""
    report_progress: Callable[[], None] | None = None
    """Set by a process that would otherwise take a long search to be stuck."""


@dataclass(frozen=True, slots=True)
class Strategy:
    choose: Callable[[Situation[Any, Any, Any]], Any]
    """Gives the same move for the same situation, so that a seeded match repeats."""
    slow: bool = False
    """Whether it must run in another process, to keep the event loop free."""
    searches: bool = False
    """Whether its situation needs a `guess`."""
    plugin: PluginFile | None = None
    """What another process must run before it can understand the strategy."""
    patience_seconds: float | None = None
    """How long that process may go without progress. None is for code known to end."""


Strategies: TypeAlias = Mapping[Level, Strategy]


def choose_at_random(situation: Situation[Any, ActionT, Any]) -> ActionT:
    return situation.luck.choice(situation.legal)


RANDOM: Strategies = dict.fromkeys(LEVELS, Strategy(choose_at_random))

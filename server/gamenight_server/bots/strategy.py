"""What a house bot is: a function from what its seat can see to a move."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeAlias

from gamenight_protocol.fairness import Seed
from gamenight_protocol.games.spec import ActionT, OptionsT, ViewT
from gamenight_protocol.terms import LEVELS, Level, Seat


@dataclass(frozen=True, slots=True)
class Situation(Generic[OptionsT, ActionT, ViewT]):
    options: OptionsT
    seat: Seat
    view: ViewT
    legal: Sequence[ActionT]
    luck: Seed
    """New for each move, and of no use in working out the deal."""


@dataclass(frozen=True, slots=True)
class Strategy:
    choose: Callable[[Situation[Any, Any, Any]], Any]
    """Gives the same move for the same situation, so that a seeded match repeats."""
    slow: bool = False
    """Whether it must run in another process, to keep the event loop free."""


Strategies: TypeAlias = Mapping[Level, Strategy]


def choose_at_random(situation: Situation[Any, ActionT, Any]) -> ActionT:
    return situation.luck.choice(situation.legal)


RANDOM: Strategies = dict.fromkeys(LEVELS, Strategy(choose_at_random))

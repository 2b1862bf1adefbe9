"""What is written down while a leg is played."""

from array import array
from dataclasses import dataclass, field, replace
from typing import Final, Self

from msgspec import Struct

from gamenight_protocol.messages import State
from gamenight_protocol.records import MatchRecord
from gamenight_protocol.terms import Outcome
from gamenight_tools.arena.contest import Leg
from gamenight_tools.arena.isolation.messages import Cause, Failure

POINTS: Final[dict[Outcome, float]] = {"win": 1, "draw": 0.5, "loss": 0}


class Finish(Struct, frozen=True, gc=False):
    """How one seat came out of one match."""

    outcome: Outcome
    score: int
    """0, unless the game keeps best scores."""
    forfeit: Cause | None = None

    @property
    def merit(self) -> tuple[bool, float, int]:
        """Of two finishes on the same deal against the deck, the greater wins."""
        return self.forfeit is None, POINTS[self.outcome], self.score

    @property
    def lesson(self) -> tuple[bool, float, int]:
        """The least is the one most worth looking at: the worst that was played to its end."""
        return self.forfeit is not None, POINTS[self.outcome], self.score


@dataclass(frozen=True)
class Mishap:
    failure: Failure
    state: State
    """The one that it failed to answer."""


@dataclass
class SeatNotes:
    seconds: "array[float]" = field(default_factory=lambda: array("f"))
    """For each move that it made."""
    first_mishap: Mishap | None = None
    lost: tuple[Finish, MatchRecord] | None = None
    """The match that it would learn most from."""


@dataclass
class Scoresheet:
    leg: Leg
    notes: list[SeatNotes]
    finishes: list[tuple[Finish, ...]] = field(default_factory=list)
    """For each deal so far, by seat."""
    courses: set[int] = field(default_factory=set)
    """A hash of each different way that a match went."""
    cut_short: int = 0
    """How many matches were stopped for their length."""

    @classmethod
    def of(cls, leg: Leg) -> Self:
        return cls(leg, [SeatNotes() for _ in leg.seats])

    def as_it_stands(self) -> Self:
        """A copy to which no further match is added."""
        return replace(self, finishes=self.finishes.copy())

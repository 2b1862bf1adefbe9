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
    """It is 0, unless the game keeps best scores."""
    forfeit: Cause | None = None

    @property
    def ranking_key(self) -> tuple[bool, float, int]:
        """Of two finishes on the same deal against the deck, the greater wins."""
        return self.forfeit is None, POINTS[self.outcome], self.score

    @property
    def review_order(self) -> tuple[bool, float, int]:
        """The report shows the match that sorts first: the worst that was played to its end."""
        return self.forfeit is not None, POINTS[self.outcome], self.score


@dataclass(frozen=True)
class FailedMove:
    failure: Failure
    state: State
    """The strategy failed to answer this state."""


@dataclass
class SeatStats:
    seconds: "array[float]" = field(default_factory=lambda: array("f"))
    """Each move that the seat made took this long."""
    first_failure: FailedMove | None = None
    lost: tuple[Finish, MatchRecord] | None = None
    """This is the lost match that comes first in `review_order`."""


@dataclass
class Scoresheet:
    leg: Leg
    notes: list[SeatStats]
    finishes: list[tuple[Finish, ...]] = field(default_factory=list)
    """Each deal so far has a finish for each seat."""
    match_hashes: set[int] = field(default_factory=set)
    """Matches that went the same way have the same hash."""
    cut_short: int = 0
    """This many matches were stopped for their length."""

    @classmethod
    def of(cls, leg: Leg) -> Self:
        return cls(leg, [SeatStats() for _ in leg.seats])

    def snapshot(self) -> Self:
        """Return a copy to which no further match is added."""
        return replace(self, finishes=self.finishes.copy())

"""When one room's moves are due. It never waits for a slow server."""

from dataclasses import dataclass
from math import inf

from msgspec import Struct

from gamenight_protocol.commands import Act
from gamenight_protocol.messages import State


class Move(Struct):
    command: Act
    asked: State
    due: float
    """If the move was sent early, this is when it was sent."""
    measured: bool
    """A move of the warm-up is not measured."""
    resent: bool = False
    """A move is sent again after a dropped connection."""
    refused: bool = False


@dataclass(slots=True)
class Schedule:
    interval_seconds: float | None
    next_due: float = inf
    resumed_at: float = -inf
    """This is when a player last came back from a drop by `--churn`."""

    def claim_slot(self) -> float | None:
        """Return when the next move is due, or None if the run has no fixed rate."""
        if self.interval_seconds is None:
            return None
        due = self.next_due
        self.next_due += self.interval_seconds
        return due

    def age(self, move: Move, now: float) -> float:
        # The wait that our own churn causes is resume time, and not the server's latency.
        return now - max(move.due, self.resumed_at)

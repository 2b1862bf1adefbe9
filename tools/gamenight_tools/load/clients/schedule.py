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
    """Or when it was sent, if that was earlier."""
    measured: bool
    """Whether it belongs to the window, and not to the warm-up."""
    resent: bool = False
    """Whether a drop has given it cause to be sent again."""
    refused: bool = False


@dataclass(slots=True)
class Schedule:
    interval_seconds: float | None
    next_due: float = inf
    resumed_at: float = -inf
    """When a player last came back from a drop of our own making."""

    def claim_slot(self) -> float | None:
        """When the next move is due. None in a run that goes flat out."""
        if self.interval_seconds is None:
            return None
        due = self.next_due
        self.next_due += self.interval_seconds
        return due

    def age(self, move: Move, now: float) -> float:
        # The wait that our own churn causes is resume time, and not the server's latency.
        return now - (move.due if move.due > self.resumed_at else self.resumed_at)

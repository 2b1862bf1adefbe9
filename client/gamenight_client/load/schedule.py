"""When one room's moves are due. It never waits for a slow server."""

from collections.abc import Callable
from dataclasses import dataclass, field
from math import inf


@dataclass(slots=True)
class Move:
    due: float
    refused: bool = False


@dataclass(slots=True)
class Schedule:
    interval_seconds: float | None
    next_due: float = inf
    resumed_at: float = -inf
    """When a player last came back from a drop of our own making."""
    listeners: list[Callable[[Move], None]] = field(default_factory=list)
    """Each is told of every move as it is sent."""

    def claim_slot(self) -> float | None:
        """When the next move is due. None in a run that goes flat out."""
        if self.interval_seconds is None:
            return None
        due = self.next_due
        self.next_due += self.interval_seconds
        return due

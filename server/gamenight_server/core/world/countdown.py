"""A wait that can be held, and then goes on with the time that it had left."""

from dataclasses import dataclass
from math import inf


@dataclass(slots=True)
class Countdown:
    deadline: float = inf
    """By the core's clock. It is infinite unless the countdown is running."""
    _kept_seconds: float | None = None

    @property
    def started(self) -> bool:
        return self.deadline < inf or self._kept_seconds is not None

    def run(self, seconds: float, now: float, *, held: bool) -> None:
        """Start it unless it has started, and hold it or let it run."""
        kept = self._kept_seconds
        left = min(seconds, self.deadline - now) if kept is None else kept
        if held:
            self.deadline, self._kept_seconds = inf, left
        elif self.deadline == inf:
            self.deadline, self._kept_seconds = now + left, None

    def left(self, now: float) -> float:
        return self.deadline - now if self._kept_seconds is None else self._kept_seconds

    def stop(self) -> None:
        self.deadline, self._kept_seconds = inf, None


def seconds_until(deadline: float, now: float) -> float | None:
    return None if deadline == inf else round(max(deadline - now, 0.0), 1)

"""The clock of a phase that has its own deadline. It waits for nobody, but a pause stops it."""

from math import inf

from gamenight_server.core.world.countdown import Countdown
from gamenight_server.games.rules import Deadline

_NO_PHASE = object()


class PhaseClock:
    def __init__(self, pace: float) -> None:
        """`pace` scales the phases in which nobody is to act, as it does the house bots' pauses."""
        self.seconds = 0.0
        self._pace = pace
        self._phase = _NO_PHASE
        self._countdown = Countdown()

    @property
    def ends_at(self) -> float:
        return self._countdown.deadline

    def hurry(self) -> None:
        self._pace = 0

    def follow(self, deadline: Deadline | None, now: float, *, idle: bool, ticking: bool) -> None:
        # Programs that play without pauses do not sit out the rest of a phase either.
        hurried = idle and not self._pace and self.seconds > 0
        if deadline is None:
            self._begin(_NO_PHASE, 0)
            return
        # A phase keeps the length that it began with, even once everyone has moved.
        if deadline.phase != self._phase or hurried:
            self._begin(deadline.phase, deadline.seconds * (self._pace if idle else 1))
        self._countdown.run(self.seconds, now, held=not ticking)

    def restart(self, deadline: Deadline | None) -> None:
        """Give the phase its full time. Scaling it would tell that everyone has moved."""
        if deadline is not None:
            self._begin(deadline.phase, deadline.seconds)

    def seconds_left(self, now: float) -> float | None:
        """None while it stands still."""
        return None if self.ends_at == inf else round(max(self.ends_at - now, 0.0), 1)

    def milliseconds_gone(self, now: float) -> int:
        return round(1000 * (self.seconds - max(self._countdown.left(now), 0)))

    def _begin(self, phase: object, seconds: float) -> None:
        self._countdown.stop()
        self._phase, self.seconds = phase, seconds

"""A timing wheel: one alarm for each sleeper, set and cancelled in constant time."""

import logging
from math import ceil, floor
from typing import Final, Protocol

RESOLUTION_SECONDS: Final = 0.05

log = logging.getLogger("gamenight")


class Sleeper(Protocol):
    def ring(self, now: float) -> None:
        """Do what is due, and set the next alarm."""


class Alarms:
    def __init__(self, now: float) -> None:
        self._last_tick = now
        self._next_slot = floor(now / RESOLUTION_SECONDS)
        self._slots: dict[int, dict[Sleeper, None]] = {}
        self._slot_of: dict[Sleeper, int] = {}

    def __len__(self) -> int:
        return len(self._slot_of)

    def set(self, sleeper: Sleeper, when: float) -> None:
        """Ring no later than `when`. An earlier alarm stands, so postponing a deadline is free."""
        slot = ceil(when / RESOLUTION_SECONDS)
        if slot < self._slot_of.get(sleeper, slot + 1):
            self.cancel(sleeper)
            slot = self._slot_of[sleeper] = max(slot, self._next_slot)
            self._slots.setdefault(slot, {})[sleeper] = None

    def cancel(self, sleeper: Sleeper) -> None:
        if (slot := self._slot_of.pop(sleeper, None)) is not None:
            del self._slots[slot][sleeper]
            if not self._slots[slot]:
                del self._slots[slot]

    def ring_early(self, sleeper: Sleeper) -> None:
        """For what has come due between ticks. The sleeper is told the time of the last one.

        Only a tick may bring deadlines nearer, since only then has the server checked whether
        the computer was asleep.
        """
        _wake(sleeper, self._last_tick)

    def ring(self, now: float) -> None:
        self._last_tick = now
        due = range(self._next_slot, floor(now / RESOLUTION_SECONDS) + 1)
        self._next_slot = max(due.stop, self._next_slot)
        # After a long gap, it is quicker to go through the alarms than through the time.
        for slot in due if len(due) <= len(self._slots) else sorted(self._slots):
            if slot >= due.stop:
                break
            for sleeper in list(self._slots.get(slot, ())):
                if self._slot_of.get(sleeper) == slot:
                    self.cancel(sleeper)
                    _wake(sleeper, now)


def _wake(sleeper: Sleeper, now: float) -> None:
    try:
        sleeper.ring(now)
    except Exception:  # the wheel has moved on, so the others must ring now or never
        log.exception("A timer failed.")

"""A timing wheel: one timer for each target, set and cancelled in constant time."""

import logging
from math import ceil, floor
from typing import Final, Protocol

RESOLUTION_SECONDS: Final = 0.05

log = logging.getLogger("gamenight")


class TimerTarget(Protocol):
    def on_timer(self, now: float) -> None:
        """Do what is due, and set the next timer."""


class Timers:
    def __init__(self, now: float) -> None:
        self._last_tick = now
        self._next_slot = floor(now / RESOLUTION_SECONDS)
        self._slots: dict[int, dict[TimerTarget, None]] = {}
        self._slot_of: dict[TimerTarget, int] = {}

    def __len__(self) -> int:
        return len(self._slot_of)

    def set(self, target: TimerTarget, when: float) -> None:
        """Fire no later than `when`. An earlier timer stands, so postponing a deadline is free."""
        slot = ceil(when / RESOLUTION_SECONDS)
        if slot < self._slot_of.get(target, slot + 1):
            self.cancel(target)
            slot = self._slot_of[target] = max(slot, self._next_slot)
            self._slots.setdefault(slot, {})[target] = None

    def cancel(self, target: TimerTarget) -> None:
        if (slot := self._slot_of.pop(target, None)) is not None:
            del self._slots[slot][target]
            if not self._slots[slot]:
                del self._slots[slot]

    def fire_early(self, target: TimerTarget) -> None:
        """For what has come due between ticks. The target is told the time of the last one.

        Only a tick may bring deadlines nearer, since only then has the server checked whether
        the computer was asleep.
        """
        _wake(target, self._last_tick)

    def fire(self, now: float) -> None:
        self._last_tick = now
        due = range(self._next_slot, floor(now / RESOLUTION_SECONDS) + 1)
        self._next_slot = max(due.stop, self._next_slot)
        # After a long gap, it is quicker to go through the timers than through the time.
        for slot in due if len(due) <= len(self._slots) else sorted(self._slots):
            if slot >= due.stop:
                break
            for target in list(self._slots.get(slot, ())):
                if self._slot_of.get(target) == slot:
                    self.cancel(target)
                    _wake(target, now)


def _wake(target: TimerTarget, now: float) -> None:
    try:
        target.on_timer(now)
    except Exception:  # The wheel has moved on, so the others must fire now or never.
        log.exception("A timer failed.")

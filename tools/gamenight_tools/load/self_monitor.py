"""The generator's watch on itself: a busy client looks just like a slow server."""

import asyncio
import gc
from dataclasses import dataclass
from math import inf
from time import perf_counter, process_time

from gamenight_tools.load.clients.worker_state import WorkerState

TICK_SECONDS = 0.02
GROWTH_BEFORE_COLLECTING = 4
MIN_OBJECTS = 25_000


@dataclass(frozen=True)
class Utilisation:
    """How one worker spent the measured window."""

    seconds: float = 0
    busy: float = 0
    """This share was spent on the CPU, or in the user's strategy if that is more."""
    behind: float = 0
    """For this share, the event loop was late for a timer."""
    blocked: float = 0
    """For this share, the user's strategy held up the event loop."""
    longest_thought_ms: float = 0


class SelfMonitor:
    def __init__(self, shared: WorkerState) -> None:
        self._shared = shared
        self._cpu_at_start = 0.0
        self._lag_seconds = 0.0
        self._max_objects = inf
        self.utilisation = Utilisation()

    def start(self) -> None:
        self._cpu_at_start = process_time()
        self._max_objects = GROWTH_BEFORE_COLLECTING * max(gc.get_count()[0], MIN_OBJECTS)

    async def tick(self) -> None:
        """Wait for one tick, and record by how much it was late."""
        due = perf_counter() + TICK_SECONDS
        self._collect_garbage()
        await asyncio.sleep(max(0, due - perf_counter()))
        now, shared = perf_counter(), self._shared
        if now <= shared.starts_at:
            self._cpu_at_start = process_time()
        elif due < shared.ends_at + TICK_SECONDS:
            lag = max(0, now - max(due, shared.starts_at))
            shared.stats.lag.record_backlog(lag, TICK_SECONDS)
            self._lag_seconds += lag
            seconds = now - shared.starts_at
            work = max(process_time() - self._cpu_at_start, shared.thinking_seconds)
            busy, behind = min(1, work / seconds), self._lag_seconds / seconds
            self.utilisation = Utilisation(
                seconds,
                busy,
                behind,
                min(1, shared.thinking_seconds / seconds),
                shared.longest_thought_seconds * 1000,
            )

    def _collect_garbage(self) -> None:
        # A collection over 10,000 clients takes long enough to own the p99, and only a dropped
        # connection leaves cycles. So the automatic ones are off, and this waits for real growth.
        if gc.get_count()[0] > self._max_objects:
            gc.collect()

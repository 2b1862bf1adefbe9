"""When guests move: at a fixed rate in all, and whoever has thought for longest goes first."""

import asyncio
from collections import OrderedDict
from collections.abc import Callable
from time import perf_counter

from gamenight_tools.load.clients.player import TIMER_STEP_SECONDS
from gamenight_tools.load.clients.worker_state import WorkerState

LAPSE_SECONDS = 1.0
"""A move that is due waits this long for a guest who has one to make, and is then missed."""
SEARCH_SECONDS = 0.005


class Pace:
    """The schedule never waits for the server, so a stall counts against every move made in it."""

    def __init__(self, shared: WorkerState, moves_per_second: float) -> None:
        self.thinking: OrderedDict[Callable[[float], None], float] = OrderedDict()
        """For each guest who is to move: what makes the move, and since when they could."""
        self._shared = shared
        self._interval_seconds = 1 / moves_per_second

    async def run(self, share: Callable[[], float] = lambda: 1) -> None:
        """Keep this share of the rate."""
        shared, due = self._shared, perf_counter()
        while not shared.over:
            now = perf_counter()
            # We move early, or the loop's coarse timer would count as the server's delay.
            while self.thinking and due <= now + TIMER_STEP_SECONDS:
                move, since = self.thinking.popitem(last=False)
                move(min(max(due, since), perf_counter()))
                due += self._interval_seconds / share()
            if (missed := int((now - LAPSE_SECONDS - due) / self._interval_seconds)) > 0:
                due += missed * self._interval_seconds
                shared.stats.counts["missed_moves"] += missed if now >= shared.starts_at else 0
            wait = due - perf_counter() - TIMER_STEP_SECONDS
            await asyncio.sleep(max(wait, TIMER_STEP_SECONDS if self.thinking else SEARCH_SECONDS))

"""What a process may do for speed if it does nothing but serve."""

import gc
import time
from typing import Final

BUSY_CONNECTIONS: Final = 50
"""Fewer connections cannot fill a commit, so waiting would only slow down their programs."""
BUSY_TURNS_PER_TICK: Final = 15
COMMIT_INTERVAL_SECONDS: Final = 0.003
MIN_SLEEP_SECONDS: Final = 0.0005
"""A fast disk syncs in this time, so its thread need not compete with the loop for the GIL."""
OBJECTS_PER_FULL_COLLECTION: Final = 5_000_000


class Pacer:
    """Group commit: a sync costs as much CPU as several moves, so a busy server batches them."""

    def __init__(self) -> None:
        self.turns = 0
        """How many connections have been read since the last tick."""
        self._busy = False

    def tick(self, connections: int) -> None:
        self._busy = connections >= BUSY_CONNECTIONS and self.turns >= BUSY_TURNS_PER_TICK
        self.turns = 0

    def wait_for_batch(self, *, worked: float) -> None:
        """It blocks on purpose: a loop that kept running would wake for each move that came."""
        if self._busy:
            time.sleep(max(MIN_SLEEP_SECONDS, COMMIT_INTERVAL_SECONDS - worked))


class Collector:
    """Runs the garbage collector on each tick, since play stops during a collection.

    Python's own trigger is the net gain in objects. Play frees as many as it makes, so by the time
    that it fired, every table would have young objects, and a collection would take 10 ms.
    """

    def __init__(self) -> None:
        self._gained = 0
        gc.collect()
        gc.freeze()
        gc.disable()

    def tick(self) -> None:
        self._gained += gc.get_count()[0]
        if self._gained < OBJECTS_PER_FULL_COLLECTION:
            gc.collect(0)
        else:
            self._gained = 0
            gc.collect()

    def close(self) -> None:
        gc.enable()

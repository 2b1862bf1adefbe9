"""What a process may do for speed if it does nothing but serve."""

import gc
import time
from typing import Final

BUSY_CONNECTIONS: Final = 50
"""Fewer cannot fill a commit, and programs that play each other would only be slowed down."""
BUSY_TURNS_A_TICK: Final = 15
COMMIT_INTERVAL_SECONDS: Final = 0.003
LEAST_SLEEP_SECONDS: Final = 0.0005
"""About a fast disk's sync. Its thread would otherwise vie with the loop for the interpreter."""
OBJECTS_A_FULL_COLLECTION: Final = 5_000_000


class Pacer:
    """A sync costs as much CPU as several moves, so a busy server lets moves gather for each."""

    def __init__(self) -> None:
        self.turns = 0
        """How many connections have been read since the last tick."""
        self._busy = False

    def tick(self, connections: int) -> None:
        self._busy = connections >= BUSY_CONNECTIONS and self.turns >= BUSY_TURNS_A_TICK
        self.turns = 0

    def let_moves_gather(self, *, worked: float) -> None:
        """It blocks on purpose: a loop that kept running would wake for each move that came."""
        if self._busy:
            time.sleep(max(LEAST_SLEEP_SECONDS, COMMIT_INTERVAL_SECONDS - worked))


class Collector:
    """Play stops during a collection: keep them small, and those that walk every player rare.

    Python's own goes by how many objects have been gained. Play replaces as many as it makes, so
    by then every table would have young ones, and a collection would take 10 ms.
    """

    def __init__(self) -> None:
        self._gained = 0
        gc.collect()
        gc.freeze()
        gc.disable()

    def tick(self) -> None:
        self._gained += gc.get_count()[0]
        if self._gained < OBJECTS_A_FULL_COLLECTION:
            gc.collect(0)
        else:
            self._gained = 0
            gc.collect()

    def close(self) -> None:
        gc.enable()

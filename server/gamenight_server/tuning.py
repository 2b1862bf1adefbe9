"""What a process may do for speed if it does nothing but serve."""

import gc
from typing import Final

BUSY_READERS: Final = 3
"""A flush that serves this many connections shows that the next is worth waiting for."""
LONGEST_CYCLE_SECONDS: Final = 0.005
OBJECTS_A_FULL_COLLECTION: Final = 5_000_000


def gathering_seconds(*, worked: float) -> float:
    """How long a busy server sleeps after a flush, so that more moves share the next commit.

    The wait is never longer than the work, and a server that is falling behind does not wait.
    """
    return max(0, min(worked, LONGEST_CYCLE_SECONDS - worked))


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

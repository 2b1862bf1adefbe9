"""What a process may do for speed if it does nothing but serve."""

import gc
from typing import Final

BUSY_READERS: Final = 3
"""A flush that serves this many connections shows that the next is worth waiting for."""
LONGEST_CYCLE_SECONDS: Final = 0.005


def gathering_seconds(*, worked: float) -> float:
    """How long a busy server sleeps after a flush, so that more moves share the next commit.

    The wait is never longer than the work, and a server that is falling behind does not wait.
    """
    return max(0, min(worked, LONGEST_CYCLE_SECONDS - worked))


def calm_the_collector() -> None:
    """Play stops during a collection: keep them small, and those that walk every player rare."""
    gc.collect()
    gc.freeze()
    gc.set_threshold(1_000, 3, 3_000)

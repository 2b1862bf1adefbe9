"""How long a process has had for its answer."""

import sys
import time
from typing import Final

import psutil

READ_EVERY_SECONDS: Final = 0.02
_MAX_STEP_SECONDS: Final = 2 * READ_EVERY_SECONDS
"""After a longer gap, it is the arena that was held up, and the answer may be there already."""

# Other systems call a sleeping process "running" too.
_CAN_SEE_RUN_QUEUE: Final = sys.platform == "linux"


class Stopwatch:
    """Time on the clock, less any that the process spent queueing for a core.

    So a busy computer, or more workers than cores, costs nobody a match.
    """

    def __init__(self, process: psutil.Process) -> None:
        self._process = process
        self._read_at = time.monotonic()
        self._processor_seconds: float | None = None
        self._seconds = 0.0

    def read(self) -> float:
        now = time.monotonic()
        elapsed, self._read_at = now - self._read_at, now
        step = min(elapsed, _MAX_STEP_SECONDS)
        if _CAN_SEE_RUN_QUEUE:
            used = self._processor_step()
            step = min(elapsed, used) if self._is_runnable() else step
        self._seconds += step
        return self._seconds

    def _processor_step(self) -> float:
        times, before = self._process.cpu_times(), self._processor_seconds
        self._processor_seconds = times.user + times.system
        return 0 if before is None else self._processor_seconds - before

    def _is_runnable(self) -> bool:
        threads = (psutil.Process(thread.id) for thread in self._process.threads())
        return any(thread.status() == psutil.STATUS_RUNNING for thread in threads)

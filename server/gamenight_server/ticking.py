"""The server's tick, and noticing when its computer has been asleep."""

import asyncio
import logging
import time
from collections.abc import Callable
from operator import sub
from typing import Final

from gamenight_server.core.world.timers import RESOLUTION_SECONDS

ASLEEP_SECONDS: Final = 2
"""Only a suspended computer or process explains a longer gap between ticks."""

log = logging.getLogger("gamenight")


async def run_ticks(
    tick: Callable[[], None], wake_up: Callable[[], None], note_lag: Callable[[float], None]
) -> None:
    idle = _seconds_idle()
    while True:
        due = time.monotonic() + RESOLUTION_SECONDS
        await asyncio.sleep(RESOLUTION_SECONDS)
        note_lag(max(time.monotonic() - due, 0))
        idle_before, idle = idle, _seconds_idle()
        try:
            if max(map(sub, idle, idle_before)) > ASLEEP_SECONDS:
                wake_up()
            tick()
        except Exception:
            log.exception("A timer failed.")


def _seconds_idle() -> tuple[float, float]:
    """Read two clocks: Linux's monotonic one stops during sleep, and the other can be set back."""
    busy = time.thread_time()
    return time.monotonic() - busy, time.time() - busy

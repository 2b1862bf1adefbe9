"""Spacing out TLS handshakes, each of which costs as much as many moves.

The event loop runs a handshake by itself, so it cannot be timed and charged as a command is.
"""

import asyncio
import time
from collections import deque
from typing import Final

WORK_SECONDS_PER_HANDSHAKE: Final = 0.005
"""A busy server's turns are long, and so it begins one more handshake for each such time."""


class Turnstile:
    """It lets one through in each turn of the event loop, and takes the addresses in rotation."""

    def __init__(self) -> None:
        self._lines: dict[str, deque[asyncio.Future[None]]] = {}

    async def wait(self, address: str) -> None:
        loop = asyncio.get_running_loop()
        if not self._lines:
            loop.call_soon(self._turn, time.thread_time())
        self._lines.setdefault(address, deque()).append(passage := loop.create_future())
        await passage

    def _turn(self, last_turn: float) -> None:
        now = time.thread_time()
        places = 1 + int((now - last_turn) / WORK_SECONDS_PER_HANDSHAKE)
        while places and self._lines:
            line = self._lines.pop(address := next(iter(self._lines)))
            if not (passage := line.popleft()).cancelled():
                passage.set_result(None)
                places -= 1
            if line:
                self._lines[address] = line
        if self._lines:
            asyncio.get_running_loop().call_soon(self._turn, now)

"""How a quiz serves a crowd of phones who all answer within two seconds.

Run it as `python -m benchmarks.crowd`. The guests speak as the page does. It exits 1 if a target
is missed.
"""

import asyncio
import json
import random
import statistics
import sys
import time
from contextlib import AsyncExitStack
from typing import Any

from websockets.asyncio.client import ClientConnection, connect
from websockets.typing import Subprotocol

from benchmarks.harness import host
from gamenight_protocol.limits import JSON_SUBPROTOCOL

CROWDS = (50, 100, 200)
QUESTIONS = 3
ANSWERING_SECONDS = 2
MAX_P99_SECONDS = 0.1
MAX_GROWTH = 1.25
"""Of the bytes that one guest gets for a question, from the smallest crowd to the largest."""


class Guest:
    def __init__(self, socket: ClientConnection, luck: random.Random) -> None:
        self.bytes = 0
        self.waits: list[float] = []
        self._socket, self._luck = socket, luck

    async def send(self, type: str, **fields: Any) -> None:
        await self._socket.send(json.dumps({"type": type, **fields}))

    async def receive(self) -> Any:
        self.bytes += len(message := await self._socket.recv(decode=False))
        return json.loads(message)

    async def enter(self, type: str, **fields: Any) -> str:
        await self.send(type, **fields)
        while "room" not in (main := (await self.receive()).get("main", {})):
            pass
        return str(main["room"])

    async def play(self) -> None:
        """Bytes are counted from the first state to the last before the result."""
        await self.send("ready")
        started, sent_at = False, 0.0
        while not (message := await self.receive()).get("result"):
            if message["type"] == "ok":
                self.waits.append(time.perf_counter() - sent_at)
            if message["type"] == "state" and not started:
                started, self.bytes = True, 0
            if message.get("legal"):
                await asyncio.sleep(self._luck.uniform(0, ANSWERING_SECONDS))
                move = {name: message[name] for name in ("match", "turn")}
                sent_at = time.perf_counter()
                await self.send("act", id=1, action=self._luck.choice(message["legal"]), **move)
            counted = self.bytes
        self.bytes = counted


async def quiz(address: str, crowd: int) -> tuple[list[float], float]:
    """Each answer's wait for its `ok`, and the bytes that one guest got for a question."""
    async with AsyncExitStack() as stack:
        guests = []
        for number in range(crowd):
            dialling = connect(
                f"ws://{address}",
                subprotocols=[Subprotocol(JSON_SUBPROTOCOL)],
                proxy=None,
                max_queue=None,
            )
            guests.append(Guest(await stack.enter_async_context(dialling), random.Random(number)))
            await guests[-1].send("hello", name=f"Guest {crowd + number}", screens={})
        options = {"questions": QUESTIONS}
        code = await guests[0].enter("create", game="quiz", seats=crowd, options=options)
        await asyncio.gather(*(guest.enter("join", room=code) for guest in guests[1:]))
        await asyncio.gather(*(guest.play() for guest in guests))
    waits = [wait for guest in guests for wait in guest.waits]
    return waits, statistics.fmean(guest.bytes for guest in guests) / QUESTIONS


def main() -> bool:
    print(f"{'guests':>7}{'p50, ms':>9}{'p99, ms':>9}{'bytes a guest and question':>28}")
    sizes = []
    for crowd in CROWDS:
        with host(limit_seconds=180) as server:
            waits, size = asyncio.run(quiz(server.address, crowd))
        p50, p99 = statistics.median(waits), statistics.quantiles(waits, n=100)[-1]
        print(f"{crowd:>7}{1000 * p50:>9.1f}{1000 * p99:>9.1f}{size:>28,.0f}")
        sizes.append(size)
    return p99 < MAX_P99_SECONDS and sizes[-1] < MAX_GROWTH * sizes[0]


if __name__ == "__main__":
    sys.exit(0 if main() else "The answers are too slow, or the traffic grows too fast.")

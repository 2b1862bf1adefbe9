"""Clients that ask for something, and then do not take it."""

import asyncio
import time
from contextlib import suppress

from benchmarks.hogs.rig import Line, Rig

LONGEST_WAIT_SECONDS = 10


async def abandoned_searches(rig: Rig) -> str:
    terms = {"game": "connect4", "bots": 1, "level": "hard", "options": {"first": "red"}}
    with rig.host() as host:
        ann = await Line.open(host.port, "Ann")
        for left in reversed(range(101)):
            await ann.start(**terms, practice=True)
            await ann.move()
            if left:
                await ann.ask("leave")
        began = time.monotonic()
        with suppress(TimeoutError):
            async with asyncio.timeout(LONGEST_WAIT_SECONDS):
                while not ann.last["state"]["legal"]:
                    await ann.hear()
                return f"a hard bot moves after {time.monotonic() - began:.1f} s"
        return f"no hard bot moves in {LONGEST_WAIT_SECONDS} s"


async def unread_records(rig: Rig) -> str:
    with rig.host() as host:
        ann = await Line.open(host.port, "Ann")
        await ann.ask("create", game="bulky", bots=1)
        for match in (1, 2):
            await ann.ask("ready")
            await ann.ask("resign", match=match)
            while not ann.last["state"]["result"]:
                await ann.hear()
        lines, before = [await Line.open(host.port, f"Hog {n}") for n in range(10)], host.memory()
        for line in lines:
            line.websocket.transport.pause_reading()
            line.send([{"type": "get_record", "match": 2}] * 17)
        await asyncio.sleep(1)
        await ann.ask("list")
        return f"{before} to {host.memory()}"


async def deaf_spectators(rig: Rig) -> str:
    with rig.host() as host:
        ann = await Line.open(host.port, "Ann")
        await ann.start(game="2048", options={"size": 8})
        files = host.process.num_fds()
        lines = [await Line.open(host.port, f"Deaf {n}", narrow=True) for n in range(100)]
        for line in lines:
            await line.ask("watch", room=ann.last["room"]["room"])
            line.websocket.transport.pause_reading()
        before, end = host.memory(), time.monotonic() + 2 * LONGEST_WAIT_SECONDS
        while (left := host.process.num_fds() - files) > 0 and time.monotonic() < end:
            for _ in range(100):
                await (ann.move() if ann.last["state"]["legal"] else ann.ask("ready"))
        return f"{before} to {host.memory()}" + f"; {left} are not cut off yet" * (left > 0)

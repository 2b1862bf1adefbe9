"""What greedy clients cost everybody else. Linux only; about 40 s for each server.

python -m benchmarks.hogs [PYTHON ...]    each interpreter's gamenight in turn, or else this one's
"""

import asyncio
import multiprocessing
import re
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from itertools import count
from pathlib import Path
from statistics import median
from typing import Any, Self

import msgpack
import psutil
from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import ConnectionClosed
from websockets.typing import Subprotocol

HOGS = 20
FLOOD_SECONDS = 2.5
LONGEST_WAIT_SECONDS = 8
NESTED = (b"\xdc\x30\x00" * 1023).ljust(16 * 1024, b"\x00")
BIG_TABLE = {"game": "2048", "options": {"size": 8}, "bots": 7, "level": "hard"}
# Its records and states are long, so that megabytes take seconds to make and not an evening.
BULKY = """
from dataclasses import replace
from gamenight_server.games import BaseOptions
from gamenight_server.games.simple21 import Simple21
class Padded(BaseOptions, frozen=True):
    padding: str = ""
class Bulky(Simple21):
    spec = replace(Simple21.spec, name="bulky", options=Padded)
    def rematch_options(self, options, seed):
        return Padded("x" * 2_500_000)
"""


class Line:
    def __init__(self, websocket: ClientConnection) -> None:
        self.websocket = websocket
        self.last: dict[str, Any] = {}

    @classmethod
    async def open(cls, port: int, name: str | None, *, narrow: bool = False) -> Self:
        plain = socket.socket()
        if narrow:
            plain.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
            plain.setsockopt(socket.IPPROTO_TCP, socket.TCP_MAXSEG, 536)  # small system buffers
        plain.connect(("127.0.0.1", port))
        protocols, url = [Subprotocol("gamenight.v1")], f"ws://127.0.0.1:{port}"
        line = cls(await connect(url, sock=plain, subprotocols=protocols, max_size=None))
        if name:
            await line.ask("hello", name=name)
        return line

    async def hear(self) -> str:
        message = msgpack.unpackb(await self.websocket.recv(decode=False))
        self.last[message["type"]] = message
        return str(message["type"])

    async def ask(self, type: str, times: int = 1, **fields: Any) -> None:
        for _ in range(times):
            await self.websocket.send(msgpack.packb({"type": type, "id": 1, **fields}))
        for _ in range(times):
            while await self.hear() not in ("ok", "error"):
                pass

    async def move(self) -> float:
        state, began = self.last["state"], time.perf_counter()
        await self.ask("act", match=state["match"], turn=state["turn"], action=state["legal"][0])
        return time.perf_counter() - began

    async def play_and_leave(self, **terms: Any) -> None:
        await self.ask("create", **terms)
        await self.ask("ready")
        await self.ask("leave")


async def hog(kind: str, port: int, number: int) -> None:
    line = await Line.open(port, None if kind == "nested junk" else f"Hog {number}")
    for again in count():
        if kind == "nested junk":
            await line.websocket.send(NESTED)
            await line.hear()
        elif kind == "list":
            await line.ask("list", times=30)
        else:
            await line.play_and_leave(**BIG_TABLE)
        if kind == "create, as ever new players":
            line.websocket.transport.abort()
            line = await Line.open(port, f"Hog {number} {again}")


def run_hogs(kind: str, port: int) -> None:
    async def all_hogs() -> None:
        await asyncio.gather(*(hog(kind, port, number) for number in range(HOGS)))

    asyncio.run(all_hogs())


async def beside(kind: str | None, port: int, _: psutil.Process) -> str:
    others = [await Line.open(port, f"Owner {number}") for number in range(100)]
    for owner in others:
        await owner.ask("create", game="simple21")
    ann = await Line.open(port, "Ann")
    await ann.ask("create", game="2048", options={"size": 8})
    await ann.ask("ready")
    hogs = multiprocessing.get_context("spawn").Process(target=run_hogs, args=(kind, port))
    if kind:
        hogs.start()
        await asyncio.sleep(1)
    seconds, end = [], time.monotonic() + FLOOD_SECONDS
    try:
        while time.monotonic() < end:
            seconds.append(await ann.move())
            await asyncio.sleep(0.03)
    finally:
        if kind:
            assert hogs.is_alive(), "the hogs gave up"
            hogs.kill()
    return f"median move {median(seconds) * 1000:.1f} ms, worst {max(seconds) * 1000:.0f}"


async def abandoned_searches(port: int, _: psutil.Process) -> str:
    ann = await Line.open(port, "Ann")
    terms: dict[str, Any] = {"game": "connect4", "bots": 1, "level": "hard"}
    terms |= {"options": {"first": "red"}, "practice": True}
    for _number in range(100):
        await ann.ask("create", **terms)
        await ann.ask("ready")
        await ann.move()
        await ann.ask("leave")
    await ann.ask("create", **terms)
    await ann.ask("ready")
    await ann.move()
    began = time.monotonic()
    with suppress(TimeoutError):
        async with asyncio.timeout(LONGEST_WAIT_SECONDS):
            while not ann.last["state"]["legal"]:
                await ann.hear()
            return f"a hard bot moves after {time.monotonic() - began:.1f} s"
    return f"no hard bot moves in {LONGEST_WAIT_SECONDS} s"


def memory(server: psutil.Process) -> str:
    status = Path(f"/proc/{server.pid}/status").read_text()
    peak, now = (int(kib) // 1024 for kib in re.findall(r"Vm(?:HWM|RSS):\s+(\d+)", status))
    return f"{now} MiB (peak {peak})"


async def unread_records(port: int, server: psutil.Process) -> str:
    ann = await Line.open(port, "Ann")
    await ann.ask("create", game="bulky", bots=1)
    for match in (1, 2):
        await ann.ask("ready")
        await ann.ask("resign", match=match)
        while not ann.last["state"]["result"]:
            await ann.hear()
    lines, before = [await Line.open(port, f"Hog {n}") for n in range(10)], memory(server)
    for line in lines:
        line.websocket.transport.pause_reading()
        for _ in range(17):
            line.websocket.protocol.send_binary(msgpack.packb({"type": "get_record", "match": 2}))
        line.websocket.transport.write(b"".join(line.websocket.protocol.data_to_send()))
    await asyncio.sleep(1)
    await ann.ask("list")
    return f"{before} to {memory(server)}"


async def deaf_spectators(port: int, server: psutil.Process) -> str:
    ann = await Line.open(port, "Ann")
    await ann.ask("create", game="2048", options={"size": 8})
    await ann.ask("ready")
    lines = [await Line.open(port, f"Deaf {number}", narrow=True) for number in range(100)]
    for line in lines:
        await line.ask("watch", room=ann.last["room"]["room"])
        line.websocket.transport.pause_reading()
    before, end = memory(server), time.monotonic() + 2 * LONGEST_WAIT_SECONDS
    while time.monotonic() < end and (left := server.num_fds() - 20) > 0:
        for _ in range(100):
            await (ann.move() if ann.last["state"]["legal"] else ann.ask("ready"))
    return f"{before} to {memory(server)}{'' if left <= 0 else ', and not all are cut off yet'}"


Case = Callable[[int, psutil.Process], Awaitable[str]]
FLOODS = ["nested junk", "list", "create", "create, as ever new players"]
CASES: dict[str, Case] = {
    "no flood": partial(beside, None),
    **{f"{HOGS} loops of {kind}": partial(beside, kind) for kind in FLOODS},
    "100 abandoned searches": abandoned_searches,
    "10 x 17 unread records": unread_records,
    "100 spectators who stop reading": deaf_spectators,
}


def measure(python: str, case: Case) -> str:
    async def bounded(port: int, server: psutil.Process) -> str:
        with suppress(TimeoutError, ConnectionClosed):
            return await asyncio.wait_for(case(port, server), 3 * LONGEST_WAIT_SECONDS)
        return "no answer"

    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "bulky.py").write_text(BULKY)
        flags = ["--bind", "127.0.0.1", "--port", "0", "--data", "data", "--plugin", "bulky.py"]
        command, quiet = [python, "-m", "gamenight", "host", *flags], subprocess.DEVNULL
        with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, stderr=quiet) as host:
            try:
                found = (re.search(rb"join \S+:(\d+)", line) for line in host.stdout or ())
                port = int(next(filter(None, found))[1])
                return asyncio.run(bounded(port, psutil.Process(host.pid)))
            finally:
                host.kill()


if __name__ == "__main__":
    for title, case in CASES.items():
        for python in sys.argv[1:] or [sys.executable]:
            print(f"{title:40} {measure(python, case):55} {python}", flush=True)

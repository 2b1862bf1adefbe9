"""Twenty clients in a loop, and what another table's moves then take."""

import asyncio
import json
import multiprocessing
import time
from collections.abc import AsyncIterator, Callable
from itertools import count
from statistics import median
from typing import Any, TypeAlias

from websockets.asyncio.client import connect
from websockets.typing import Subprotocol

from benchmarks.hogs.rig import Line, Rig

HOGS = 20
FLOOD_SECONDS = 2.5
NESTED = (b"\xdc\x30\x00" * 1023).ljust(16 * 1024, b"\x00")
BIG_TABLE = {"game": "2048", "options": {"size": 8}, "bots": 7, "level": "hard"}

Flood: TypeAlias = Callable[[int, str], AsyncIterator[None]]
"""Takes a port and a name, and yields after each round."""


async def nested_junk(port: int, _: str) -> AsyncIterator[None]:
    line = await Line.open(port, None)
    while True:
        await line.websocket.send(NESTED)
        await line.hear()
        yield


async def listing(port: int, name: str) -> AsyncIterator[None]:
    line = await Line.open(port, name)
    while True:
        await line.ask("list", times=30)
        yield


async def creating(port: int, name: str) -> AsyncIterator[None]:
    line = await Line.open(port, name)
    while True:
        await line.start(**BIG_TABLE)
        await line.ask("leave")
        yield


async def creating_as_new_players(port: int, name: str) -> AsyncIterator[None]:
    for again in count():
        line = await Line.open(port, f"{name} {again}")
        await line.start(**BIG_TABLE)
        await line.ask("leave")
        line.websocket.transport.abort()
        yield


async def json_frames(port: int, name: str) -> AsyncIterator[None]:
    frames = [json.dumps({"type": "list"}), f"[{'[[[]]],' * 2300}0]", "[" * 16_000]
    json_only = [Subprotocol("gamenight.v1.json")]
    async with connect(f"ws://127.0.0.1:{port}", subprotocols=json_only, proxy=None) as websocket:
        await websocket.send(json.dumps({"type": "hello", "name": name}))
        await websocket.recv()
        while True:
            for frame in frames:
                await websocket.send(frame)
                await websocket.recv()
            yield


async def http_requests(port: int, _: str) -> AsyncIterator[None]:
    while True:
        for path in ("/", "/metrics", "/later.js", "/healthz"):
            reader, writer = await asyncio.open_connection("127.0.0.1", port)
            writer.write(f"GET {path} HTTP/1.1\r\nHost: 127.0.0.1\r\n\r\n".encode())
            await reader.read()
            writer.close()
        yield


async def scenes(port: int, name: str) -> AsyncIterator[None]:
    line = await Line.open(port, name)
    await line.start(**BIG_TABLE)
    while True:
        await line.ask("show_scenes", times=30)
        yield


async def results(port: int, name: str) -> AsyncIterator[None]:
    line = await Line.open(port, name)
    while True:
        await line.start(game="simple21", bots=1)
        match = line.last["state"]["match"]
        await line.ask("leave")
        for kind in ("get_scoreboard", "get_standings", "list_matches"):
            await line.ask(kind, times=10)
        await line.ask("get_record", times=10, match=match)
        yield


async def _hold_a_tournament(line: Line, entrants: int, **terms: Any) -> int:
    await line.ask("create_tournament", format="round_robin", **terms)
    number: int = line.last["tournament"]["tournament"]
    await line.ask("add_entrant", times=entrants, tournament=number, level="easy")
    await line.ask("start_tournament", tournament=number)
    return number


async def tournaments(port: int, name: str) -> AsyncIterator[None]:
    line = await Line.open(port, name)
    while True:
        number = await _hold_a_tournament(line, 16, game="connect4")
        await line.ask("get_tournament", times=10, tournament=number)
        await line.ask("cancel_tournament", tournament=number)
        yield


async def house_bots(port: int, name: str) -> AsyncIterator[None]:
    """Nothing more is sent: the bots' tables keep the server busy by themselves."""
    costly = {"size": 8, "spawn": "hard"}
    await _hold_a_tournament(await Line.open(port, name), 256, game="2048", options=costly)
    yield
    await asyncio.Event().wait()


def run_hogs(flood: Flood, port: int, rounds: Any) -> None:
    async def hog(name: str) -> None:
        async for _ in flood(port, name):
            rounds.value += 1

    async def all_hogs() -> None:
        await asyncio.gather(*(hog(f"Hog {number}") for number in range(HOGS)))

    asyncio.run(all_hogs())


async def beside(flood: Flood | None, rig: Rig) -> str:
    processes = multiprocessing.get_context("spawn")
    with rig.host() as host:
        others = [await Line.open(host.port, f"Owner {number}") for number in range(100)]
        for owner in others:
            await owner.ask("create", game="simple21")
        ann = await Line.open(host.port, "Ann")
        await ann.start(game="2048", options={"size": 8})
        if flood is None:
            return await _time_moves(ann)
        rounds = processes.RawValue("q", 0)
        hogs = processes.Process(target=run_hogs, args=(flood, host.port, rounds))
        hogs.start()
        try:
            while hogs.is_alive() and rounds.value < HOGS // 2:
                await asyncio.sleep(0.05)
            before, began = rounds.value, time.monotonic()
            moves = await _time_moves(ann)
            rate = (rounds.value - before) / (time.monotonic() - began)
            return f"{moves}; {rate:.0f} loops a second" if hogs.is_alive() else "the hogs gave up"
        finally:
            hogs.kill()


async def classroom(rig: Rig) -> str:
    """No flood: all come from one address in one moment, load the page, and start to play."""

    async def pupil(port: int, name: str) -> list[float]:
        await anext(http_requests(port, name))
        line = await Line.open(port, name)
        await line.start(game="2048")
        arrived.append(time.monotonic() - began)
        return [await asyncio.sleep(0.2, await line.move()) for _ in range(10)]

    with rig.host() as host:
        arrived: list[float] = []
        began = time.monotonic()
        pupils = await asyncio.gather(*(pupil(host.port, f"Pupil {n}") for n in range(30)))
    moves = _in_words([seconds for moves in pupils for seconds in moves])
    return f"{moves}; all play after {max(arrived):.2f} s"


async def _time_moves(ann: Line) -> str:
    seconds, end = [], time.monotonic() + FLOOD_SECONDS
    while time.monotonic() < end:
        seconds.append(await ann.move())
        await asyncio.sleep(0.03)
    return _in_words(seconds)


def _in_words(seconds: list[float]) -> str:
    return f"median move {median(seconds) * 1000:.1f} ms, worst {max(seconds) * 1000:.0f}"

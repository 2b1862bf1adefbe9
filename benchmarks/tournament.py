"""Whether a large Swiss, or the scoreboard, holds up a table that has nothing to do with it.

python -m benchmarks.tournament [--programs 256] [--rounds 8] [--past 50000]

Beside the Swiss, two people play Connect 4 from a process of their own, and both follow the
scoreboard, on which all the past players are too. On a shared machine their latency includes
waiting for a core, so the server also times its longest step, by the clock and by CPU.
"""

import argparse
import asyncio
import os
import random
import re
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack, ExitStack, closing
from functools import wraps
from operator import itemgetter
from pathlib import Path
from statistics import quantiles
from subprocess import Popen

from benchmarks.harness import CLIENT_CORE, SERVER_CORE, expect, python
from gamenight_client import Client, ErrorCode, Refused, State, Tournament
from gamenight_client.bots.autoplay import should_get_ready
from gamenight_server.core.world.journal import StoredPlayer
from gamenight_server.storage.database import open_database
from gamenight_server.storage.journal import SqliteJournal

LIMIT_SECONDS = 240
THINKING_SECONDS = 0.01


def remember(folder: Path, players: int) -> None:
    with closing(open_database(folder)) as database:
        journal = SqliteJournal(database)
        for _ in range(players):
            id, match = journal.players.new_id(), journal.log.new_match_id()
            journal.players.save(StoredPlayer(id, random.randbytes(32), f"P{id}", *[False] * 3))
            journal.results.add_outcomes("connect4", {id: "win"})
            journal.evenings.add_points([(match, id, 1, "win", random.randrange(40))])
        journal.evenings.set_current(1, int(time.time()))
        journal.commit()


def serve(folder: str) -> None:
    """`gamenight host`, printing the time of each step of its loop that is the longest yet."""
    from gamenight.app import main
    from gamenight_server.server import Server

    clocks = {"cpu": time.thread_time, "wall": time.perf_counter}
    longest = dict.fromkeys(clocks, 0.0)

    def timed(step: Callable[[Server], None]) -> Callable[[Server], None]:
        @wraps(step)
        def run(server: Server) -> None:
            began = {name: clock() for name, clock in clocks.items()}
            step(server)
            for name, clock in clocks.items():
                if (took := clock() - began[name]) > longest[name]:
                    longest[name] = took
                    print(f"{name} {took * 1000:.1f}")

        return run

    for step in ("_flush", "tick"):
        setattr(Server, step, timed(getattr(Server, step)))
    sys.stderr = sys.stdout  # the log, which the figures are picked out of
    sys.argv[1:] = ["host", "--bind", "127.0.0.1", "--port", "0", "--data", folder]
    main()


async def stand_by(address: str) -> None:
    """Print how many milliseconds each move takes to be answered."""
    async with Client(address, name="Ann") as ann, Client(address, name="Bob") as bob:
        await bob.join((await ann.create("connect4")).room)
        await asyncio.gather(*(each.scoreboard(follow=True) for each in (ann, bob)))
        while True:
            await asyncio.sleep(THINKING_SECONDS)
            for each in (ann, bob):
                if each.state and each.my_turn:
                    began = time.perf_counter()
                    await each.act(random.choice(each.state.legal))
                    print(f"move {(time.perf_counter() - began) * 1000:.2f}")
                elif should_get_ready(each):
                    await each.ready()


async def compete(client: Client) -> Tournament:
    async for event in client:
        if isinstance(event, Tournament) and event.phase == "finished":
            return event
        if isinstance(event, State) and client.state and client.my_turn:
            await client.act(random.choice(client.state.legal))
        elif should_get_ready(client):
            try:
                await client.ready()
            except Refused as refusal:  # only if the table was cleared meanwhile
                if refusal.code not in (ErrorCode.NOT_IN_ROOM, ErrorCode.STALE_TURN):
                    raise
    raise AssertionError("the connection ended first")


async def hold(address: str, programs: int, rounds: int) -> None:
    async with AsyncExitStack() as stack:
        clients = [
            await stack.enter_async_context(Client(address, name=f"Program {number}", bot=True))
            for number in range(programs)
        ]
        id = (await clients[0].create_tournament("connect4", "swiss", rounds=rounds)).tournament
        await asyncio.gather(*(client.enter_tournament(id) for client in clients))
        began = time.perf_counter()
        await clients[0].start_tournament(id)
        last, *_ = await asyncio.gather(*map(compete, clients))
    pairings = [pairing for round in last.rounds for pairing in round]
    assert len({frozenset(each.players) for each in pairings}) == rounds * -(-programs // 2)
    assert all(each.decided and not each.forfeited for each in pairings)
    print(f"result {len(pairings)} pairings in {time.perf_counter() - began:.0f} s")


def figures(process: Popen[str]) -> dict[str, list[float]]:
    """By label, all that the process prints as a label and a number."""
    found = defaultdict(list)
    for line in process.stdout or ():
        if figure := re.fullmatch(r"(\w+) ([\d.]+)\n", line):
            found[figure[1]].append(float(figure[2]))
    return found


def measure(programs: int, rounds: int, past: int) -> None:
    with ExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory())
        pool = stack.enter_context(ThreadPoolExecutor())

        def start(core: int, *role: object) -> Popen[str]:
            me = ("-u", "-m", "benchmarks.tournament", "--role", *role)
            return stack.enter_context(python(core, *me, limit_seconds=LIMIT_SECONDS))

        remember(Path(folder), past)
        server = start(SERVER_CORE, "serve", folder)
        address = expect(server, r"gamenight join (\S+)")
        bystanders = start(CLIENT_CORE, "stand-by", address)
        steps = pool.submit(figures, server)
        moves = pool.submit(figures, bystanders)
        result = expect(start(CLIENT_CORE, "hold", address, programs, rounds), "result (.*)")
        bystanders.kill()
        server.kill()
        waits = moves.result()["move"]
        cpu, wall = (max(steps.result()[clock]) for clock in ("cpu", "wall"))
    p50, p99 = itemgetter(49, 98)(quantiles(waits, n=100))
    print(f"{past:,} past players: {result}; longest step {wall:.0f} ms, by CPU {cpu:.0f} ms")
    print(f"Beside it, {len(waits)} moves: p50 {p50:.1f}, p99 {p99:.1f}, max {max(waits):.0f} ms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--programs", type=int, default=256)
    parser.add_argument("--rounds", type=int, default=8)
    parser.add_argument("--past", type=int, default=50_000)
    parser.add_argument("--role", nargs="+", help=argparse.SUPPRESS)
    options = parser.parse_args()
    match options.role:
        case ["serve", folder]:
            serve(folder)
        case ["stand-by", address]:
            asyncio.run(stand_by(address))
        case ["hold", address, programs, rounds]:
            os.nice(19)  # the bystanders share this core, and must not wait for it
            asyncio.run(hold(address, int(programs), int(rounds)))
        case _:
            measure(options.programs, options.rounds, options.past)


if __name__ == "__main__":
    main()

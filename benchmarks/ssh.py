"""What guests by SSH cost a host: time to a first screen, memory, CPU, and another table's latency.

Run it as `python -m benchmarks.ssh [GAME [GUESTS [SECONDS]]]`. It needs Linux and OpenSSH's `ssh`.
The server and its helper share one core, and the guests' clients have another.
"""

import asyncio
import os
import pty
import random
import re
import statistics
import subprocess
import sys
import tempfile
import termios
import time
from contextlib import AsyncExitStack, suppress
from itertools import cycle
from urllib.request import ProxyHandler, build_opener

import psutil

from benchmarks import harness
from gamenight_client import Client
from gamenight_protocol.messages import State

ROWS, COLUMNS = 30, 100
KEY_SECONDS = 1.0
"""On average. Every other key makes a move if it is the guest's turn, which is brisk play."""
MOVE_SECONDS = 0.02
"""At the other table."""
IDLE_SECONDS = 5
MIB = 1024 * 1024
RIGHT, LEFT, ENTER = b"\x1b[C", b"\x1b[D", b"\r"
OPTIONS = ["StrictHostKeyChecking=no", "UserKnownHostsFile=/dev/null", "PubkeyAuthentication=no"]


class Guest:
    """OpenSSH's client on a pseudo-terminal."""

    def __init__(self, address: str) -> None:
        host, port = address.split(":")
        self._terminal, theirs = pty.openpty()
        termios.tcsetwinsize(theirs, (ROWS, COLUMNS))
        self._process = subprocess.Popen(
            ["ssh", "-F", "/dev/null", *(f"-o{each}" for each in OPTIONS), "-p", port, host],
            stdin=theirs,
            stdout=theirs,
            stderr=theirs,
            env=os.environ | {"TERM": "xterm-256color"},
        )
        os.close(theirs)
        self._drawn = bytearray()
        asyncio.get_running_loop().add_reader(self._terminal, self._read)

    def _read(self) -> None:
        with suppress(OSError):
            self._drawn += os.read(self._terminal, 65536)

    def press(self, keys: bytes) -> None:
        self._drawn.clear()
        os.write(self._terminal, keys)

    async def sees(self, text: str) -> None:
        async with asyncio.timeout(30):
            while text.encode() not in self._drawn:
                await asyncio.sleep(0.005)

    async def play(self, chance: random.Random) -> None:
        for keys in cycle([(LEFT, RIGHT), (ENTER,)]):
            await asyncio.sleep(KEY_SECONDS * chance.uniform(0.5, 1.5))
            self.press(chance.choice(keys))

    def close(self) -> None:
        asyncio.get_running_loop().remove_reader(self._terminal)
        self._process.kill()
        self._process.wait()
        os.close(self._terminal)


async def play_fast(client: Client, latencies: list[float]) -> None:
    chance = random.Random(client.name)
    await client.ready()
    async for event in client:
        if isinstance(event, State) and event.result:
            await client.ready()
        elif isinstance(event, State) and event.legal:
            await asyncio.sleep(MOVE_SECONDS)
            began = time.perf_counter()
            await client.act(chance.choice(event.legal), event)
            latencies.append(time.perf_counter() - began)


def moves_so_far(server: harness.Host) -> float:
    with build_opener(ProxyHandler({})).open(f"http://{server.address}/metrics") as page:
        return float(re.findall(r"^gamenight_moves_total (\S+)", page.read().decode(), re.M)[0])


async def cores_used(process: psutil.Process, seconds: float) -> float:
    process.cpu_percent()
    await asyncio.sleep(seconds)
    return process.cpu_percent() / 100


async def measure(server: harness.Host, game: str, count: int, seconds: float) -> None:
    host = psutil.Process(server.process.pid)
    print(f"Before any guest: {len(host.children())} helper processes")
    guests, waits, sizes = list[Guest](), list[float](), list[float]()
    async with AsyncExitStack() as stack:
        for number in range(count):
            began = time.perf_counter()
            guests.append(guest := Guest(server.address))
            stack.callback(guest.close)
            await guest.sees("your name")
            waits.append(time.perf_counter() - began)
            guest.press(b"Guest %d\r" % number)
            await guest.sees("Pick a game")
            helper = next(each for each in host.children() if "ssh" in each.cmdline()[-1])
            sizes.append(helper.memory_info().rss / MIB)
        later = f"median {statistics.median(waits[1:]):.2f} s, worst {max(waits[1:]):.2f} s"
        print(f"First screen: {waits[0]:.2f} s for the first guest, then {later}")
        order = ["-m", "gamenight", "admin", "everyone", game, "--data", str(server.data)]
        await asyncio.to_thread(subprocess.run, [sys.executable, *order], check=True)
        for guest in guests:
            await guest.sees("Ready to play?")
            guest.press(ENTER)
        await asyncio.sleep(IDLE_SECONDS)  # The first drawing of each table is no part of idling.
        print(f"Idle in timed matches: {await cores_used(helper, IDLE_SECONDS):.2f} cores")

        ann = await stack.enter_async_context(Client(f"ws://{server.address}", name="A", bot=True))
        bob = await stack.enter_async_context(Client(f"ws://{server.address}", name="B", bot=True))
        await bob.join((await ann.create("connect4")).room)
        latencies: list[float] = []
        playing = [guest.play(random.Random(seed)) for seed, guest in enumerate(guests)]
        playing += [play_fast(client, latencies) for client in (ann, bob)]
        tasks = [*map(asyncio.create_task, playing)]
        before = moves_so_far(server)
        drawing, serving = await asyncio.gather(*(cores_used(p, seconds) for p in (helper, host)))
        moves = moves_so_far(server) - before - len(latencies)
        for task in tasks:
            task.cancel()
        each = (helper.memory_info().rss / MIB - sizes[0]) / (count - 1)
        print(f"Memory: {sizes[0]:.0f} MiB for the helper with one guest, then {each:.1f} MiB each")
        print(f"{count} guests made {moves / seconds:.1f} moves a second")
        print(f"CPU: {drawing:.2f} cores for the helper, {serving:.2f} for the server")
        p99 = statistics.quantiles(latencies, n=100)[-1]
        print(f"Another table: p99 {1000 * p99:.1f} ms over {len(latencies)} moves")


def main(game: str = "connect4", count: str = "20", seconds: str = "20") -> None:
    print(f"Load average: {os.getloadavg()[0]:.1f}")
    with tempfile.TemporaryDirectory() as byte_code:
        # An installer compiles the code, so the first guest must not be timed doing that.
        os.environ.update(PYTHONPYCACHEPREFIX=byte_code, PYTHONDONTWRITEBYTECODE="")
        subprocess.run([sys.executable, "-c", "import gamenight_tools.ssh.service"], check=True)
        with harness.host() as server:
            os.sched_setaffinity(0, [sorted(os.sched_getaffinity(0))[harness.CLIENT_CORE]])
            asyncio.run(measure(server, game, int(count), int(seconds)))


if __name__ == "__main__":
    main(*sys.argv[1:])

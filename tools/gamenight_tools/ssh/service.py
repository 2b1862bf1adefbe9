"""All the helper's connections and sessions: how many there may be, and how each ends."""

import asyncio
import logging
import socket
import time
from collections import Counter
from collections.abc import AsyncIterator, Coroutine
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import Any, Final

from gamenight_protocol.errors import GamenightError
from gamenight_protocol.text import printable
from gamenight_tools.ssh import connection
from gamenight_tools.ssh.guests import KnownGuests
from gamenight_tools.ssh.handover import Setup
from gamenight_tools.ssh.terminal import Terminal
from gamenight_tools.ssh.visit import Visit

MAX_SESSIONS, MAX_SESSIONS_PER_ADDRESS = 100, 32
MAX_CONNECTIONS, MAX_CONNECTIONS_PER_ADDRESS = 200, 48
"""There are more than sessions, so that a guest who is one too many can be told so."""
SESSIONS_PER_SECOND, CONNECTIONS_PER_SECOND = 2, 20
"""These hold for an address that has begun as many as it may have at once."""
SIGN_IN_SECONDS: Final = 10 * 60

CRASHED: Final = "Something went wrong, and the host's log has the cause. Your seat is kept."
STOPPED: Final = "The host has stopped the server. Your seat is kept."

log = logging.getLogger("gamenight")


class _Places:
    """Starting costs more than staying, so an address that starts too often is made to wait."""

    def __init__(self, most: int, most_per_address: int, per_second: float) -> None:
        self._most, self._most_per_address = most, most_per_address
        self._interval = 1 / per_second
        self._taken: Counter[str] = Counter()
        self._paid_until: dict[str, float] = {}

    @asynccontextmanager
    async def one_for(self, address: str) -> AsyncIterator[None]:
        if self._taken.total() >= self._most:
            raise GamenightError("This server has no room for more guests by SSH. Use a browser.")
        if self._taken[address] >= self._most_per_address:
            raise GamenightError("Your address has too many SSH sessions here. Close one first.")
        self._taken += Counter([address])
        try:
            await asyncio.sleep(self._charge(address))
            yield
        finally:
            self._taken -= Counter([address])

    def _charge(self, address: str) -> float:
        """Return how long this start must wait."""
        now = time.monotonic()
        self._paid_until = {each: until for each, until in self._paid_until.items() if until > now}
        until = self._paid_until[address] = self._paid_until.get(address, now) + self._interval
        return max(0, until - now - self._most_per_address * self._interval)


class Service:
    def __init__(self, setup: Setup, loop: asyncio.AbstractEventLoop) -> None:
        self._setup, self._loop = setup, loop
        self._options = connection.options(setup.host_key)
        self._guests = KnownGuests(Path(setup.guests_file))
        self._connections = _Places(
            MAX_CONNECTIONS, MAX_CONNECTIONS_PER_ADDRESS, CONNECTIONS_PER_SECOND
        )
        self._sessions = _Places(MAX_SESSIONS, MAX_SESSIONS_PER_ADDRESS, SESSIONS_PER_SECOND)
        self._connection_tasks: set[asyncio.Task[None]] = set()
        self._session_tasks: set[asyncio.Task[None]] = set()
        self._stopping = asyncio.Event()

    async def run(self) -> None:
        """Return after `stop`, once every guest has been told."""
        await self._stopping.wait()
        await asyncio.gather(*self._session_tasks)

    def stop(self) -> None:
        self._stopping.set()

    def accept(self, guest: socket.socket) -> None:
        self._start(self._connect(guest), self._connection_tasks)

    def _start(self, work: Coroutine[Any, Any, None], tasks: set[asyncio.Task[None]]) -> None:
        tasks.add(task := self._loop.create_task(work))
        task.add_done_callback(tasks.discard)

    async def _connect(self, guest: socket.socket) -> None:
        def start_session(terminal: Terminal) -> None:
            self._start(self._host(terminal), self._session_tasks)

        try:
            async with self._connections.one_for(address := guest.getpeername()[0]):
                made = connection.Connection(self._options, address, start_session)
                await self._loop.connect_accepted_socket(lambda: made, guest)
                await made.wait_closed()
        except (OSError, GamenightError):
            guest.close()

    async def _host(self, terminal: Terminal) -> None:
        visit, status = Visit(terminal, self._setup, self._guests), 1
        try:
            async with self._sessions.one_for(terminal.address):
                await self._supervise(visit, terminal)
            status = 0
        except GamenightError as error:
            terminal.complain(printable(str(error)))
        except Exception:
            log.exception("The session from %s failed.", terminal.address)
            terminal.complain(CRASHED)
        visit.say_how_to_return()
        await terminal.close(status)

    async def _supervise(self, visit: Visit, terminal: Terminal) -> None:
        """Run the visit until it ends, its guest goes, or the server does."""
        running = asyncio.create_task(visit.run())
        ends = [asyncio.create_task(end.wait()) for end in (terminal.closed, self._stopping)]
        tasks: list[asyncio.Task[Any]] = [running, *ends]
        try:
            while not any(task.done() for task in tasks):
                done, _ = await asyncio.wait(
                    tasks, timeout=SIGN_IN_SECONDS, return_when=asyncio.FIRST_COMPLETED
                )
                if not (done or visit.has_signed_in):
                    raise GamenightError("You did not sign in in time. Run the command again.")
        finally:
            for task in tasks:
                task.cancel()
            with suppress(asyncio.CancelledError):
                await running
        if self._stopping.is_set():
            raise GamenightError(STOPPED)

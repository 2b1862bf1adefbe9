"""A running server: the core, joined to sockets, the journal, the clock and the bots' processes."""

import asyncio
import gc
import logging
import secrets
import socket
import time
from collections.abc import Callable, Sequence
from contextlib import AsyncExitStack, closing, suppress
from functools import partial
from http import HTTPStatus
from typing import Any, Final, Self

from websockets.http11 import Request, Response
from websockets.server import ServerProtocol

from gamenight_protocol.errors import CloseCode
from gamenight_protocol.messages import SshInvitation
from gamenight_server.bots.pool import BotPool
from gamenight_server.bots.strategy import Situation, Strategy
from gamenight_server.bots.thinker import Answer
from gamenight_server.core.hub import Hub
from gamenight_server.core.world.budgets import Budgets
from gamenight_server.core.world.reading_order import DiskState, ReadingOrder
from gamenight_server.core.world.timers import Timers
from gamenight_server.core.world.world import Counters, World
from gamenight_server.net import listening
from gamenight_server.net.accepting import accepting
from gamenight_server.net.addresses import is_from_this_computer
from gamenight_server.net.certificate import own_certificate, presented_by
from gamenight_server.net.connection import Connection
from gamenight_server.net.metrics import Metrics, Status
from gamenight_server.net.origins import Origins
from gamenight_server.net.page import Page
from gamenight_server.net.proving import prove_identity
from gamenight_server.net.unsent import Unsent
from gamenight_server.net.web import Web
from gamenight_server.secret_source import secret_source
from gamenight_server.settings import Settings
from gamenight_server.storage import key_files
from gamenight_server.storage.errors import JournalError
from gamenight_server.storage.store import Store
from gamenight_server.ticking import run_ticks
from gamenight_server.tuning import Collector, Pacer
from gamenight_server.watchdog import watching

STALL_SECONDS: Final = 1
"""A disk that takes longer stops the clocks, since players cannot see whose turn it is."""
CHECK_INTERVAL_SECONDS: Final = 0.5
REPAIR_INTERVAL_SECONDS: Final = 2
SHUTDOWN_SECONDS: Final = 1
RESERVED_FILES: Final = 48
"""Sockets may not use these: they are for the journal and the bots' processes."""
SPARE_SOCKETS: Final = 32
"""Players may not use these: they are for health checks, and for saying that the server is full."""

log = logging.getLogger("gamenight")


class Server:
    """Serves for as long as it is entered, as an async context manager."""

    hub: Hub
    port: int
    certificate: bytes
    """As DER. It is empty if no TLS is served."""
    ssh: SshInvitation | None = None

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.clock = settings.clock
        self.timers = Timers(self.clock())
        """These are the connections' timers. Unlike the core's, they outlast the hub."""
        self.budgets = Budgets()
        self.unsent = Unsent()
        self.metrics = Metrics()
        self._origins = Origins(settings.origins)
        self._page = Page(settings.page)
        self._web = Web(self.metrics, self._origins, self._page, settings.admin_key)
        self.outage: str | None = "The server is starting."
        """Why nobody can be served just now."""
        self.max_connections = settings.max_connections
        if settings.file_limit is not None:
            room = settings.file_limit - RESERVED_FILES - SPARE_SOCKETS
            self.max_connections = max(1, min(self.max_connections, room))
        self._connections: set[Connection] = set()
        self._handshaking: dict[Connection, None] = {}
        """These have not become WebSockets yet. The oldest is first."""
        self._reading = ReadingOrder(settings.stopwatch, self.flush_soon)
        self.give_turn: Callable[[Connection], None] = self._reading.ask
        self._counters = Counters()
        self._draw_secret = secret_source(settings.seed)
        self._collector: Collector | None = None
        self.on_repair: Callable[[], None] = lambda: None
        """This is called after a repair, which may have made the data folder anew."""
        self._flush_due = self._stalled = False
        self._check_at = self._repair_at = 0.0
        self._pacer = Pacer()
        self._hub_generation = 0
        """It rises when a hub is discarded, so that bots' answers to the old one are ignored."""

    @property
    def addresses(self) -> Sequence[str]:
        return self.hub.world.addresses

    @addresses.setter
    def addresses(self, addresses: Sequence[str]) -> None:
        self.hub.world.addresses = addresses

    def publish(self, link: str, *, advertised: bool) -> None:
        """Browsers find the server at this URL, which ends in a slash."""
        if advertised:
            self._origins.advertise(link)
        if self.settings.page:
            self.hub.world.page = self._page.link = link

    def publish_ssh(self, invitation: SshInvitation) -> None:
        self.hub.world.ssh = self.ssh = invitation
        self._put_back_keys = key_files.keeping(self.settings.data)  # SSH may have added one

    async def __aenter__(self) -> Self:
        self.loop = asyncio.get_running_loop()
        async with AsyncExitStack() as stack:
            listeners = listening.bind(self.settings.bind, self.settings.port)
            for listener in listeners:
                stack.enter_context(listener)
            self.port = listeners[0].getsockname()[1]
            wake = partial(self.loop.call_soon_threadsafe, self.flush_soon)
            self.store = Store(self.settings.data, wake, self.metrics.commit_time.observe)
            stack.callback(self.store.close)
            self._load_keys()
            stack.enter_context(watching())
            self._bots = BotPool()
            stack.callback(self._bots.close)
            self.hub = self._new_hub(addresses=())
            self.hub.flush()
            self.store.wait()  # a handshake tells the server's id
            self.outage = None
            stack.push_async_callback(self._shut_down)
            for listener in listeners:
                await stack.enter_async_context(accepting(listener, self._accept_socket))
            ticking = run_ticks(self.tick, self.wake_up, self.metrics.loop_lag.observe)
            stack.callback(asyncio.create_task(ticking).cancel)
            if self.settings.dedicated:
                self._collector = stack.enter_context(closing(Collector()))
            self._stack = stack.pop_all()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._stack.aclose()

    def _load_keys(self) -> None:
        data, self._tls = self.settings.data, self.settings.tls
        if self._tls is None and self.settings.makes_certificate:
            self._tls = own_certificate(data / key_files.FOLDER_NAME if data else None)
        self.certificate = presented_by(self._tls) if self._tls else b""
        self._put_back_keys = key_files.keeping(data)

    async def admit(self, accepted: socket.socket, address: str) -> None:
        """Serve a socket from this computer, in plain text, as if it came from this address."""
        await self._add_connection(accepted, address).open(None)

    def _add_connection(self, accepted: socket.socket, address: str) -> Connection:
        connection = Connection(self, accepted, address)
        self._connections.add(connection)
        self._handshaking[connection] = None
        if len(self._connections) > self.max_connections + SPARE_SOCKETS:
            # The sockets have run out, so the oldest unfinished handshake makes way.
            oldest = next(iter(self._handshaking))
            del self._handshaking[oldest]
            oldest.abort()
        return connection

    async def _accept_socket(self, accepted: socket.socket, address: str) -> None:
        connection = self._add_connection(accepted, address)
        spoken = await connection.sniff()
        if spoken == "ssh" and self.settings.on_ssh:
            connection.connection_lost(None)
            self.settings.on_ssh(accepted, address)
        elif spoken:
            # A plain request to a server that insists on TLS fails as a bad TLS handshake.
            insists = self.settings.tls and not is_from_this_computer(accepted, address)
            await connection.open(self._tls if spoken == "tls" or insists else None)

    def respond(self, websocket: ServerProtocol, request: Request) -> Response:
        connections, rooms = self.hub.connections, len(self.hub.lobby.rooms)
        status = Status(self.outage, connections, self.max_connections, rooms, self._counters)
        response = self._web.respond(websocket, request, status)
        if response.status_code == HTTPStatus.SWITCHING_PROTOCOLS:
            prove_identity(self.hub.lobby.roster, self.certificate, request, response)
        return response

    def upgraded(self, connection: Connection) -> Hub:
        self._handshaking.pop(connection, None)
        return self.hub

    def forget(self, connection: Connection) -> None:
        self._connections.discard(connection)
        self._handshaking.pop(connection, None)
        self.flush_soon()

    def flush_soon(self) -> None:
        """Schedule one flush for this turn of the event loop, however many moves it holds."""
        if not self._flush_due:
            self._flush_due = True
            self.loop.call_soon(self._flush)

    def think(
        self, strategy: Strategy, situation: Situation[Any, Any, Any], answer: Answer, match: int
    ) -> None:
        on_answer = partial(self._on_bot_answer, self._hub_generation, answer)
        self._bots.think(strategy, situation, on_answer, match)

    def drop(self, match: int) -> None:
        self._bots.drop(match)

    def tick(self) -> None:
        if self._collector:
            self._collector.tick()
            self._pacer.tick(self.hub.connections)
        now = self.clock()
        self.timers.fire(now)
        if not self.outage and now >= self._check_at:
            self._check_store()
        self._stalled |= self.store.busy_seconds > STALL_SECONDS
        if self.outage and now >= self._repair_at:
            self._repair()
        elif not (self.outage or self._stalled or self.store.checkpointing):
            self.hub.tick()
        self.flush_soon()

    def wake_up(self) -> None:
        """Time nobody out for the time that the computer spent asleep."""
        log.info("The computer was asleep, or the server stood still, so all timers start afresh.")
        for connection in self._connections:
            connection.restart_clock(self.clock())
        if not self.outage:
            self.hub.restart_clocks()

    def _on_bot_answer(self, generation: int, answer: Answer, action: object) -> None:
        if generation == self._hub_generation:
            answer(action)
            self.flush_soon()

    def _flush(self) -> None:
        """Answer what the disk has confirmed, read and play, and commit if the disk is free."""
        self._flush_due = False
        began, now, reading = time.perf_counter(), self.clock(), self._reading
        if self.outage:
            reading.read(now)
            reading.commit(lambda: None)  # only HTTP is served, and that leaves nothing to record
        else:
            disk: DiskState = "free" if self.hub.world.journal.confirmed else "syncing"
            if disk == "free":
                reading.answer(self.hub.deliver, now)
            if self.store.checkpointing:
                disk = "checkpointing"
            self._pacer.turns += reading.read(now, disk=disk, plain_http=self._handshaking)
            if disk != "free":
                return
            self._commit(now)
        is_counting = not self.outage and self.hub.evening.history.counting
        if reading.debtors or (is_counting and self.hub.world.journal.confirmed):
            self.flush_soon()
        elif not (self.outage or self.hub.world.journal.confirmed):
            self._pacer.wait_for_batch(worked=time.perf_counter() - began)

    def _commit(self, now: float) -> None:
        try:
            if self._stalled:
                self._stalled = False
                log.warning("The disk has kept everyone waiting, so all timers start afresh.")
                self.hub.restart_clocks()
            self._reading.commit(self.hub.flush)
            self.store.checkpoint_if_due(now, lambda: not self.hub.lobby.matches_running)
        except JournalError as error:
            self._pause_for(error)

    def _check_store(self) -> None:
        self._check_at = self.clock() + CHECK_INTERVAL_SECONDS
        try:
            self.store.check()
        except JournalError as error:
            self._pause_for(error)
            self._repair()  # what only the open files hold must be saved at once

    def _pause_for(self, error: JournalError) -> None:
        log.critical(
            "%s Play is paused. Leave the server running, and check that the disk has room: "
            "play goes on as soon as the journal can be written.",
            error,
        )
        self._stop_serving(str(error))

    def _stop_serving(self, why: str) -> None:
        """Discard all that was not committed, and its messages. The clients will reconnect."""
        self.outage = why
        self._hub_generation += 1
        self._repair_at = self.clock() + REPAIR_INTERVAL_SECONDS
        for connection in list(self._connections):
            connection.detach()
            connection.close(CloseCode.RESTARTING, "The server is restarting.")

    def _repair(self) -> None:
        self._repair_at = self.clock() + REPAIR_INTERVAL_SECONDS
        try:
            self.store.repair()
            self.hub = self._new_hub(self.addresses)
        except JournalError as error:
            if self.outage != str(error):
                self.outage = str(error)
                log.critical("Play is still paused. %s", error)
            return
        self.outage = None
        self._put_back_keys()
        self.on_repair()
        log.critical("The journal can be written again, and play goes on.")
        self.flush_soon()
        gc.collect()  # this frees the old hub

    def _new_hub(self, addresses: Sequence[str]) -> Hub:
        settings = self.settings
        world = World(
            games={game.name: game for game in settings.games},
            journal=self.store.journal(),
            thinker=self,
            clock=self.clock,
            calendar=time.time,
            random_bytes=secrets.token_bytes,
            draw_secret=self._draw_secret,
            password=settings.password,
            admin_key=settings.admin_key,
            addresses=addresses,
            page=self._page.link,
            ssh=self.ssh,
            bot_pace=settings.bot_pace,
            max_rooms=settings.max_rooms,
            max_spectators=settings.max_spectators,
            counters=self._counters,
        )
        return Hub(world)

    async def _shut_down(self) -> None:
        self.store.wait()
        self._flush()
        self.store.wait()
        if not self.outage:
            self.hub.deliver()
        self._stop_serving("The server is stopping.")
        with suppress(TimeoutError):
            async with asyncio.timeout(SHUTDOWN_SECONDS):
                while self._connections:
                    await asyncio.sleep(0.005)
        for connection in list(self._connections):
            connection.abort()
        await asyncio.sleep(0)

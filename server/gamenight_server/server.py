"""A running server: its sockets, the club's hub, and any rehearsal beside that."""

import asyncio
import logging
import socket
from contextlib import AsyncExitStack, closing, suppress
from http import HTTPStatus
from typing import Final, Self

from websockets.http11 import Request, Response
from websockets.server import ServerProtocol

from gamenight_protocol.limits import REHEARSAL_HEADER
from gamenight_protocol.messages import SshInvitation
from gamenight_server import rehearsal as rehearsals
from gamenight_server.bots.pool import BotPool
from gamenight_server.core.world.timers import Timers
from gamenight_server.core.world.world import Counters
from gamenight_server.net import listening
from gamenight_server.net.accepting import accepting
from gamenight_server.net.addresses import is_from_this_computer
from gamenight_server.net.certificate import own_certificate, presented_by
from gamenight_server.net.connection import Connection
from gamenight_server.net.metrics import Metrics, Status
from gamenight_server.net.origins import Origins
from gamenight_server.net.page import Page
from gamenight_server.net.proving import prove_identity
from gamenight_server.net.turnstile import Turnstile
from gamenight_server.net.unsent import Unsent
from gamenight_server.net.web import Web
from gamenight_server.rehearsal import Rehearsal
from gamenight_server.runner import HubRunner
from gamenight_server.settings import Settings
from gamenight_server.storage import key_files
from gamenight_server.ticking import run_ticks
from gamenight_server.tuning import Collector
from gamenight_server.watchdog import watching

SHUTDOWN_SECONDS: Final = 1
RESERVED_FILES: Final = 48
"""Sockets may not use these: they are for the journal and the bots' processes."""
SPARE_SOCKETS: Final = 32
"""Players may not use these: they are for health checks, and for saying that the server is full."""

log = logging.getLogger("gamenight")


class Server(HubRunner):
    """Serves for as long as it is entered, as an async context manager."""

    port: int
    certificate: bytes
    """As DER. It is empty if no TLS is served."""

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings, Metrics(), Counters())
        self.timers = Timers(self.clock())
        """These are the connections' timers. Unlike the core's, they outlast the hub."""
        self.unsent = Unsent()
        self._tls_handshakes = Turnstile()
        self._origins = Origins(settings.origins)
        self._page = Page(settings.page)
        self._web = Web(self.metrics, self._origins, self._page, settings.admin_key)
        self.max_connections = settings.max_connections
        if settings.file_limit is not None:
            room = settings.file_limit - RESERVED_FILES - SPARE_SOCKETS
            self.max_connections = max(1, min(self.max_connections, room))
        self._collector: Collector | None = None
        self.rehearsal: Rehearsal | None = None

    def publish(self, link: str, *, advertised: bool) -> None:
        """Browsers find the server at this URL, which ends in a slash."""
        if advertised:
            self._origins.advertise(link)
        if self.settings.page:
            self.hub.world.page = self.link = self._page.link = link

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
            self._open_store()
            stack.callback(self.store.close)
            self._load_keys()
            rehearsals.discard(self.settings.data)  # A server that was killed may have left one.
            stack.enter_context(watching())
            self.bots = BotPool()
            stack.callback(self.bots.close)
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
        spoken = await connection.sniff(self._tls_handshakes)
        if spoken == "ssh" and self.settings.on_ssh:
            connection.connection_lost(None)
            self.settings.on_ssh(accepted, address)
        elif spoken:
            # A plain request to a server that insists on TLS fails as a bad TLS handshake.
            insists = self.settings.tls and not is_from_this_computer(accepted, address)
            await connection.open(self._tls if spoken == "tls" or insists else None)

    def respond(self, websocket: ServerProtocol, request: Request) -> Response:
        hubs = [self.hub, self.rehearsal.hub] if self.rehearsal else [self.hub]
        status = Status(
            self.outage,
            sum(hub.connections for hub in hubs),
            self.max_connections,
            sum(len(hub.lobby.rooms) for hub in hubs),
            self.counters,
            self.bots.cpu_seconds,
        )
        response = self._web.respond(websocket, request, status)
        if response.status_code == HTTPStatus.SWITCHING_PROTOCOLS:
            prove_identity(self.hub.lobby.roster, self.certificate, request, response)
        return response

    def runner_for(self, connection: Connection, request: Request, response: Response) -> HubRunner:
        runner: HubRunner = self
        if rehearsals.is_asked_for(request):
            rehearsals.check_allowed(self.hub.lobby.roster, connection.address)
            runner = self.rehearsal = self.rehearsal or Rehearsal(self)
            self.rehearsal.admit(connection)
            response.headers[REHEARSAL_HEADER] = "yes"
        self._handshaking.pop(connection, None)
        return runner

    def forget(self, connection: Connection) -> None:
        super().forget(connection)
        if self.rehearsal:
            self.rehearsal.forget(connection)

    def tick(self) -> None:
        if self._collector:
            self._collector.tick()
        self.timers.fire(self.clock())
        super().tick()
        if self.rehearsal:
            self.rehearsal.tick()
            if self.rehearsal.is_over or self.hub.lobby.roster.locked:
                self._end_rehearsal()

    def wake_up(self) -> None:
        log.info("The computer was asleep, or the server stood still, so all timers start afresh.")
        super().wake_up()
        if self.rehearsal:
            self.rehearsal.wake_up()

    def _stop_serving(self, why: str) -> None:
        self._end_rehearsal()
        super()._stop_serving(why)

    def _end_rehearsal(self) -> None:
        rehearsal, self.rehearsal = self.rehearsal, None
        if rehearsal:
            rehearsal.end()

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

"""How a connection opens, is kept alive and closes, and the deadline for each of those."""

import asyncio
import socket
import ssl
from collections.abc import Callable
from contextlib import suppress
from typing import Final, cast

from websockets.protocol import State

from gamenight_protocol.errors import CloseCode
from gamenight_server.core.hub import Hub
from gamenight_server.core.world.sessions import Session
from gamenight_server.core.world.timers import Timers
from gamenight_server.net.framing import Framing
from gamenight_server.net.sniffing import Spoken, sniff
from gamenight_server.net.turnstile import Turnstile
from gamenight_server.net.writer import Writer

HELLO_DEADLINE_SECONDS: Final = 10
PING_AFTER_SECONDS: Final = 20
GUEST_PING_AFTER_SECONDS: Final = 4
GUEST_AWAY_AFTER_SECONDS: Final = 8
SILENCE_SECONDS: Final = 50
CLOSING_SECONDS: Final = 2
DOWNLOAD_SECONDS: Final = 30


class TimedConnection(asyncio.Protocol):
    __slots__ = (
        "_clock",
        "_deadline",
        "_heard_at",
        "_hub",
        "_opening",
        "_pinged_at",
        "_session",
        "_sniffing",
        "_timers",
        "_transport",
        "_websocket",
        "_writer",
        "address",
    )

    _hub: Hub
    """It is known from the handshake on."""

    def __init__(
        self,
        accepted: socket.socket,
        address: str,
        websocket: Framing,
        writer: Writer,
        clock: Callable[[], float],
        timers: Timers,
    ) -> None:
        self.address = address
        self._websocket, self._writer = websocket, writer
        self._clock, self._timers = clock, timers
        self._opening: socket.socket | None = accepted
        """This is kept only until there is a transport, which with TLS takes a handshake."""
        self._sniffing: asyncio.Task[object] | None = None
        self._session: Session | None = None
        self.restart_clock(clock())

    async def sniff(self, handshakes: Turnstile) -> Spoken | None:
        """Return None if the connection ends first. Its deadline runs meanwhile."""
        assert self._opening
        self._sniffing = asyncio.current_task()
        try:
            if (spoken := await sniff(self._opening)) == "tls":
                await handshakes.wait(self.address)
            return spoken
        except (OSError, asyncio.CancelledError):
            self._opening.close()
            self.connection_lost(None)
            return None
        finally:
            self._sniffing = None

    async def open(self, tls: ssl.SSLContext | None) -> None:
        assert self._opening
        loop = asyncio.get_running_loop()
        try:
            await loop.connect_accepted_socket(lambda: self, self._opening, ssl=tls)
        except OSError as error:
            self.connection_lost(error)

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)
        self._writer.attach(self._transport, self._opening)
        self._opening = None

    def close(self, code: int, reason: str) -> None:
        if self._websocket.state is State.OPEN:
            self._websocket.send_close(code, reason)
            self._write_controls()
            self._await_closing()
        elif self._websocket.state is State.CONNECTING:
            self.abort()

    def abort(self) -> None:
        self._writer.stop()
        if self._opening is None:
            self._transport.abort()
        elif self._sniffing:
            self._sniffing.cancel()
        else:
            with suppress(OSError):
                self._opening.shutdown(socket.SHUT_RDWR)

    def detach(self) -> None:
        """The hub that knew this connection is gone."""
        self._session = None

    def restart_clock(self, now: float) -> None:
        self._heard_at = self._pinged_at = now
        self._deadline = now + HELLO_DEADLINE_SECONDS
        """By then the client must have said hello, or have finished closing."""
        self._timers.set(self, self._deadline)

    def on_timer(self, now: float) -> None:
        session = self._session
        if self._websocket.state is State.OPEN and session and (session.player or session.is_host):
            self._keep_alive(now)
        elif now < self._deadline:
            self._timers.set(self, self._deadline)
        elif self._websocket.state is State.OPEN:
            self.close(
                CloseCode.DEADLINE, f"No hello came within {HELLO_DEADLINE_SECONDS} seconds."
            )
        else:
            self.abort()

    def _keep_alive(self, now: float) -> None:
        """A guest is asked more often, so that a phone that has died in silence loses no time."""
        silence, session = now - self._heard_at, self._session
        interval = PING_AFTER_SECONDS
        if session and session.viewing:
            interval = GUEST_PING_AFTER_SECONDS
            silent = self._pinged_at > self._heard_at and silence >= GUEST_AWAY_AFTER_SECONDS
            self._hub.evening.set_presence(session, silent=silent)
        if silence >= SILENCE_SECONDS:
            self._writer.give_up(CloseCode.DEADLINE, f"Nothing came for {SILENCE_SECONDS} seconds.")
        elif silence >= interval:
            self._pinged_at = now
            self._websocket.send_ping(b"")
            self._write_controls()
            self._timers.set(self, min(now + interval, self._heard_at + SILENCE_SECONDS))
        else:
            self._timers.set(self, self._heard_at + interval)

    def _write_controls(self) -> None:
        """Write what the library has to say: the handshake, pings, pongs and closing."""
        self._writer.write_controls()
        if self._websocket.eof_sent and not self._transport.is_closing():
            self._await_closing()
            self._writer.finish()

    def _await_closing(self) -> None:
        downloading = self._session is None and self._transport.get_write_buffer_size()
        self._deadline = self._clock() + (DOWNLOAD_SECONDS if downloading else CLOSING_SECONDS)
        self._timers.set(self, self._deadline)

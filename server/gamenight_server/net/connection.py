"""Reading one WebSocket connection, a command at a turn: the library's framing, with no task."""

import logging
import socket
from collections.abc import Callable
from http import HTTPStatus
from typing import Final, Protocol, cast

from websockets.frames import Frame, Opcode
from websockets.http11 import Request, Response
from websockets.protocol import Event, State
from websockets.server import ServerProtocol
from websockets.typing import Subprotocol

from gamenight_protocol.codec import BadCommand
from gamenight_protocol.errors import Refused
from gamenight_protocol.json_codec import command_from_json
from gamenight_protocol.limits import JSON_SUBPROTOCOL, MAX_COMMAND_BYTES, SUBPROTOCOL
from gamenight_server.core.hub import Hub
from gamenight_server.core.world.budgets import Budgets
from gamenight_server.core.world.sessions import Session
from gamenight_server.core.world.timers import Timers
from gamenight_server.net.compression import extensions_for
from gamenight_server.net.framing import Framing, lone_message
from gamenight_server.net.timed_connection import TimedConnection
from gamenight_server.net.unsent import Unsent
from gamenight_server.net.writer import Writer

MAX_HANDSHAKE_BYTES: Final = 32 * 1024
# What one connection may have parsed before the others get their turn.
BYTES_PER_TURN: Final = 512

_SUBPROTOCOLS: Final = [Subprotocol(SUBPROTOCOL), Subprotocol(JSON_SUBPROTOCOL)]
_BINARY, _OPEN = Opcode.BINARY, State.OPEN
log = logging.getLogger("gamenight")
_quiet = logging.getLogger("gamenight.websockets")
_quiet.setLevel(logging.WARNING)


class Runner(Protocol):
    """What runs the hub that a connection talks to."""

    hub: Hub
    budgets: Budgets
    give_turn: Callable[["Connection"], None]
    """A connection with bytes to read calls this. The runner then calls its `take_turn`."""


class ConnectionOwner(Runner, Protocol):
    """The steps in a connection's life that concern more than itself."""

    clock: Callable[[], float]
    timers: Timers
    unsent: Unsent

    def respond(self, websocket: ServerProtocol, request: Request) -> Response: ...
    def runner_for(self, connection: "Connection", request: Request, response: Response) -> Runner:
        """The connection is about to become a WebSocket. Raises `Refused` if it may not."""

    def forget(self, connection: "Connection") -> None: ...


class Connection(TimedConnection):
    __slots__ = (
        "_events",
        "_fast_path",
        "_fragments",
        "_handshake_bytes",
        "_json",
        "_owner",
        "_paused",
        "_resting_until",
        "_runner",
        "_unread",
        "budget",
        "send",
    )

    def __init__(self, owner: ConnectionOwner, accepted: socket.socket, address: str) -> None:
        websocket = Framing(subprotocols=_SUBPROTOCOLS, max_size=MAX_COMMAND_BYTES, logger=_quiet)
        writer = Writer(websocket, owner.unsent)
        super().__init__(accepted, address, websocket, writer, owner.clock, owner.timers)
        self._owner = owner
        self._runner: Runner = owner
        self.budget = owner.budgets.of(address, self._clock())
        self.send = self._writer.send
        """The writer's own method, which spares each move a call."""
        self._json = False
        self._fast_path = False
        """Whether a read that is exactly one message may bypass the parser."""
        self._handshake_bytes = 0
        self._fragments: tuple[Opcode, bytearray] | None = None
        self._unread = b""
        self._events: list[Event] = []
        """These have been parsed, and each waits for a turn."""
        self._paused = False
        self._resting_until = 0.0

    def connection_lost(self, exc: Exception | None) -> None:
        self._unread, self._events = b"", []
        self._writer.stop()
        if session := self._session:
            self._session = None
            self._hub.disconnect(session)
        self._timers.cancel(self)
        self._owner.unsent.forget(self._writer)
        self._owner.forget(self)
        self._websocket.parser.close()  # or its frame would keep a cycle alive until a collection

    def pause_writing(self) -> None:
        self._writer.fall_behind()

    def resume_writing(self) -> None:
        self._writer.catch_up()
        if self._paused:
            self._runner.give_turn(self)

    def data_received(self, data: bytes) -> None:
        if self._unread:
            self._pause_reading(True)
        self._unread += data
        self._runner.give_turn(self)

    def eof_received(self) -> bool:
        """Stay open until the unread bytes have had their turn. The next read finds EOF again."""
        waiting = bool(self._unread) and self._transport.can_write_eof()
        if waiting:
            self._pause_reading(True)
        return waiting

    def take_turn(self, now: float) -> None:
        """Handle one frame, so that the budget is checked before each command."""
        session, resting = self._session, self._resting_until > now
        held_back = resting or self._paused or self._writer.backed_up
        data, self._unread = self._unread, b""
        if self._fast_path and session and not held_back and (lone := lone_message(data)):
            self._heard_at = now
            self._hub.receive(session, lone)
            return
        if held_back or len(data) > BYTES_PER_TURN:
            data = self._take_share(data, resting)
        self._parse(data, now)
        self._dispatch()

    def fail(self) -> None:
        log.exception("The connection from %s failed.", self.address)
        self.abort()

    def bill_to(self, player: int) -> None:
        self.budget = self._runner.budgets.of(player, self._clock())

    def rest(self, seconds: float) -> None:
        self._resting_until = self._clock() + seconds

    def on_timer(self, now: float) -> None:
        if self._unread:
            self._runner.give_turn(self)
        super().on_timer(now)

    def _parse(self, data: bytes, now: float) -> None:
        if data and not self._websocket.eof_sent:
            self._heard_at = now
            self._websocket.receive_data(data)
            self._events = self._websocket.events_received()
            self._fast_path = self._websocket.between_messages and not self._json
            if self._session is None:
                self._count_handshake(data)

    def _dispatch(self) -> None:
        events = self._events
        if events and not self._writer.backed_up:
            event = events.pop(0)
            if type(event) is not Frame:
                self._handshake(cast(Request, event))
            elif self._session:
                self._read(self._session, event)
        if events or self._paused:
            self._plan_next_turn()
        # The answer to a close must wait for the commands that came before it.
        if self._websocket.writes and not (events and self._writer.open):
            self._write_controls()

    def _take_share(self, data: bytes, resting: bool) -> bytes:
        """Return this turn's share of the bytes. The rest waits, and meanwhile no more is read."""
        share = 0 if resting or self._events or self._writer.backed_up else BYTES_PER_TURN
        if data[share:] and not (self._websocket.eof_sent or self._transport.is_closing()):
            self._unread = data[share:]
            self._pause_reading(True)
        return data[:share]

    def _plan_next_turn(self) -> None:
        waiting = bool(self._events or self._unread)
        self._pause_reading(waiting)
        if not waiting or self._writer.backed_up:
            return
        if self._events or self._resting_until <= self._clock():
            self._runner.give_turn(self)
        else:
            self._timers.set(self, self._resting_until)

    def _pause_reading(self, paused: bool) -> None:
        if paused != self._paused and not self._transport.is_closing():
            if paused:
                self._transport.pause_reading()
            else:
                self._transport.resume_reading()
        self._paused = paused

    def _count_handshake(self, data: bytes) -> None:
        self._handshake_bytes += len(data)
        if self._handshake_bytes > MAX_HANDSHAKE_BYTES:
            self.abort()

    def _read(self, session: Session, frame: Frame) -> None:
        if frame.opcode in (Opcode.TEXT, Opcode.BINARY):
            self._fragments = (frame.opcode, bytearray())
        elif frame.opcode is not Opcode.CONT or self._fragments is None:
            return
        opcode, message = self._fragments
        message += frame.data
        if frame.fin:
            self._fragments = None
            try:
                self._hub.receive(session, self._as_messagepack(opcode, message))
            except BadCommand as refusal:
                self._hub.refuse(session, refusal, refusal.id)

    def _as_messagepack(self, opcode: Opcode, message: bytearray) -> bytes | bytearray:
        if self._json and opcode is _BINARY:
            raise BadCommand("Send JSON as text, not binary.")
        if not self._json and opcode is not _BINARY:
            raise BadCommand("Send binary MessagePack, not text.")
        return command_from_json(message) if self._json else message

    def _handshake(self, request: Request) -> None:
        websocket = self._websocket
        if websocket.eof_sent or self._transport.is_closing():
            return
        encrypted = self._transport.get_extra_info("sslcontext") is not None
        websocket.available_extensions = extensions_for(request, encrypted=encrypted)
        response = self._owner.respond(websocket, request)
        if response.status_code == HTTPStatus.SWITCHING_PROTOCOLS:
            try:
                self._runner = self._owner.runner_for(self, request, response)
            except Refused as refusal:
                response = websocket.reject(HTTPStatus.FORBIDDEN, f"{refusal.message}\n")
        websocket.send_response(response)
        if websocket.state is _OPEN:
            self._json = response.headers["Sec-WebSocket-Protocol"] == JSON_SUBPROTOCOL
            self._writer.json = self._json
            self._hub = self._runner.hub
            self._session = self._hub.connect(self)
        # The parser holds on to the request for as long as the connection lasts.
        request.headers.clear()

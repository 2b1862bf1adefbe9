"""The sending half of a connection: what is written now, what waits, and how much may wait."""

import asyncio
import socket
from collections.abc import Sequence
from contextlib import suppress
from typing import Final

from websockets.frames import Frame, Opcode
from websockets.protocol import State
from websockets.server import ServerProtocol

from gamenight_protocol.errors import CloseCode
from gamenight_protocol.json_codec import message_as_json
from gamenight_server.core.world.sessions import Payload
from gamenight_server.net.unsent import Unsent

MAX_UNSENT_BYTES: Final = 1024 * 1024
LAGGING_BYTES: Final = 8 * 1024
"""With more than this unsent, a connection counts towards the limit for all together."""


class _FrameHeaders(dict[int, bytes]):
    """The library's frame header for each length of message. A server's frames have no mask."""

    def __missing__(self, length: int) -> bytes:
        header = Frame(Opcode.BINARY, bytes(length)).serialize(mask=False)[:-length]
        if length <= LAGGING_BYTES:
            self[length] = header
        return header


_HEADERS: Final = _FrameHeaders()


def _framed(payloads: Sequence[Payload]) -> bytes:
    return b"".join([_HEADERS[len(each)] + each for each in payloads])


class Writer:
    __slots__ = (
        "_backlog",
        "_direct_socket",
        "_socket",
        "_transport",
        "_unsent",
        "_websocket",
        "backed_up",
        "json",
        "open",
    )

    def __init__(self, websocket: ServerProtocol, unsent: Unsent) -> None:
        self.open = False
        """Whether messages may be sent: a quicker question than the library's state.

        That changes only with a control frame or the handshake, so `write_controls` keeps this up
        to date. A transport that has failed, and has yet to say so, ignores what it is given.
        """
        self.json = False
        self.backed_up = False
        """The client has had too much written to it, and is not read until it has caught up."""
        self._websocket, self._unsent = websocket, unsent
        self._backlog: bytearray | None = None
        """This buffers while the client lags, as a transport's overhead exceeds a short write."""
        self._direct_socket: socket.socket | None = None
        """This is the socket while nothing waits in the transport, so that sends may bypass it."""

    def attach(self, transport: asyncio.Transport, its_socket: socket.socket | None) -> None:
        encrypted = transport.get_extra_info("sslcontext") is not None
        self._transport, self._socket = transport, None if encrypted else its_socket
        if self._socket:
            self._socket.setblocking(False)
        transport.set_write_buffer_limits(high=LAGGING_BYTES, low=LAGGING_BYTES)

    def send(self, payloads: Sequence[Payload]) -> None:
        """Send straight to the socket if possible, which costs less than a write by transport."""
        if self._direct_socket is None:
            self._send_by_transport(payloads)
            return
        data = _HEADERS[len(payloads[0])] + payloads[0] if len(payloads) == 1 else _framed(payloads)
        try:
            sent = self._direct_socket.send(data)
        except OSError:  # it is full or has failed, and the transport knows what to do
            sent = 0
        if sent < len(data):
            self._direct_socket = None
            self._transport.write(data[sent:])

    def write_controls(self) -> None:
        transport, self._direct_socket = self._transport, None
        data = b"".join(self._websocket.data_to_send())
        if transport.is_closing():
            self.open = False
            return
        self.open = self._websocket.state is State.OPEN
        if self._backlog is None:
            transport.write(data)
        else:
            self._buffer(self._backlog, data)
        if self._backlog and not self.open and not transport.is_closing():
            transport.write(bytes(self._backlog))  # nothing is to follow the close
            self._backlog.clear()

    def fall_behind(self) -> None:
        self._backlog = bytearray()
        self._note_unsent()

    def catch_up(self) -> None:
        self.backed_up = False
        self._unsent.forget(self)
        backlog, self._backlog = self._backlog, None
        if backlog and not self._transport.is_closing():
            self._transport.write(bytes(backlog))

    def finish(self) -> None:
        # Half-close if we can: closing outright with unread input would reset the connection,
        # and could cost the client the reason that we have just sent.
        if self._transport.can_write_eof():
            with suppress(OSError):  # a browser's tab has gone without waiting for it
                self._transport.write_eof()
        else:
            self._transport.close()

    def stop(self) -> None:
        self.open, self._backlog, self._direct_socket = False, None, None

    def cut_off(self, reason: str) -> None:
        self.give_up(CloseCode.TOO_SLOW, reason)

    def give_up(self, code: CloseCode, reason: str) -> None:
        """Say why, in case that can still be delivered, and do not wait to find out."""
        if self._websocket.state is State.OPEN and not self._transport.is_closing():
            self._websocket.send_close(code, reason)
            self._transport.write(b"".join(self._websocket.data_to_send()))
        self.stop()
        self._transport.abort()

    def _send_by_transport(self, payloads: Sequence[Payload]) -> None:
        self._direct_socket = None
        if not self.open:
            return
        if self.json:
            extensions = self._websocket.extensions
            frames = (Frame(Opcode.TEXT, message_as_json(payload)) for payload in payloads)
            data = b"".join(
                [frame.serialize(mask=False, extensions=extensions) for frame in frames]
            )
        else:
            data = _framed(payloads)
        if self._backlog is not None:
            self._buffer(self._backlog, data)
            return
        self._transport.write(data)
        if not (self.json or self._transport.get_write_buffer_size()):
            self._direct_socket = self._socket

    def _buffer(self, backlog: bytearray, data: bytes) -> None:
        """Only earlier bytes count against the limit, so that one long record can be sent."""
        if self._unsent_bytes > MAX_UNSENT_BYTES:
            self.cut_off(f"More than {MAX_UNSENT_BYTES} bytes went unread.")
        else:
            backlog += data
            self._note_unsent()

    def _note_unsent(self) -> None:
        if not self._transport.is_closing():
            self.backed_up = self._unsent_bytes > MAX_UNSENT_BYTES
            self._unsent.note(self, self._unsent_bytes)

    @property
    def _unsent_bytes(self) -> int:
        return self._transport.get_write_buffer_size() + len(self._backlog or b"")

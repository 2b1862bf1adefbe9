"""The load tester's connection, which receives and sends messages without waking a task.

It overrides the internals of the library's client, so that a worker costs less than the server
that it measures. Every other client uses the library's public API.
"""

from collections.abc import Callable
from typing import Final, cast

from websockets.asyncio.client import ClientConnection
from websockets.frames import DATA_OPCODES, Frame, Opcode
from websockets.protocol import Event, State

from gamenight_client.connection.link import Link
from gamenight_protocol.codec import encode_command
from gamenight_protocol.commands import Command

_WHOLE_BINARY: Final = 0x82  # As a frame's first byte, this means a whole binary message.
_LONGER: Final = 126  # As its second byte, this means that the next two hold the length.


class FastConnection(ClientConnection):
    _hear: Callable[[bytes], None] | None = None
    """It is set only while `listen` waits with nothing queued, which keeps messages in order."""
    _failure: Exception | None = None
    _between_messages = False
    """It is true if the last byte that the parser was given is known to have ended a message."""
    _received = 0
    _count: Callable[[int], None] | None = None

    def count_with(self, count: Callable[[int], None]) -> None:
        """Report the size of all that has arrived, and of each read from now on."""
        self._count = count
        count(self._received)

    async def listen(self, hear: Callable[[bytes], None]) -> None:
        """Pass on each message as it arrives, until `ConnectionClosed` or `hear` raises."""
        try:
            while True:
                self._hear = hear
                hear(await self.recv(decode=False))
        finally:
            self._hear = None
            if self._failure:
                raise self._failure

    def post(self, message: bytes, opcode: Opcode = Opcode.BINARY) -> None:
        """Send without waiting. On a connection that has ended, the message is lost."""
        if self.protocol.state is State.OPEN and not self.transport.is_closing():
            self.transport.write(Frame(opcode, message).serialize(mask=True))

    def data_received(self, data: bytes) -> None:
        if self._count:
            self._count(len(data))
        else:
            self._received += len(data)
        self.parse(data)

    def parse(self, data: bytes) -> None:
        if self._between_messages and self._hear and (message := _single_frame_payload(data)):
            self._pass_on(self._hear, message)
            return
        # The parser does not tell where it stands. But if one byte completes a message, it shows.
        super().data_received(data[:-1])
        self._between_messages = False
        super().data_received(data[-1:])

    def process_event(self, event: Event) -> None:
        if type(event) is Frame and event.opcode in DATA_OPCODES:
            self._between_messages = event.fin
            if self._failure:
                return
            if self._hear and event.fin and event.opcode is not Opcode.CONT:
                self._pass_on(self._hear, bytes(event.data))
                return
            self._hear = None
        super().process_event(event)

    def _pass_on(self, hear: Callable[[bytes], None], message: bytes) -> None:
        try:
            hear(message)
        except Exception as failure:  # asyncio would only log it, and `listen` is to raise it
            self._hear, self._failure = None, failure
            self.transport.abort()


class FastLink(Link):
    connection_class = FastConnection
    count_bytes: Callable[[int], None] | None = None

    def post(self, command: Command) -> None:
        """Send a command with no `id`, once and only if connected. A refusal comes as an event."""
        if isinstance(self._socket, FastConnection):
            self._socket.post(encode_command(command))

    async def _listen(self, socket: ClientConnection) -> None:
        fast = cast(FastConnection, socket)
        if self.count_bytes:
            fast.count_with(self.count_bytes)
        await fast.listen(self._hear)


def _single_frame_payload(data: bytes) -> bytes | None:
    """Return the payload if the bytes are exactly one whole binary frame of under 64 KiB."""
    size = len(data)
    if size < 4 or data[0] != _WHOLE_BINARY:
        return None
    if data[1] == _LONGER:
        return data[4:] if data[2] * 256 + data[3] == size - 4 else None
    length = data[1]
    return data[2:] if length < _LONGER and length == size - 2 else None

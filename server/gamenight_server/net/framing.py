"""The library's parser, and a fast path for the one shape of frame that nearly every move has."""

from typing import Final

from websockets.frames import Frame, Opcode, apply_mask  # type: ignore[attr-defined]
from websockets.protocol import State
from websockets.server import ServerProtocol

_MASK_START, _PAYLOAD_START = 2, 6
_HEADERS: Final = {
    len(frame): frame[:_MASK_START]
    for frame in (Frame(Opcode.BINARY, bytes(size)).serialize(mask=True) for size in range(1, 126))
}
"""The first two bytes of each short, unfragmented binary frame from a client, by its total size."""


def lone_message(data: bytes) -> bytes | None:
    """Return the payload if the bytes are exactly one short binary message.

    Call this only while `Framing.between_messages` is true. The parser then need not hear of the
    message, since it would be left just as it was.
    """
    if data[:_MASK_START] == _HEADERS.get(len(data)):
        return apply_mask(data[_PAYLOAD_START:], data[_MASK_START:_PAYLOAD_START])
    return None


class Framing(ServerProtocol):
    between_messages = False
    """Whether the parser is known to have finished a message, and to hold no byte of the next."""

    def receive_data(self, data: bytes | bytearray) -> None:
        self.between_messages = False
        super().receive_data(data)

    def recv_frame(self, frame: Frame) -> None:
        super().recv_frame(frame)
        self.between_messages = (
            self.state is State.OPEN and self.current_size is None and not self.reader.buffer
        )

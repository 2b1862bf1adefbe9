"""A guest's WebSocket. A move brings a table many messages, so it unpacks them itself."""

from typing import Final

from websockets.extensions.permessage_deflate import PerMessageDeflate

from gamenight_tools.load.clients.websocket import FastConnection

_PLAIN_TEXT, _COMPRESSED_TEXT = 0x81, 0xC1  # As a frame's first byte, each means a whole message.
_LENGTH_BYTES: Final = {126: 2, 127: 8}
_END_OF_BLOCK: Final = b"\x00\x00\xff\xff"  # The sender leaves this off each compressed message.


class PageSocket(FastConnection):
    _rest = b""
    """This is the start of a frame whose end has not arrived."""

    def data_received(self, data: bytes) -> None:
        if self._count is None:  # The handshake is not over, and the server sends nothing unasked.
            super().data_received(data)
            return
        self._count(len(data))
        data, start = self._rest + data, 0
        while len(data) >= start + 2:
            length, payload = data[start + 1], start + 2
            if extra := _LENGTH_BYTES.get(length):
                length, payload = int.from_bytes(data[payload : payload + extra]), payload + extra
            if (end := payload + length) > len(data):
                break
            if not self._hear_whole(data[start], data[payload:end]):
                self.parse(data[start:end])
            start = end
        self._rest = data[start:]

    def _hear_whole(self, kind: int, payload: bytes) -> bool:
        """Return False for what is left to the library: pings, closing and a proxy's fragments."""
        if not (self._hear and kind in (_PLAIN_TEXT, _COMPRESSED_TEXT)):
            return False
        if kind == _COMPRESSED_TEXT:
            deflate = next(iter(self.protocol.extensions), None)
            if not isinstance(deflate, PerMessageDeflate) or deflate.remote_no_context_takeover:
                return False
            payload = deflate.decoder.decompress(payload + _END_OF_BLOCK)
        self._pass_on(self._hear, payload)
        return True

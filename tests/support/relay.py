"""Something between a client and a test's server, which keeps all that passes."""

import asyncio
from contextlib import asynccontextmanager, suppress

from gamenight_protocol.certificates import any_certificate


class Relay:
    """With `tls` it opens the traffic, as a proxy does. `rewrite` changes what the server says."""

    def __init__(self, server):
        self.server, self.tls, self.rewrite = server, None, lambda data: data
        self.from_clients, self.from_server = bytearray(), bytearray()
        self.writers = []

    @property
    def heard(self):
        """With the masks taken off, since those hide nothing from a listener."""
        sent = bytes(self.from_clients)
        frames = (sent[at + 2 :] for at in range(len(sent) - 6) if sent[at] == 0x82)
        return b"".join([self.from_server, sent, *map(_unmasked, frames)])

    def cut(self):
        for writer in self.writers:
            writer.transport.abort()

    async def _serve(self, reader, writer):
        self.writers.append(writer)
        with suppress(OSError):
            if self.tls:
                await writer.start_tls(self.tls)
            onward = any_certificate() if self.tls else None
            far = await asyncio.open_connection("127.0.0.1", self.server.port, ssl=onward)
            self.writers.append(far[1])
            await asyncio.gather(
                _copy(reader, far[1], self.from_clients, bytes),
                _copy(far[0], writer, self.from_server, self.rewrite),
            )


async def _copy(reader, writer, record, rewrite):
    with suppress(OSError):
        while data := await reader.read(65536):
            record += data
            writer.write(rewrite(data))
    writer.close()


def _unmasked(frame):
    """The mask follows a short frame's length at once, and a longer one's after two bytes."""
    views = (frame[skip : skip + 400] for skip in (0, 2))
    return b"".join(bytes(b ^ view[n % 4] for n, b in enumerate(view[4:])) for view in views)


@asynccontextmanager
async def relaying(server):
    relay = Relay(server)
    async with await asyncio.start_server(relay._serve, "127.0.0.1", 0) as listener:
        relay.address = f"127.0.0.1:{listener.sockets[0].getsockname()[1]}"
        try:
            yield relay
        finally:
            relay.cut()

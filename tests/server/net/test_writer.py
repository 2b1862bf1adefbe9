"""Writing straight to a socket, and through its transport, makes one stream."""

import asyncio
import socket
from contextlib import suppress
from random import Random

import pytest
from websockets.frames import Frame, Opcode
from websockets.protocol import State
from websockets.server import ServerProtocol

from gamenight_client.process import fastest_loop
from gamenight_server.net.unsent import Unsent
from gamenight_server.net.writer import Writer


class Line(asyncio.Protocol):
    def __init__(self, accepted):
        self.websocket = ServerProtocol(state=State.OPEN)
        self.writer, self._accepted = Writer(self.websocket, Unsent()), accepted
        self.pause_writing, self.resume_writing = self.writer.fall_behind, self.writer.catch_up

    def connection_made(self, transport):
        self.writer.attach(transport, self._accepted)
        self.writer.write_controls()


async def write_to_a_fitful_reader(luck):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        far, (near, _) = socket.create_connection(listener.getsockname()), listener.accept()
    near.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 4096)
    near.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
    far.setblocking(False)
    loop, expected, read = asyncio.get_running_loop(), bytearray(), bytearray()
    transport, line = await loop.connect_accepted_socket(lambda: Line(near), near)
    lengths = [luck.choices([1, 300, 3000], k=luck.choice([1, 1, 1, 2])) for _ in range(200)]
    for sizes in [[1], [200_000], *lengths]:  # the socket takes only a part of the second
        line.writer.send(payloads := [luck.randbytes(size) for size in sizes])
        expected += b"".join(Frame(Opcode.BINARY, each).serialize(mask=False) for each in payloads)
        if len(expected) > 3 and luck.random() < 0.1:
            line.websocket.send_ping(b"")
            line.writer.write_controls()
            expected += Frame(Opcode.PING, b"").serialize(mask=False)
        if luck.random() < 0.5:
            with suppress(BlockingIOError):
                read += far.recv(100_000)
        if luck.random() < 0.5:
            await asyncio.sleep(0)
    with far:
        async with asyncio.timeout(10):
            while len(read) < len(expected):
                read += await loop.sock_recv(far, 100_000)
        line.writer.send([b"one"])
        transport.close()
        async with asyncio.timeout(10):
            while more := await loop.sock_recv(far, 100):
                read += more
    assert read == expected + b"\x82\x03one"


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("loop", [asyncio.new_event_loop, fastest_loop])
def test_every_byte_arrives_once_and_in_order(loop, seed):
    with asyncio.Runner(loop_factory=loop) as runner:
        runner.run(write_to_a_fitful_reader(Random(seed)))

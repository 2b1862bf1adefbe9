import asyncio
import socket

import pytest

from gamenight_server.net import timed_connection
from gamenight_server.server import RESERVED_FILES, SPARE_SOCKETS
from tests.support.http import fetch


@pytest.fixture(params=["waiting", "polling"], autouse=True)
async def _either_loop(request, monkeypatch):
    def as_on_windows(*_):
        raise NotImplementedError

    if request.param == "polling":
        monkeypatch.setattr(asyncio.get_running_loop(), "add_reader", as_on_windows)


async def test_ssh_is_handed_over_unread_even_if_it_comes_a_byte_at_a_time(start_server):
    handed = asyncio.Queue()
    server = await start_server(on_ssh=lambda *given: handed.put_nowait(given))
    with socket.create_connection(("127.0.0.1", server.port)) as guest:
        guest.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        for byte in b"SSH-":
            await server.settle()
            assert handed.empty()
            guest.send(bytes([byte]))
        accepted, address = await handed.get()
        with accepted:
            await server.advance(timed_connection.HELLO_DEADLINE_SECONDS)
            assert (accepted.recv(100), address) == (b"SSH-", "127.0.0.1")
            accepted.send(b"still open")
            assert guest.recv(100) == b"still open"


@pytest.mark.parametrize("sent", [b"", b"S"])
async def test_undecided_sockets_make_way_and_meet_the_deadline(start_server, sent):
    files = 2 + RESERVED_FILES + SPARE_SOCKETS
    server = await start_server(on_ssh=lambda *_: pytest.fail("no SSH"), file_limit=files)
    idle = []
    for _ in range(50):
        idle.append(await asyncio.open_connection("127.0.0.1", server.port))
        idle[-1][1].write(sent)

    def still_open():
        return sum(not (reader.at_eof() or reader.exception()) for reader, _ in idle)

    assert (await fetch(server.port, "/healthz")).status == 200
    await server.settle()
    assert 0 < still_open() <= 2 + SPARE_SOCKETS
    await server.advance(timed_connection.HELLO_DEADLINE_SECONDS)
    assert still_open() == 0
    for _, writer in idle:
        writer.close()

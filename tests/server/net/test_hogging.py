"""Clients that take more than their share: of memory, or of sockets."""

import asyncio
import socket
import ssl
import tracemalloc

import msgpack
import pytest
import trustme

from gamenight_protocol.codec import BadCommand, decode_command
from gamenight_server.net import timed_connection, unsent
from gamenight_server.server import RESERVED_FILES, SPARE_SOCKETS
from gamenight_server.storage.results import SqliteResults
from tests.support.http import fetch
from tests.support.wire import Wire


async def stop_reading(server, name):
    narrow = socket.socket()
    narrow.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 65536)
    narrow.connect(("127.0.0.1", server.port))
    wire = await Wire.open(server.address, sock=narrow, max_size=None)
    await wire.do("hello", name=name)
    wire.socket.transport.pause_reading()
    return wire


@pytest.fixture
def fetched(monkeypatch):
    """Every record is longer than a system's socket buffers. Lists those that were looked up."""
    record, asked = msgpack.packb(bytes(8_000_000)), []
    monkeypatch.setattr(SqliteResults, "encoded_record", lambda _, id: asked.append(id) or record)
    return asked


@pytest.mark.parametrize("levels", [500, 1023])
def test_nested_lists_that_claim_thousands_of_items_build_nothing(levels):
    junk = (b"\xdc\x30\x00" * levels).ljust(16 * 1024, b"\x00")
    tracemalloc.start()
    with pytest.raises(BadCommand):
        decode_command(junk)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 100_000


async def test_commands_sent_just_before_a_bare_end_of_file_are_carried_out(wire):
    ann, bob = await wire("Ann"), await wire("Bob")
    await bob.do("list", follow=True)
    ann.send_at_once([{"type": "list"}] * 100 + [{"type": "chat", "text": "bye"}])
    ann.socket.transport.write_eof()
    assert (await bob.until("chat"))["text"] == "bye"


async def test_long_records_are_looked_up_only_as_fast_as_they_are_read(server, fetched):
    ann = await stop_reading(server, "Ann")
    ann.send_at_once([{"type": "get_record", "match": id, "id": id} for id in (11, 12, 13)])
    await server.advance(1)
    assert fetched == [11]
    ann.socket.transport.resume_reading()
    await ann.until("ok", id=13)
    assert fetched == [11, 12, 13]
    await ann.socket.close()


async def test_who_never_reads_a_record_is_cut_off(server, fetched):
    ann = await stop_reading(server, "Ann")
    ann.send_at_once([{"type": "get_record", "match": 1}] * 17)
    await server.advance(timed_connection.PING_AFTER_SECONDS)
    assert (server.hub.connections, len(fetched)) == (0, 1)
    ann.socket.transport.abort()


async def test_past_the_total_unread_who_is_longest_behind_goes(server, fetched, monkeypatch):
    monkeypatch.setattr(unsent, "MAX_TOTAL_UNSENT_BYTES", 1_000_000)
    wires = [await stop_reading(server, name) for name in ("Ann", "Bob", "Cy")]
    for wire in wires:
        await wire.send("get_record", match=1)
        await server.settle()
    assert [player.name for player in server.hub.lobby.roster.people] == ["Cy"]
    for wire in wires:
        wire.socket.transport.abort()


async def test_idle_sockets_make_way_even_before_their_tls_handshake(start_server):
    authority, serving = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(serving)
    authority.configure_trust(trusting := ssl.create_default_context())
    server = await start_server(tls=serving, file_limit=2 + RESERVED_FILES + SPARE_SOCKETS)
    idle = [await asyncio.open_connection("127.0.0.1", server.port) for _ in range(60)]
    reader, writer = await asyncio.open_connection("127.0.0.1", server.port, ssl=trusting)
    writer.write(b"GET /healthz HTTP/1.1\r\nHost: here\r\n\r\n")
    assert b" 200 " in await reader.readline()
    await server.settle()
    assert sum(not each.at_eof() for each, _ in idle) <= 2 + SPARE_SOCKETS
    await server.advance(timed_connection.HELLO_DEADLINE_SECONDS)
    assert all(each.at_eof() for each, _ in idle)
    for _, each in [*idle, (reader, writer)]:
        each.close()


async def test_a_client_that_resets_while_being_accepted_ends_nothing(start_server, monkeypatch):
    loop, resets = asyncio.get_running_loop(), [OSError(64, "The network name is gone")]
    sock_accept = loop.sock_accept

    async def accept(listener):
        if resets:
            raise resets.pop()
        return await sock_accept(listener)

    monkeypatch.setattr(loop, "sock_accept", accept)
    assert (await fetch((await start_server()).port, "/healthz")).status == 200
    assert not resets

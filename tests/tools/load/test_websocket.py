"""The shortcut past the library's parser must never be told apart from the parser."""

import asyncio
from contextlib import suppress
from itertools import accumulate, pairwise
from unittest.mock import Mock

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from websockets.asyncio.client import ClientConnection
from websockets.client import ClientProtocol
from websockets.exceptions import ConnectionClosed
from websockets.frames import Frame, Opcode
from websockets.protocol import State
from websockets.uri import parse_uri

from gamenight_tools.load.clients.websocket import FastConnection


def frame(data, opcode=Opcode.BINARY, fin=True):
    return Frame(opcode, data, fin).serialize(mask=False)


def opened(kind):
    socket = kind(ClientProtocol(parse_uri("ws://test"), state=State.OPEN))
    socket.connection_made(Mock(asyncio.Transport, **{"is_closing.return_value": False}))
    socket.response = Mock()
    return socket


async def listen_by_library(socket, hear):
    while True:
        hear(await socket.recv(decode=False))


async def outcome(kind, listen, reads, pauses):
    """The messages that were heard, how the connection ended, and how often it answered."""
    socket, heard = opened(kind), []
    listening = asyncio.create_task(listen(socket, heard.append))
    for index, read in enumerate(reads):
        if index not in pauses:
            await asyncio.sleep(0)
        socket.data_received(read)
    socket.connection_lost(None)
    with suppress(ConnectionClosed):
        await listening
    return heard, socket.close_code, socket.transport.write.call_count


SIZES = st.sampled_from([0, 1, 2, 124, 125, 126, 127, 300, 65535, 65536])
PLAIN = st.binary(max_size=6) | SIZES.map(bytes)
# A payload that looks like a frame is what a parser in the middle of one must not be robbed of.
PAYLOADS = PLAIN | PLAIN.map(frame)


def header_and_payload(payload, opcode=Opcode.BINARY, fin=True):
    whole = frame(payload, opcode, fin)
    return [whole[: len(whole) - len(payload)], payload]


PIECES = st.one_of(
    PAYLOADS.map(lambda payload: [frame(payload)]),
    PAYLOADS.map(lambda payload: [frame(payload)]),
    PAYLOADS.map(header_and_payload),
    PAYLOADS.map(lambda part: [frame(part, fin=False), *header_and_payload(part, Opcode.CONT)]),
    st.builds(header_and_payload, st.just(frame(b"ab")), st.sampled_from(Opcode)),
    st.sampled_from([[frame(b"ab", fin=False)], [frame(b"\x03\xe8", Opcode.CLOSE)]]),
    st.binary(max_size=4).map(lambda noise: [noise]),
)
FEW = st.sets(st.integers(0, 20), max_size=4)


@given(st.lists(PIECES, max_size=8), FEW, st.sets(st.integers(0, 400), max_size=3), FEW)
@example([[frame(b"ab")], header_and_payload(frame(b"cd"))], set(), set(), set())
@example([[frame(b"ab")], [frame(b"cd", fin=False)], [frame(b"ef")]], set(), set(), {0, 1})
@example([[frame(b"ab", Opcode.TEXT)], [frame(b"cd")]], set(), set(), {1})
@example([[frame(b"ab")], [frame(bytes(126))], [frame(b"cd")]], {1}, set(), set())
@example([[frame(b"ab")], [frame(bytes(65536))]], set(), {4 + 129}, set())
def test_it_hears_what_the_library_does_however_the_bytes_are_split(groups, joins, cuts, pauses):
    pieces = [piece for group in groups for piece in group]
    stream = b"".join(pieces)
    ends = {end for index, end in enumerate(accumulate(map(len, pieces))) if index not in joins}
    edges = sorted({0, len(stream), *ends, *(cut for cut in cuts if cut < len(stream))})
    reads = [stream[start:end] for start, end in pairwise(edges)]
    ours = asyncio.run(outcome(FastConnection, FastConnection.listen, reads, pauses))
    assert ours == asyncio.run(outcome(ClientConnection, listen_by_library, reads, pauses))


@pytest.mark.parametrize("size", [2, 125, 126, 65535])
async def test_a_lone_frame_is_heard_at_once_and_without_the_parser(size):
    socket, heard = opened(FastConnection), []
    listening = asyncio.create_task(socket.listen(heard.append))
    await asyncio.sleep(0)
    socket.data_received(frame(b"first"))
    socket.protocol.receive_data = None
    socket.data_received(frame(bytes(size)))
    assert heard == [b"first", bytes(size)]
    listening.cancel()


async def test_a_listener_that_fails_hears_no_more_and_its_error_is_raised():
    socket, hear = opened(FastConnection), Mock(side_effect=LookupError)
    listening = asyncio.create_task(socket.listen(hear))
    await asyncio.sleep(0)
    socket.data_received(frame(b"first") + frame(b"second"))
    socket.transport.abort.assert_called_once()
    socket.connection_lost(None)
    with pytest.raises(LookupError):
        await listening
    hear.assert_called_once_with(b"first")

from itertools import pairwise

from hypothesis import example, given
from hypothesis import strategies as st
from websockets.client import ClientProtocol
from websockets.frames import Frame, Opcode
from websockets.server import ServerProtocol
from websockets.uri import parse_uri

from gamenight_server.net.framing import Framing, lone_message

HANDSHAKE = ClientProtocol(parse_uri("ws://127.0.0.1")).connect().serialize()


def frame(payload, opcode=Opcode.BINARY, fin=True):
    return Frame(opcode, payload, fin).serialize(mask=True)


def opened(kind):
    protocol = kind(max_size=300)
    protocol.receive_data(HANDSHAKE)
    protocol.send_response(protocol.accept(*protocol.events_received()))
    protocol.data_to_send()
    return protocol


def read(protocol, chunks):
    """All that comes of the chunks, and how many took the short cut."""
    frames, short_cuts = [], 0
    for chunk in chunks:
        if getattr(protocol, "between_messages", False) and (message := lone_message(chunk)):
            frames.append(Frame(Opcode.BINARY, message))
            short_cuts += 1
        else:
            protocol.receive_data(chunk)
            frames += protocol.events_received()
    return (frames, protocol.data_to_send(), protocol.state), short_cuts


MOVE = frame(b"move")
DISGUISE = bytes([0x82, 0x80 + len(MOVE), 0, 0, 0, 0])
"""A header whose payload, sent by itself, looks like a whole frame."""

payloads = st.sampled_from([0, 1, 4, 125, 126, 127, 301]).flatmap(
    lambda size: st.binary(min_size=size, max_size=size)
)
pieces = st.one_of(
    st.just(MOVE),
    st.just(DISGUISE),
    st.builds(
        frame, payloads, st.sampled_from([Opcode.BINARY, Opcode.TEXT, Opcode.CONT]), st.booleans()
    ),
    st.builds(frame, st.just(b""), st.sampled_from([Opcode.PING, Opcode.PONG, Opcode.CLOSE])),
    st.just(Frame(Opcode.BINARY, b"unmasked").serialize(mask=False)),
    st.binary(min_size=1, max_size=8),
)


@given(
    st.lists(st.tuples(pieces, st.booleans()), max_size=8), st.sets(st.integers(0, 200), max_size=3)
)
@example([(MOVE, True), (DISGUISE, True), (MOVE, True), (MOVE, True)], set())
@example([(MOVE, False), (DISGUISE, True), (MOVE, True)], set())
@example([(MOVE, True), (frame(b"a", fin=False), True), (MOVE, True)], set())
@example([(frame(b"a", fin=False), True), (frame(b"", Opcode.PING), True), (MOVE, True)], set())
@example([(MOVE, True), (frame(b"", Opcode.CLOSE), True), (MOVE, True)], set())
@example([(MOVE, True), (frame(bytes(301)), True), (MOVE, True)], set())
def test_the_short_cut_agrees_with_the_parser_however_the_bytes_are_split(pieces, cuts):
    stream = b""
    for piece, cut_after in pieces:
        stream += piece
        cuts = cuts | {len(stream)} if cut_after else cuts
    places = sorted({0, len(stream), *(cut for cut in cuts if cut < len(stream))})
    chunks = [stream[start:end] for start, end in pairwise(places)]
    assert read(opened(Framing), chunks)[0] == read(opened(ServerProtocol), chunks)[0]


def test_short_lone_messages_take_the_short_cut_once_the_parser_has_ended_one():
    chunks = [MOVE, MOVE, frame(bytes(125)), frame(bytes(126)), MOVE + MOVE, MOVE]
    assert read(opened(Framing), chunks)[1] == 3

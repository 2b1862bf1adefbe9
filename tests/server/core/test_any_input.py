"""Whatever a client sends is a command or a `bad_message`, and never the server's failure."""

from typing import get_args

import msgpack
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import fields

from gamenight_protocol import messages
from gamenight_protocol.codec import BadCommand, decode_command, encode
from gamenight_protocol.commands import AnyCommand, Command
from gamenight_protocol.terms import Order
from gamenight_protocol.text import printable
from gamenight_server.catalog import BUILT_IN
from tests.support.hosting import ADMIN_KEY
from tests.support.offline_server import OfflinePeer, OfflineServer

FEWEST_SEATS = {game.name: game.rules.spec.min_seats for game in BUILT_IN}
FIELDS = {kind.__struct_config__.tag: fields(kind) for kind in get_args(AnyCommand)}

EDGES = st.sampled_from([-1, 0, 1, 2, 17, 2**31, 2**63 - 1, 2**63, 2**64 - 1, -(2**63)])
TEXTS = st.text(max_size=30) | st.sampled_from(["Ann", "Bob", "Manny", "\x1b[2J", "\0", "ß" * 600])
SCALARS = st.one_of(
    *(st.none(), st.booleans(), EDGES, st.floats(), TEXTS, st.binary(max_size=33)),
    st.builds(msgpack.ExtType, st.integers(0, 127), st.binary(max_size=8)),
    st.builds(msgpack.Timestamp, st.sampled_from([0, -(2**63), 2**63 - 1])),
)
KEYS = st.sampled_from(["type", "id", "move", "", b"type", b"\xff", 1, None])
VALUES = st.recursive(
    SCALARS, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=3)
)
WORDS = (
    st.sampled_from(["take", "hit", "aces", "up", "hard", "random"]) | st.integers(0, 8) | VALUES
)
OPTION_NAMES = st.sampled_from(["size", "spawn", "move_limit", "first", "dealer_stands_on"]) | KEYS

# Values that pass the decoder, so that the handlers get their share of the trouble.
LIKELY = {
    "game": st.sampled_from(list(FEWEST_SEATS)),
    "options": st.dictionaries(OPTION_NAMES, WORDS, max_size=2),
    "action": st.dictionaries(st.sampled_from(["move", "column", "high"]), WORDS, max_size=2),
    "turn_seconds": st.floats() | EDGES,
    "level": st.just("easy"),
    "key": st.just(ADMIN_KEY),
    "order": st.sampled_from(get_args(Order)),
    "match": st.just(1) | EDGES,
    "turn": st.just(0),
    **dict.fromkeys(["id", "seats", "bots", "before"], EDGES),
    **dict.fromkeys(["bot", "follow", "unlisted", "practice"], st.booleans()),
    **dict.fromkeys(["commitment", "entropy"], st.binary(min_size=32, max_size=32)),
}


def command_of(tag):
    required, optional = {"type": st.just(tag)}, {}
    for field in FIELDS[tag]:
        (required if field.required else optional)[field.name] = LIKELY.get(field.name, TEXTS)
    return st.fixed_dictionaries(required, optional=optional)


COMMANDS = st.one_of([command_of(tag) for tag in FIELDS])


@st.composite
def spoiled_commands(draw):
    command = draw(COMMANDS)
    return command | {draw(st.sampled_from(list(command)) | KEYS): draw(VALUES)}


@st.composite
def damaged_bytes(draw):
    data = msgpack.packb(draw(COMMANDS))
    at = draw(st.integers(0, len(data)))
    return data[:at] + draw(st.binary(max_size=4)) + data[at + draw(st.sampled_from([1, 99])) :]


ANY_BYTES = st.one_of(
    *(values.map(msgpack.packb) for values in (COMMANDS, spoiled_commands(), VALUES)),
    *(damaged_bytes(), st.binary()),
)


@settings(max_examples=300)
@given(ANY_BYTES)
def test_any_bytes_are_a_command_or_a_bad_message(data):
    try:
        command = decode_command(data)
    except BadCommand as refusal:
        command = refusal.message
    assert isinstance(command, Command) or command == printable(command)


@pytest.mark.parametrize("game", FEWEST_SEATS)
@settings(max_examples=25)
@given(st.lists(COMMANDS.map(msgpack.packb) | ANY_BYTES, min_size=5, max_size=10))
def test_no_command_from_anyone_gets_internal(game, inputs):
    server = OfflineServer()
    ann, bob, watcher, loner = map(server.enter, ["Ann", "Bob", "Cy", "Dee"])
    bots = max(FEWEST_SEATS[game] - 2, 0)
    ann.ask("create", game=game, seats=2 + bots, bots=bots)
    code = ann.last(messages.Room).room
    assert bob.ask("join", room=code) == watcher.ask("watch", room=code) == "ok"
    assert ann.ask("ready") == bob.ask("ready") == "ok"
    lines = [bob, ann, watcher, loner, OfflinePeer(server.hub)]
    for data in inputs:
        for line in lines:
            server.hub.receive(line.session, data)
        server.hub.flush()
    errors = [each for line in lines for each in line.heard if type(each) is messages.Error]
    assert [error for error in errors if error.code == "internal"] == []
    assert all(error.message == printable(error.message) for error in errors)
    assert all(len(encode(error)) < 2000 for error in errors)
    rooms = server.hub.lobby.rooms.keys()
    server.crash()
    assert server.hub.lobby.rooms.keys() == rooms
    server.database.close()


@pytest.mark.parametrize(
    "command",
    [
        {"type": "dance"},
        {"type": "list", "folow": True},
        {"type": "list", "follow": 1},
        *({"type": "create", "game": "2048", "seats": one} for one in (True, 1.0, "1")),
        {"type": "join", "room": b"CFGH"},
        {"type": "ready", "commitment": "A" * 43 + "="},
    ],
)
async def test_unknown_and_loosely_typed_fields_are_refused_with_their_id(command, wire):
    ann = await wire("Ann")
    assert await ann.ask(**command) == "bad_message"
    assert await ann.ask("list") == "ok"


@pytest.mark.parametrize(
    "terms",
    [
        *({"options": {"size": size}} for size in (2, 9, True, 4.0, "4")),
        {"options": {"colour": 1}},
        *({"seats": seats} for seats in (0, 9)),
        *({"bots": bots} for bots in (-1, 8)),
        *({"turn_seconds": seconds} for seconds in (-1, float("nan"), float("inf"))),
    ],
)
def test_impossible_terms_open_no_room(terms):
    server = OfflineServer()
    assert server.enter("Ann").ask("create", game="2048", **terms) == "bad_options"
    assert not server.hub.lobby.rooms

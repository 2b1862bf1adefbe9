import asyncio
import json
from base64 import b64decode, b64encode
from hashlib import sha256

import msgpack
import pytest
from websockets.exceptions import ConnectionClosed

from gamenight_protocol.json_codec import message_as_json
from gamenight_protocol.limits import MAX_COMMAND_BYTES
from tests.support.wire import Wire


class JsonWire(Wire):
    async def receive(self):
        async with asyncio.timeout(20):
            text = await self.socket.recv()
        assert isinstance(text, str)
        self.heard.append(json.loads(text))
        return self.heard[-1]

    async def send(self, type, **fields):
        await self.socket.send(json.dumps({"type": type, **fields}))


@pytest.fixture
async def zoe(server):
    zoe = await JsonWire.open(server.address, subprotocols=["gamenight.v1.json"])
    await zoe.do("hello", name="Zoë 🎲")
    yield zoe
    zoe.socket.transport.abort()


async def test_clients_of_both_kinds_share_a_table_and_a_fair_deal(zoe, wire):
    bob = await wire("Bob")
    await zoe.do("create", game="connect4")
    await bob.do("join", room=zoe.room["room"])
    commitment, entropy = zoe.room["commitment"], b64encode(b"\xff" * 32).decode()
    await zoe.do("ready", commitment=commitment, entropy=entropy)
    await bob.do("ready")
    assert await zoe.move({"column": 3}) == "ok"
    assert await bob.move({"column": 4}) == "ok"
    await bob.do("resign", match=bob.state["match"])
    await zoe.sync()
    assert (zoe.state["view"], zoe.state["players"]) == (bob.state["view"], ["Zoë 🎲", "Bob"])
    assert bob.state["result"]["entropies"][0] == b"\xff" * 32
    assert sha256(b64decode(zoe.state["result"]["secret"])).digest() == b64decode(commitment)


@pytest.mark.parametrize(
    ("frame", "cause", "id"),
    [
        ("", "JSON", None),
        ('{"type": "list"} {}', "JSON", None),
        ('{"type": "chat", "text": "\\ud800"}', "JSON", None),
        ("[]", "JSON object", None),
        ('{"type": "lsit", "id": 1}', "must be one of", 1),
        ('{"type": "list", "folow": true, "id": 2}', "folow", 2),
        ('{"type": "resign", "match": 1.0, "id": 3}', "match", 3),
        ('{"type": "ready", "entropy": "AAAA", "id": 4}', "entropy", 4),
        ('{"type": "ready", "entropy": "?", "id": 5}', "base64", 5),
        (f'{{"type": "resign", "match": {2**64}, "id": 6}}', "malformed", 6),
        (f'{{"type": "list", "id": {2**64}}}', "malformed", None),
        (f'{{"type":"act","match":1,"turn":0,"id":7,"action":{"[" * 70}{"]" * 70}}}', "64", 7),
        ("[" * 9000, "64 levels", None),
        (msgpack.packb({"type": "list"}), "text", None),
    ],
    ids=lambda value: repr(value)[:40],
)
async def test_a_bad_message_is_named_and_the_connection_goes_on(zoe, frame, cause, id):
    await zoe.socket.send(frame)
    error = await zoe.receive()
    assert (error["code"], error.get("id")) == ("bad_message", id)
    assert cause in error["message"]
    await zoe.sync()


async def test_a_message_may_come_in_pieces_up_to_the_same_size(zoe):
    await zoe.socket.send(['{"type": "li', 'st"}'])
    await zoe.until("rooms")
    await zoe.socket.send('{"type": "list"}'.ljust(MAX_COMMAND_BYTES + 1))
    with pytest.raises(ConnectionClosed, match="1009"):
        await zoe.receive()


def test_a_view_with_keys_that_json_lacks_is_still_sent():
    view = {"board": {(0, 1): b"x", None: 1, 2: [{True: 3}]}}
    spelled = {"board": {"[0,1]": "eA==", "null": 1, "2": [{"true": 3}]}}
    assert json.loads(message_as_json(msgpack.packb(view))) == spelled

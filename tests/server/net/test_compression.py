import json

import pytest
from websockets.exceptions import ConnectionClosed

from gamenight_protocol.limits import JSON_SUBPROTOCOL, MAX_COMMAND_BYTES
from tests.support.wire import Wire


async def page(server, scheme):
    origin = scheme and f"{scheme}://{server.address}"
    return (await Wire.open(server.address, subprotocols=[JSON_SUBPROTOCOL], origin=origin)).socket


@pytest.mark.parametrize(
    ("scheme", "compressed"), [("http", True), ("https", False), (None, False)]
)
async def test_only_a_page_that_anyone_could_overhear_is_compressed(server, scheme, compressed):
    async with await page(server, scheme) as socket:
        await socket.send(json.dumps({"type": "hello", "name": "Ann"}))
        assert json.loads(await socket.recv())["name"] == "Ann"
        assert bool(socket.protocol.extensions) == compressed


async def test_a_command_is_limited_by_its_size_once_unpacked(server):
    socket = await page(server, "http")
    await socket.send(" " * (MAX_COMMAND_BYTES + 1))
    with pytest.raises(ConnectionClosed, match="1009"):
        await socket.recv()

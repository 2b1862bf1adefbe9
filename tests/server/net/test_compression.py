import json

import pytest
from websockets.exceptions import ConnectionClosed
from websockets.extensions.permessage_deflate import ClientPerMessageDeflateFactory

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


@pytest.mark.parametrize("client_max_window_bits", [None, True], ids=["Firefox", "Chromium"])
async def test_it_takes_up_either_offer_that_browsers_make(server, client_max_window_bits):
    offer = ClientPerMessageDeflateFactory(client_max_window_bits=client_max_window_bits)
    origin = f"http://{server.address}"
    wire = await Wire.open(
        server.address, subprotocols=[JSON_SUBPROTOCOL], origin=origin, extensions=[offer]
    )
    async with wire.socket as socket:
        assert socket.response.headers["Sec-WebSocket-Extensions"] == (
            "permessage-deflate; client_no_context_takeover; server_max_window_bits=13"
        )

import pytest

from gamenight_client.qr import qr_rows
from tests.support.screens import playing

LINK = "http://192.168.1.20:2121/"


@pytest.mark.parametrize(("size", "fits"), [((80, 24), True), ((80, 16), False)])
async def test_a_room_shows_its_link_and_a_whole_qr_code_or_none(start_server, size, fits):
    server = await start_server(page={"index.html": b""})
    server.server.publish(LINK, advertised=False)
    async with playing(server, size) as ann:
        await ann.until(lambda: "Connect 4" in ann.text)
        room = await ann.app.model.client.create("connect4")
        await ann.sees(link := f"{LINK}#{room.room}")
        if fits:
            await ann.until(
                lambda: any(all(row in ann.text for row in qr_rows(link, m)) for m in (1, 2, 4))
            )
        assert ("█▀" in ann.text) == fits

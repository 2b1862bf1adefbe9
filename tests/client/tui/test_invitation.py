import pytest

from gamenight_client.qr import qr_rows
from gamenight_protocol.messages import SshInvitation
from tests.support.screens import playing, projector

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


async def test_a_small_projector_has_room_for_both_the_ssh_line_and_the_qr_code(start_server):
    server = await start_server(page={"index.html": b""})
    server.server.publish(LINK, advertised=False)
    server.server.publish_ssh(SshInvitation("ssh -p 2121 192.168.1.20", "SHA256:key"))
    async with projector(server) as screen:
        await screen.sees("ssh -p 2121 192.168.1.20", *qr_rows(LINK, 1))

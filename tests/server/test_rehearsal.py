"""The rehearsal: a hub for load tests, beside the club's."""

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus

from gamenight_protocol.limits import REHEARSAL_KEY
from gamenight_server import rehearsal
from tests.support.hosting import ADMIN_KEY
from tests.support.wire import Wire


async def rehearse(server, name=None, **hello):
    wire = await Wire.open(f"{server.address}/?rehearsal")
    if name:
        await wire.do("hello", name=name, **hello)
    return wire


async def test_its_key_gives_orders_there_and_not_in_the_club(server, wire):
    ann, stranger = await wire("Ann"), await wire()
    other_ann = await rehearse(server, "Ann")
    await other_ann.do("admin", key=REHEARSAL_KEY, order="announce", subject="Hello")
    assert await stranger.ask("admin", key=REHEARSAL_KEY, order="status") != "ok"
    assert (await other_ann.sync()).last("announcement")
    assert not (await ann.sync()).last("announcement")


async def test_a_password_guards_it_too(start_server):
    server = await start_server(password="sesame")
    wire = await rehearse(server)
    assert await wire.ask("hello", name="Ann") == "bad_password"
    assert await wire.ask("admin", key=REHEARSAL_KEY, order="status") != "ok"
    await wire.do("admin", key="sesame", order="status")


async def test_a_lock_ends_it_and_keeps_it_shut(server, wire):
    guest, host = await rehearse(server, "Ann"), await wire()
    await host.do("admin", key=ADMIN_KEY, order="lock")
    with pytest.raises(ConnectionClosed):
        await guest.until("nothing")
    with pytest.raises(InvalidStatus, match="403"):
        await rehearse(server)


async def test_its_connections_count_towards_the_limit(start_server):
    server = await start_server(max_connections=1)
    guest = await rehearse(server, "Ann")
    with pytest.raises(InvalidStatus, match="503"):
        await Wire.open(server.address)
    await guest.socket.close()


async def test_what_a_killed_server_left_is_deleted_at_the_next_start(server):
    await server.stop()
    (folder := server.settings.data / rehearsal.FOLDER_NAME).mkdir()
    (folder / "journal").write_text("load-1")
    await server.start()
    assert not folder.exists()

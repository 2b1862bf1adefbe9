"""The rehearsal: a hub for load tests, beside the club's."""

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus

from gamenight_protocol.limits import REHEARSAL_KEY
from gamenight_server import rehearsal
from gamenight_server.core.world import limits
from gamenight_server.net.connection import Connection
from tests.support.hosting import ADMIN_KEY
from tests.support.wire import Wire, seat_and_start


async def rehearse(server, name=None, **hello):
    wire = await Wire.open(f"{server.address}/?rehearsal")
    if name:
        await wire.do("hello", name=name, **hello)
    return wire


async def test_its_key_gives_one_order_there_and_none_in_the_club(server, wire):
    ann, stranger = await wire("Ann"), await wire()
    other_ann = await rehearse(server, "Ann")
    order = {"key": REHEARSAL_KEY, "order": "everyone", "subject": "connect4"}
    await other_ann.do("admin", **order)
    assert await stranger.ask("admin", **order) == "bad_password"
    assert (await other_ann.sync()).last("room")
    assert not (await ann.sync()).last("room")
    for other in ("forget", "host", "players"):
        answer = await other_ann.ask("admin", key=REHEARSAL_KEY, order=other, subject="Ann")
        assert answer == "not_allowed"


async def test_the_hosts_log_has_none_of_its_guests_or_matches(server, wire, caplog):
    caplog.set_level("INFO", "gamenight")
    ann, bob = await rehearse(server, "Ann"), await rehearse(server, "Bob")
    await seat_and_start([ann, bob])
    await ann.do("resign", match=1)
    await wire("Cy")
    assert [line.split(",")[0] for line in caplog.messages] == [
        "A load test has begun",
        "Cy joined from 127.0.0.1.",
    ]


async def test_a_password_guards_it_too(start_server):
    server = await start_server(password="sesame")
    wire = await rehearse(server)
    assert await wire.ask("hello", name="Ann") == "bad_password"
    order = {"order": "everyone", "subject": "connect4"}
    assert await wire.ask("admin", key=REHEARSAL_KEY, **order) == "bad_password"
    await wire.do("hello", name="Ann", password="sesame")
    await wire.do("admin", key="sesame", **order)


@pytest.mark.parametrize("path", ["/", "/?rehearsal"])
async def test_wrong_passwords_given_there_still_count_when_it_is_over(
    start_server, monkeypatch, path
):
    strict = limits.Rate("wrong guesses", burst=2, per_second=0.001)
    monkeypatch.setattr(limits, "WRONG_GUESSES_PER_ADDRESS", strict)
    server = await start_server(password="sesame")
    for _ in range(strict.burst):
        guesser = await rehearse(server)
        assert await guesser.ask("hello", name="Eve", password="wrong") == "bad_password"
        await guesser.socket.close()
        await server.advance(rehearsal.SHORTEST_SECONDS)
        assert server.server.rehearsal is None
    rests = []
    monkeypatch.setattr(Connection, "rest", lambda _, seconds: rests.append(seconds))
    await (await Wire.open(server.address + path)).do("hello", name="Eve", password="sesame")
    assert rests == [limits.GUESSING_REST_SECONDS]


async def test_it_does_not_foretell_the_deals_of_a_seeded_club(start_server):
    server = await start_server(seed=7)
    commitments = set()
    for path in ("/?rehearsal", "/"):
        wire = await Wire.open(server.address + path)
        await wire.do("hello", name="Ann")
        await wire.do("create", game="simple21")
        commitments.add(wire.room["commitment"])
    assert len(commitments) == 2


async def test_it_ends_before_it_fills_the_disk(server, monkeypatch):
    guest = await rehearse(server, "Ann")
    monkeypatch.setattr(rehearsal, "RESERVED_BYTES", 2**80)
    await server.advance(1)
    with pytest.raises(ConnectionClosed):
        await guest.until("nothing")


async def test_a_ban_in_the_club_puts_that_address_out_of_it(server, wire):
    guest, _, host = await rehearse(server, "Eve"), await wire("Eve"), await wire()
    await host.do("admin", key=ADMIN_KEY, order="ban", subject="Eve")
    await server.advance(1)
    with pytest.raises(ConnectionClosed):
        await guest.until("nothing")
    with pytest.raises(InvalidStatus, match="403"):
        await rehearse(server)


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

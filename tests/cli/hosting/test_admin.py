import io
import json
from functools import partial

import pytest
from typer import BadParameter
from websockets.exceptions import InvalidStatus

from gamenight.hosting import admin_key
from gamenight_client import Announcement, Disconnected, GamenightError, Left, Refused, State
from gamenight_protocol.certificates import fingerprint_of
from gamenight_server.net.certificate import own_certificate
from tests.support.computers import printed_by
from tests.support.relay import relaying
from tests.support.wire import Wire


@pytest.fixture
async def server(start_server):
    return await start_server(admin_key="secret")


def certificate_of(server):
    return fingerprint_of(server.server.certificate)


@pytest.fixture
def admin(server, tmp_path):
    with admin_key.published(tmp_path, "secret", server.address, certificate_of(server)):
        yield partial(printed_by, "admin", "--data", tmp_path)


async def next_of(client, kind):
    return await anext(event async for event in client if isinstance(event, kind))


async def test_the_host_sees_an_unlisted_room_and_closes_it(admin, connect):
    ann = await connect("Ann")
    code = (await ann.create("connect4", unlisted=True)).room
    assert (await admin("rooms")).splitlines()[1].split() == [
        code,
        "connect4",
        "waiting",
        "1",
        "Ann",
    ]
    await admin("close", code.lower())
    assert (await next_of(ann, Left)).room == code
    assert await admin("rooms") == "No room is open.\n"


async def test_the_host_is_shown_who_went_where_and_who_is_banned(admin, connect):
    for name in ("Ann", "Bob", "Cy"):
        await connect(name)
    done, _, *tables = (await admin("everyone", "Connect", "4", "timer=30")).splitlines()
    assert done == "Seated 3 people at 2 tables of Connect 4."
    assert [row.split(maxsplit=1)[1] for row in tables] == ["Ann and Bob", "Cy and 1 bot"]
    await admin("ban", "Cy")
    assert (await admin("bans")).splitlines()[1].split() == ["Cy", "127.0.0.1"]


async def test_the_host_can_find_the_number_of_a_match_and_of_a_tournament(admin, connect):
    ann = await connect("Ann")
    await ann.create("connect4", bots=1)
    await ann.ready()
    match = (await next_of(ann, State)).match
    await ann.resign()
    row = (await admin("matches")).splitlines()[1]
    assert (row.split()[0], "Ann (loss)" in row) == (str(match), True)
    assert await admin("matches", str(match)) == "No match has ended.\n"
    await ann.create_tournament("connect4", "swiss")
    assert (await admin("tournaments")).splitlines()[1].split()[:2] == ["1", "connect4"]
    with pytest.raises(BadParameter, match="gamenight admin matches"):
        await admin("void")


async def test_what_cannot_be_undone_asks_first_at_a_terminal(admin, connect, monkeypatch):
    for name in ("Ann Lee", "Ann", "Lee Ann"):
        await connect(name)
    monkeypatch.setattr("sys.stdin", terminal := io.StringIO("n\ny\n"))
    terminal.isatty = lambda: True
    assert not (await admin("merge", "Ann Lee", "Ann")).strip()
    assert "Ann Lee's results and devices are now Ann's" in await admin("merge", "Ann Lee", "Ann")
    assert "forgotten" in await admin("forget", "Lee", "Ann", "--yes")


async def test_an_announcement_needs_no_quotes(admin, connect):
    ann = await connect("Ann")
    await admin("announce", "Pizza", "is", "here")
    assert (await next_of(ann, Announcement)).text == "Pizza is here"


async def test_a_muted_player_is_listed_as_such_and_silent_until_unmuted(admin, connect):
    ann = await connect("[bold]Ann Lee")
    await admin("mute", "[bold]ann", "lee")
    row = (await admin("players")).splitlines()[1].split()
    assert (row[:2], row[-1]) == (["[bold]Ann", "Lee"], "muted")
    with pytest.raises(Refused):
        await ann.chat("Hello?")
    await admin("unmute", ann.name)
    await ann.chat("Thank you.")


async def test_a_locked_server_admits_nobody_new_until_unlocked(admin, connect):
    await admin("lock")
    assert json.loads(await admin("status", "--json"))["status"]["locked"] is True
    with pytest.raises(Refused):
        await connect("Ann")
    await admin("unlock")
    assert (await connect("Ann")).name == "Ann"


async def test_a_kicked_player_is_disconnected_for_good(admin, connect):
    ann = await connect("Ann")
    assert await admin("kick", "Ann") == "Ann is removed.\n"
    with pytest.raises(Disconnected):
        await next_of(ann, State)


async def test_being_on_loopback_without_the_key_is_no_authority(server, tmp_path):
    with (
        admin_key.published(tmp_path, "a guess", server.address, certificate_of(server)),
        pytest.raises(Refused, match="key"),
    ):
        await printed_by("admin", "status", "--data", tmp_path)


async def test_a_server_that_never_ran_or_has_crashed_is_not_running(tmp_path, unused_tcp_port):
    with pytest.raises(GamenightError, match="No server is running"):
        await printed_by("admin", "status", "--data", tmp_path)
    with (
        admin_key.published(tmp_path, "left by a crash", f"127.0.0.1:{unused_tcp_port}", ""),
        pytest.raises(GamenightError, match="No server is running"),
    ):
        await printed_by("admin", "status", "--data", tmp_path)


async def test_whoever_takes_the_port_after_a_crash_is_not_given_the_key(server, tmp_path):
    async with relaying(server) as relay:
        relay.tls, ours = own_certificate(None), certificate_of(server)
        with (
            admin_key.published(tmp_path, "secret", relay.address, ours),
            pytest.raises(GamenightError, match="No server is running"),
        ):
            await printed_by("admin", "status", "--data", tmp_path)
    assert relay.heard == b""


@pytest.mark.parametrize(("words", "advice"), [(["kick"], "kick NAME"), (["lock", "x"], "nothing")])
async def test_an_order_with_the_wrong_words_shows_the_right_ones(words, advice):
    with pytest.raises(BadParameter, match=advice):
        await printed_by("admin", *words)


async def test_standings_count_a_match_between_people(server, connect):
    li, bob = await connect("李明"), await connect("Bob")
    await bob.join((await li.create("connect4")).room)
    await li.ready()
    await bob.ready()
    await next_of(bob, State)
    await bob.resign()
    assert (await printed_by("standings", server.address)).splitlines() == [
        "Connect 4  Wins  Draws  Losses",
        "李明          1      0       0",
        "Bob           0      0       1",
    ]
    rows = json.loads(await printed_by("standings", server.address, "--json"))["standings"]
    assert {"name": "李明", "game": "connect4", "wins": 1, "draws": 0, "losses": 0} in rows


async def test_only_the_host_gets_into_a_full_server(admin, server, connect):
    await server.restart(max_connections=1)
    await connect("Ann")
    with pytest.raises(InvalidStatus, match="503"):
        await Wire.open(server.address, additional_headers={"Authorization": "Bearer guess"})
    assert await admin("kick", "Ann") == "Ann is removed.\n"


async def test_the_host_is_told_why_the_server_takes_no_orders(admin, server):
    server.server._stop_serving("Cannot write the journal.")
    with pytest.raises(GamenightError, match="Cannot write the journal"):
        await admin("status")

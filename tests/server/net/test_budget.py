"""The budget on real sockets. The stopwatch ticks whenever it is read, so everything costs."""

import asyncio
from itertools import count

import pytest

from gamenight_client.bots.autoplay import should_get_ready
from gamenight_server.core.world.budgets import MAX_DEBT_SECONDS, MAX_INHERITED_SECONDS
from tests.support.http import fetch
from tests.support.wire import Wire

FLOOD_LENGTH = 40
NEWER_COMMANDS = [
    {"type": "show_scenes"},
    {"type": "get_scoreboard"},
    {"type": "get_record", "match": 1},
    {"type": "list_matches"},
    {"type": "get_tournament", "tournament": 1},
    {"type": "add_entrant", "tournament": 1},
]


@pytest.fixture
async def server(start_server):
    ticks = count()
    return await start_server(stopwatch=lambda: next(ticks) / 1000)


@pytest.fixture
async def ann(server, wire):
    """She hears the lobby's chat, and owes nothing. Nor does the address."""
    ann = await wire("Ann")
    await ann.do("list", follow=True)
    await server.advance(MAX_DEBT_SECONDS + 2)
    return ann


async def speakers_in_order(ann, *wires):
    """All speak in one turn of the server's loop, in the order given."""
    for wire in wires:
        wire.send_at_once([{"type": "chat", "text": "hi"}])
    return [(await ann.until("chat"))["name"] for _ in wires]


async def test_a_debt_outlasts_a_reconnection(ann, wire):
    hog = await wire("Hog")
    for _ in range(20):
        await hog.do("list")
    hog = await wire("Hog", token=hog.token)
    assert await speakers_in_order(ann, hog, ann) == ["Ann", "Hog"]


@pytest.mark.parametrize("command", NEWER_COMMANDS, ids=lambda command: command["type"])
async def test_a_flood_of_a_newer_command_is_passed_and_then_all_answered(ann, wire, command):
    hog = await wire("Hog")
    await hog.do("create_tournament", game="connect4", format="swiss")
    flood = [command | {"id": 100 + n} for n in range(FLOOD_LENGTH)]
    hog.send_at_once([*flood, {"type": "chat", "text": "done", "id": 99}])
    await ann.do("chat", text="hi")
    assert [each["name"] for each in ann.heard if each["type"] == "chat"] == ["Ann"]
    await hog.until("ok", id=99)
    assert sum(each.get("id", 0) >= 100 for each in hog.heard) == FLOOD_LENGTH
    await ann.until("chat", text="done")
    assert await speakers_in_order(ann, hog, ann) == ["Ann", "Hog"]


async def test_json_frames_are_paid_for_even_if_they_are_junk(ann, server):
    hog = await Wire.open(server.address, subprotocols=["gamenight.v1.json"])
    hog.send_at_once([{"type": "hello", "name": "Hog"}])
    await server.advance(MAX_DEBT_SECONDS + 2)
    hog.send_at_once([[[[]]] * 1000] * 5)
    assert ["bad_message" in await hog.socket.recv() for _ in range(6)] == [False] + [True] * 5
    assert await speakers_in_order(ann, hog, ann) == ["Ann", "Hog"]
    await hog.socket.close()


async def test_new_players_take_on_the_debt_of_their_address_and_old_ones_do_not(ann, server, wire):
    bob = await wire("Bob")
    await server.advance(MAX_DEBT_SECONDS + 2)
    for _ in range(20):
        assert (await fetch(server.port, "/metrics")).status == 200
    newcomer, bob = await wire("Newcomer"), await wire("Bob", token=bob.token)
    await server.advance(0.3)  # which pays for a hello, but not for those requests
    assert await speakers_in_order(ann, newcomer, bob) == ["Bob", "Newcomer"]


async def test_a_class_does_not_each_pay_off_the_whole_debt_of_their_address(ann, server, wire):
    for _ in range(20):
        assert (await fetch(server.port, "/metrics")).status == 200
    newcomer = await wire("Newcomer")
    await server.advance(0.3 + MAX_INHERITED_SECONDS)
    assert await speakers_in_order(ann, newcomer, ann) == ["Newcomer", "Ann"]


async def test_a_classroom_in_debt_gets_through_a_tournament_beside_a_flood(server, wire, connect):
    async def flood(hog):
        while True:
            await hog.do("get_scoreboard")

    async def do_what_is_due(pupil):
        if pupil.my_turn:
            await pupil.act(pupil.state.legal[0])
        elif should_get_ready(pupil):
            await pupil.ready()

    flooding = asyncio.create_task(flood(await wire("Hog")))
    pupils = await asyncio.gather(*(connect(f"Pupil {n}") for n in range(30)))
    teacher = await wire("Teacher")
    await teacher.do("create_tournament", game="connect4", format="swiss", rounds=2, best_of=1)
    await asyncio.gather(*(pupil.enter_tournament(1) for pupil in pupils))
    await teacher.do("start_tournament", tournament=1)
    while (tournament := teacher.last("tournament"))["phase"] != "finished":
        await asyncio.gather(*map(do_what_is_due, pupils))
        await server.advance(0.2)
        await teacher.do("get_tournament", tournament=1)
    assert flooding.cancel()
    pairings = [pairing for round in tournament["rounds"] for pairing in round]
    assert [(sum(each["wins"]), each["forfeited"]) for each in pairings] == [(1, [])] * 30
    assert not server.hub.world.counters.errors

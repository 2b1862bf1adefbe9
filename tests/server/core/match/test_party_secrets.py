"""What the server around a party game must not show: a muted guest's text, or a private turn."""

import pytest

from gamenight_protocol.codec import encode
from gamenight_protocol.messages import Error, State
from gamenight_server.core.world.game import Game
from gamenight_server.core.world.limits import HOLDING_UP_SECONDS
from gamenight_server.games import Deadline
from tests.server.core.match.test_party_api import ECHO, Echo, pass_time
from tests.support import party_play as play
from tests.support.guests import GuestPeer, Guests
from tests.support.wire import seat_and_start

NAMES = ("Ann", "Bob", "Cy")


def playing(rules, **settings):
    guests = Guests(*NAMES, games=[Game(rules, packs=ECHO.packs)], bot_pace=1)
    assert guests["Ann"].ask("create", game="echo", **settings) == "ok"
    for name in NAMES[1:]:
        assert guests[name].ask("go", room=guests["Ann"].main.room) == "ok"
    guests.begin(*NAMES)
    return guests


def all_heard(*guests):
    return b"".join(encode(message) for guest in guests for message in guest.heard)


@pytest.mark.parametrize(("leaves", "order"), [(True, "mute"), (True, "kick"), (False, "kick")])
def test_an_answer_is_not_unveiled_once_its_author_is_muted_or_kicked(leaves, order):
    guests = play.seated("quips", 4)
    *others, heckler = guests
    screen = guests.big_screen()
    heckler.move({"answer": "something rude"})
    if leaves:
        assert heckler.ask("leave") == "ok"
    guests.order(order, "Guest 3")
    for guest in others:
        guest.move({"answer": "something kind"})
    for _ in range(20):
        guests.wait(1)
    assert b"something kind" in all_heard(screen)
    assert b"something rude" not in all_heard(screen, *others)
    guests.server.crash()
    assert guests.come_back("Guest 0").last(State).result is None


def test_a_struck_answer_leaves_the_news_that_the_server_wrote():
    guests = playing(Echo())
    guests["Bob"].move({"text": "rude"})
    pass_time(guests, 20.1)
    before = guests["Cy"].last(State).scene["news"]
    assert b"rude" in encode(before)
    guests.order("mute", "Bob")
    after = guests["Cy"].last(State).scene["news"]
    assert after[0]["number"] > before[-1]["number"]
    assert b"rude" not in all_heard(guests.come_back("Cy"))


class Untimed(Echo):
    def deadline(self, state):
        return None


class Slow(Echo):
    def deadline(self, state):
        return Deadline(state.phase, 600) if state.phase < 2 else None


@pytest.mark.parametrize("rules", [Untimed(), Slow()])
@pytest.mark.parametrize("owner_has_moved", [False, True])
def test_the_offer_to_remove_a_rival_does_not_tell_who_is_to_act(rules, owner_has_moved):
    guests = playing(rules, turn_seconds=0)
    ann = guests["Ann"]
    for name in ("Ann", "Bob") if owner_has_moved else ("Bob",):
        guests[name].move({"text": "done"})
    pass_time(guests, HOLDING_UP_SECONDS + 2)
    may_remove = owner_has_moved and isinstance(rules, Untimed)
    assert [bool(ann.offer("remove", name)) for name in ("Bob", "Cy")] == [may_remove] * 2
    if not may_remove:
        assert ann.ask("remove", name="Cy") == "not_allowed"
        assert "Cy is playing in this match" in ann.last(Error).message


def test_people_who_share_a_practice_room_cannot_tell_when_the_last_has_moved():
    guests = playing(Echo(), practice=True)
    for guest in guests:
        guest.move({"text": "done"})
    pass_time(guests, 19)
    assert guests["Ann"].last(State).result is None
    pass_time(guests, 1.1)
    assert guests["Ann"].banner.clock.seconds_left == 5


def test_a_restart_does_not_tell_that_everyone_has_picked():
    guests = play.seated("werewolf", 5, bot_pace=0.1)
    guests.wait(1)
    for guest in guests:
        guest.move(guest.last(State).legal[0])
    guests.server.crash()
    banner = guests.come_back("Guest 0").banner
    assert (banner.title, banner.clock.seconds_left) == ("Night falls", 25)


@pytest.mark.parametrize("game", ["quiz", "quips", "clues", "werewolf"])
def test_a_latecomer_sees_what_a_spectator_does_and_is_in_at_the_next_match(game):
    guests = play.seated(game, 5)
    late = guests.lines["Late"] = GuestPeer(guests.server, "Late")
    assert late.ask("go", room=guests.organiser.main.room) == "ok"
    assert late.last(State).seat is None
    assert late.last(State).scene["table"] == guests.big_screen().last(State).scene["table"]
    while not late.last(State).result:
        guests.wait(10)
    guests.begin(*guests.lines)
    assert (late.last(State).match, late.last(State).seat) == (2, 5)


@pytest.mark.parametrize("game", ["quiz", "quips", "werewolf"])
async def test_over_sockets_a_secret_move_sends_a_rival_nothing(game, start_server, wire):
    server = await start_server(bot_pace=1)
    wires = [await wire(f"Guest {n}", to=server, screens={"receipts": True}) for n in range(5)]
    await seat_and_start(wires, game)
    while not wires[0].state["legal"]:
        await server.advance(1)
        for each in wires:  # Otherwise they would be shown as away.
            await each.sync()
    by_role = sorted(wires, key=lambda each: each.state["view"].get("role") != "villager")
    rival, *movers = [await each.sync() for each in by_role]
    rival.heard.clear()
    for mover in movers:
        assert await mover.move(mover.state["legal"][0]) == "ok"
    await server.advance(1)
    assert (await rival.sync()).heard == []
    await rival.ask("get_record", match=1)
    assert [message.get("code") for message in rival.heard] == ["no_such_match"]

"""Changing the game, the queue and pauses, in the line client."""

import pytest

from gamenight_client import Refused
from tests.support.hosting import ADMIN_KEY


async def test_the_owner_changes_the_game_and_then_one_setting(terminal, connect):
    ann, bob = terminal(name="Ann"), await connect("Bob")
    await ann.answers("Type a game", "create simple21 timer=30")
    await bob.join((await ann.sees(r"join (\w{4})\n"))[1])
    await ann.answers("Bob sits down", "change 2048 size=5")
    await ann.answers(r"now 2048 \(size 5\), 30 seconds a turn", "change spawn=hard")
    await ann.answers(r"now 2048 \(size 5, spawn hard\)", "change blackjack")
    await ann.sees("(?s)now Blackjack.*Do you accept")


async def test_a_guest_stays_through_a_change_and_takes_turns_with_the_others(terminal, connect):
    bob, cleo = await connect("Bob"), await connect("Cleo")
    await cleo.join(code := (await bob.create("simple21")).room)
    ann = terminal(name="Ann", room=code)
    await ann.answers("Press Enter", "change 2048")
    await ann.sees("Only the room's owner, Bob")
    await bob.change_game("connect4")
    await ann.sees("(?s)now Connect 4.*You are first in the queue")
    await cleo.list_rooms()
    await bob.ready()
    await cleo.ready()
    await cleo.resign()
    await ann.sees("(?s)wins.*Bob joins the queue.*You have a seat.*Press Enter when you are ready")
    assert "back in the lobby" not in ann.text


async def test_a_person_queues_for_a_full_room_and_a_script_is_told_that_it_is(terminal, connect):
    code = (await (await connect("Bob")).create("2048", seats=1)).room
    await terminal(name="Ann", room=code).sees("You are first in the queue")
    with pytest.raises(Refused, match="seats in that room are taken"):
        await terminal("", name="Script", room=code).task
    await terminal(f"queue {code}\n", name="Cleo").sees("behind 1 other")


async def test_a_pause_is_typed_in_place_of_a_move_and_told(terminal, connect, wire):
    ann = terminal(name="Ann", game="simple21", seats=2)
    await ann.answers("Waiting for 1 more player", "p")
    await ann.sees("Waiting for 1 more player. Type say")
    bob = await connect("Bob")
    await bob.quick_match("simple21")
    await bob.ready()
    await ann.answers("Your turn, for 60", "pause")
    await ann.sees("Ann has paused the timers and house bots, for up to 5 minutes")
    await ann.answers("Your turn, but play is paused", "resume")
    await ann.sees("The pause is over")
    await (await wire()).do("admin", key=ADMIN_KEY, order="pause")
    await ann.sees(r"\[host\] Play is paused")
    await terminal(name="Late").sees("The host has paused all games")

"""Changing the game, the queue and pauses, on the full screen."""

from gamenight_client.tui.room_watcher import RoomWatcher
from tests.support.hosting import ADMIN_KEY
from tests.support.screens import Clock, at, playing, spectator


async def test_the_owner_changes_the_game_and_all_see_who_waits(server, connect):
    bob, cleo = await connect("Bob"), await connect("Cleo")
    async with playing(server) as ann:
        await ann.press("n")
        await ann.sees("A new room")
        await ann.press("enter")
        await ann.sees("G game", "Z pause")
        for guest in (bob, cleo):
            await guest.join(ann.app.model.room.room)
        await ann.press("g")
        await ann.sees("Change to Simple 21")
        await ann.press("right", "right")
        await ann.sees("Change to Connect 4")
        await ann.press("down", "right", "enter")
        await ann.sees("Connect 4 · first black", "Queue: Cleo", "The game is now")
        await ann.press("enter")
        await bob.list_rooms()
        await bob.ready()
        await ann.until(lambda: bob.state)
        await bob.resign()
        await ann.sees("You are first in the queue", "Queue: Ann", "G game")
        ann.app.clear_notifications()  # They would lie over the form for some seconds.
        await ann.press("g")
        await ann.sees("Black", "Esc cancel")


async def test_rules_on_offer_are_withdrawn_when_the_game_changes(server, connect):
    bob = await connect("Bob")
    async with playing(server, room=(await bob.create("blackjack")).room) as ann:
        await ann.sees("Enter accept the rules")
        await ann.press("enter")
        await ann.sees("Do you accept")
        await bob.change_game("2048")
        await ann.sees("The game is now 2048", "Enter I'm ready")
        assert "Do you accept" not in ann.text


async def test_a_latecomer_queues_from_the_lobby_and_is_asked_to_play_next(server, connect):
    bob, cleo = await connect("Bob"), await connect("Cleo")
    await cleo.join((await bob.create("connect4")).room)
    await bob.ready()
    await cleo.ready()
    async with playing(server) as ann:
        await ann.sees("playing")
        await ann.press("up")
        await ann.sees("Enter queue")
        await ann.press("enter")
        await ann.sees("You are first in the queue", "Queue: Ann")
        await bob.resign()
        await ann.sees("You have a seat", "Queue: Bob")


async def test_z_pauses_and_resumes_and_a_spectator_sees_it(server, connect):
    bob = await connect("Bob")
    code = (await bob.create("connect4")).room
    projector = RoomWatcher(spectator(server), code, Clock())
    async with playing(server, room=code) as ann, at(projector) as audience:
        await bob.ready()
        await ann.sees("Enter I'm ready")
        await ann.press("enter")
        await ann.sees("60 s")
        await ann.press("z")
        await ann.sees("Paused by Ann", "5:00", "ends by itself", "Z resume")
        await audience.sees("Paused by Ann")
        ann.app.clock.now += 28
        await ann.sees("4:32")
        await ann.press("z")
        await ann.sees("60 s", "The pause is over")
        assert "Z pause" not in ann.text


async def test_the_hosts_pause_shows_in_the_lobby_also_to_whoever_comes_later(server, wire):
    host = await wire()
    await host.do("admin", key=ADMIN_KEY, order="pause")
    async with playing(server) as ann:
        await ann.sees("The host has paused all games.", "Pick a game")
        await host.do("admin", key=ADMIN_KEY, order="resume")
        await ann.until(lambda: "paused" not in ann.lines[0])
        await host.do("admin", key=ADMIN_KEY, order="announce", subject="Pizza")
        await ann.sees("From the host", "Pizza")


async def test_a_quick_match_says_that_it_waits_for_company(server, connect):
    await connect("Bob")
    async with playing(server, game="2048") as ann:
        await ann.sees("Others may still join.", "others can land at this table")
        await server.advance(5)
        await ann.sees("Your turn")

"""A clock that can cost the guest something is told when it starts, and before it ends."""

import pytest

from gamenight_client.plain.screen import Screen
from gamenight_protocol.commands import Ping


@pytest.fixture
def bells(monkeypatch):
    rung = []
    monkeypatch.setattr(Screen, "ring", lambda screen: rung.append(screen))
    return rung


async def let_pass(server, guest, seconds):
    """The client reads its clock again whenever there is news, such as a line of chat."""
    await server.advance(seconds)
    guest.type("say tick")


async def test_a_turn_rings_and_is_warned_of(terminal, connect, server, bells):
    ann, bob = terminal(name="Ann", game="connect4"), await connect("Bob")
    await ann.sees("Waiting for 1 more player")
    await bob.quick_match("connect4")
    await bob.ready()
    await ann.sees("for 60 seconds. Move in time, or you are withdrawn from the match.")
    assert len(bells) == 1
    await let_pass(server, ann, 49.94)
    await ann.sees("Move in time, or you are withdrawn from the match. 10 seconds left.")
    assert len(bells) == 2
    assert "Waiting for Ann" not in ann.text


async def test_the_countdown_for_getting_ready_is_told_twice(terminal, connect, server):
    bob = await connect("Bob")
    ann = terminal(name="Ann", room=(await bob.create("connect4")).room)
    await ann.sees("Press Enter")
    await bob.ready()
    await let_pass(server, ann, 1)
    await ann.sees("Get ready in time, or you lose your seat. 59 seconds left.")
    await let_pass(server, ann, 48.88)
    await ann.sees("Get ready in time, or you lose your seat. 10 seconds left.")
    assert ann.text.count("Get ready in time") == 2


async def test_a_call_to_a_pairing_names_the_word_that_leads_there(terminal, connect, server):
    bob = await connect("Bob")
    await bob.enter_tournament((await bob.create_tournament("connect4")).tournament)
    ann = terminal(name="Ann")
    await ann.answers("Type a game", "t enter")
    await ann.answers("You will be seated", "alone 2048")
    await ann.sees("Your turn")
    await bob.start_tournament(1)
    await ann.sees("(?s)You are to play Bob.*you forfeit that pairing. 300 seconds left. Type go")
    await let_pass(server, ann, 289.94)
    await ann.answers("you forfeit that pairing. 10 seconds left. Type go to go to the table", "go")
    await ann.answers("You give up this match", "yes")
    await ann.sees("You are back in the lobby")
    await server.advance(1)
    await ann.sees("You play Bob in room")


async def test_the_wait_for_a_rival_who_is_away_is_told_and_can_be_extended(terminal, connect):
    bob = await connect("Bob")
    ann = terminal(name="Ann", room=(await bob.create("connect4")).room)
    await bob.ready()
    await ann.answers("Press Enter", "")
    await ann.sees("Waiting for Bob")
    await bob.send(Ping(hidden=True))
    await ann.answers("Bob must be back in time.* seconds left. Type wait to give more", "wait")
    await ann.sees("Ann gives Bob more time.")


async def test_a_dropped_connection_tells_the_time_that_is_really_left(terminal, connect, server):
    ann, bob = terminal(name="Ann", game="connect4"), await connect("Bob")
    await ann.sees("Waiting for 1 more player")
    await bob.quick_match("connect4")
    await bob.ready()
    await ann.sees("for 60 seconds")
    await server.stop()
    await ann.sees("You have 360 seconds left.")

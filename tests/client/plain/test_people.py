"""Someone types while watching, and others play meanwhile."""

import pytest

from gamenight_client import Disconnected, Refused
from tests.support.hosting import ADMIN_KEY


@pytest.fixture
async def match(terminal, connect, tmp_path):
    """Ann at a terminal and Bob by the API, in a Connect 4 match where Ann is to move."""
    ann = terminal(name="Ann", game="connect4", home=tmp_path)
    await ann.sees("Waiting for 1 more player")
    bob = await connect("Bob")
    await bob.quick_match("connect4")
    await bob.ready()
    await ann.sees("Your turn, for 60 seconds. Move in time, or you are withdrawn.* Which column")
    return ann, bob


async def test_chat_is_shown_at_a_prompt_and_stays_text(match):
    ann, bob = match
    await bob.chat("[bold]hi[/ \x1b[2J")
    await ann.sees(r"\[chat\] Bob: \[bold\]hi\[/ \[2J")
    assert "\x1b" not in ann.text


async def test_a_move_out_of_turn_is_refused_and_not_kept_for_later(match):
    ann, bob = match
    ann.type("4")
    await ann.answers("Waiting for Bob", "5")
    await ann.sees("It is not your turn")
    await bob.act({"column": 0})
    await ann.sees(r"(?s)Bob \(black\) drops a chip in column 1, row 6.*40 of 42 turns.*Your turn")


async def test_leaving_a_match_is_confirmed_first(match):
    ann, bob = match
    ann.type("quit")
    await ann.answers("You give up this match", "no")
    await ann.answers("Your turn", "quit")
    assert bob.state.result is None
    await ann.answers("You give up this match", "yes")
    await ann.finished()
    await bob.list_rooms()
    assert bob.state.result.outcomes == ["loss", "win"]


async def test_running_out_of_time_is_told(match, server):
    ann, _ = match
    await server.advance(61)
    await ann.sees(r"(?s)Bob \(black\) wins, because Ann ran out of time.*Play again")


async def test_the_match_goes_on_after_the_server_restarts(match, server):
    ann, _ = match
    await server.restart()
    await ann.sees("Reconnecting")
    await ann.answers("Reconnected", "4")
    await ann.sees(r"Ann \(red\) drops a chip in column 4")


async def test_the_same_command_returns_to_the_same_seat(match, terminal, tmp_path):
    ann, _ = match
    await ann.close()
    again = terminal(name="ann", game="connect4", home=tmp_path)
    await again.sees(r"(?s)Welcome back.*Connect 4, with Ann and Bob.*Your turn")


async def test_whoever_was_away_is_shown_the_result_and_asked(match, terminal, tmp_path):
    ann, bob = match
    await ann.close()
    await bob.resign()
    again = terminal(name="Ann", game="connect4", home=tmp_path)
    await again.sees(r"(?s)You win! Because Bob resigned.*Play again")


async def test_coming_back_ready_does_not_also_accept_the_rematch(terminal, connect, tmp_path):
    flags = {"name": "Ann", "game": "connect4", "home": tmp_path}
    first = terminal(**flags)
    await first.sees("Waiting for 1 more player")
    await first.close()
    ann = terminal(**flags)
    await ann.sees("Welcome back")
    bob = await connect("Bob")
    await bob.quick_match("connect4")
    await bob.ready()
    await bob.resign()
    await ann.sees("Play again")


async def test_a_second_terminal_is_a_second_player(terminal, tmp_path):
    first, second = terminal(home=tmp_path), terminal(home=tmp_path)
    await first.answers("your name", "")
    await first.sees("Games")
    await second.answers("your name", "")
    await second.answers("so you are .* 2", "who")
    await second.sees("Here: .* and ")
    assert not first.task.done()


async def test_a_spectator_follows_the_match_and_can_take_no_turn(match, terminal):
    ann, bob = match
    cy = terminal(name="Cy")
    await cy.answers(f"{bob.room.room}: Connect 4. Playing, full", f"watch {bob.room.room}")
    await cy.sees("(?s)Ann to play.*You are watching. Type join")
    ann.type("7")
    await cy.sees("(?s)drops a chip in column 7.*Bob to play")
    assert "Your turn" not in cy.text


async def test_the_countdown_is_shown_and_then_the_slow_one_watches(terminal, connect, server):
    bob = await connect("Bob")
    room = await bob.create("simple21", bots=1)
    ann = terminal(name="Ann", room=room.room.lower())
    await ann.sees("Press Enter when you are ready")
    await bob.ready()
    await ann.sees("Get ready in time, or you lose your seat. 60 seconds left")
    await server.advance(61)
    await ann.sees("You are watching")


async def test_a_player_who_is_removed_is_told_and_is_back_in_the_lobby(terminal, connect):
    bob = await connect("Bob")
    room = await bob.create("simple21")
    ann = terminal(name="Ann")
    await ann.answers("a room's code", room.room)
    await ann.sees("Press Enter")
    await bob.remove("Ann")
    await ann.sees(f"(?s)You were removed from room {room.room}.*Games:")


async def test_being_kicked_is_told_once_and_no_menu_follows(match, wire):
    ann, _ = match
    before = ann.text
    await (await wire()).do("admin", key=ADMIN_KEY, order="kick", subject="Ann")
    with pytest.raises(Disconnected, match="The host has removed you"):
        await ann.task
    assert ann.text.strip() == before.strip()


async def test_being_replaced_ends_the_client_with_the_reason(terminal, connect):
    clients = []
    ann = terminal(name="Ann", on_client=[clients.append])
    await ann.sees("a room's code")
    await connect("Ann", token=clients[0].welcome.token)
    with pytest.raises(Disconnected):
        await ann.task


async def test_a_person_is_asked_for_the_password_and_a_script_is_not(terminal, start_server):
    locked = await start_server(password="open sesame")
    ann = terminal(to=locked, name="Ann")
    await ann.answers("(?s)has a password.*What is the password", "guess")
    await ann.answers("(?s)wrong.*What is the password", "open sesame")
    await ann.sees("Games:")
    with pytest.raises(Refused, match="--password"):
        await terminal("open sesame\n", to=locked, name="Bob").task


async def test_nonsense_is_not_taken_for_a_no(match):
    ann, _ = match
    ann.type("resign")
    await ann.answers("You give up this match", "yse")
    await ann.answers("(?s)Type yes or no.*You give up this match", "yes")
    await ann.sees("Ann resigned")

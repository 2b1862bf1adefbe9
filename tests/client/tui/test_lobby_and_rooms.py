"""Finding company, and what happens around a match."""

import pytest

from gamenight_client import Refused
from tests.support.hosting import ADMIN_KEY
from tests.support.screens import playing

MARKUP = "[/ [bold]$x [@click=a]"


async def test_the_lobby_shows_rooms_people_and_standings_as_they_change(server, connect):
    bob, cleo = await connect("Bob"), await connect("Cleo")
    async with playing(server) as ann:
        await ann.sees("None yet", "Bob, Cleo, Ann")
        room = await bob.create("connect4")
        await cleo.join(room.room)
        await bob.ready()
        await cleo.ready()
        await cleo.resign()
        await cleo.leave()
        await server.advance(2)
        await ann.sees(room.room, "1 free")
        await ann.press("up", "w")
        await ann.sees("You are watching", "J take a seat")
        await ann.press("j")
        await ann.sees("Enter I'm ready")
        await ann.press("l")
        await ann.sees("Tonight", " 1 Bob", " 2 Cleo")
        await ann.press("s")
        await ann.sees("W  D  L", "1  0  0", "0  0  1", "Esc close")


async def test_a_crowd_too_large_for_its_panel_can_be_listed(server, connect):
    for number in range(12):
        await connect(f"Guest{number}")
    async with playing(server) as ann:
        await ann.click("H shows everyone")
        await ann.sees("Here: 13", "Guest11")


async def test_the_chat_keeps_its_newest_words_in_view_and_can_be_scrolled_back(server, connect):
    bob = await connect("Bob")
    async with playing(server) as ann:
        await ann.sees("Bob")
        for number in range(3):
            await bob.chat(f"first{number} {'word ' * 30}last{number}")
            await ann.sees(f"last{number}")
        assert "first0" not in ann.text
        await ann.press(*["pageup"] * 6)
        await ann.sees("first0")


async def test_a_room_is_made_with_options_and_bots_and_a_bad_value_can_be_put_right(server):
    async with playing(server) as ann:
        await ann.press("down", "down", "down", "n")
        await ann.sees("A new room for 2048")
        await ann.press("right", "down", "down", "0", "down", "down", "right", "enter")
        await ann.sees("Move limit must be")
        await ann.press("up", "up", "9", "enter")
        await ann.sees("size 5, move limit 9", "Manny", "Ready to play?")
        await ann.sees(f"--room {ann.app.model.room.room}")
        await ann.press("b")
        await ann.sees("Moe")
        await ann.press("x", "1")
        await ann.until(lambda: len(ann.app.model.room.seats) == 2)
        assert [seat.name for seat in ann.app.model.room.seats] == ["Ann", "Moe"]


async def test_a_code_leads_to_its_room_and_a_wrong_one_says_so(server, connect):
    bob = await connect("Bob")
    room = await bob.create("simple21", unlisted=True)
    async with playing(server) as ann:
        await ann.press("j")
        await ann.type("0000")
        await ann.sees("no room")
        await ann.press("j")
        await ann.type(room.room.lower())
        await ann.sees(f"room {room.room}", "not ready")
        await bob.remove("Ann")
        await ann.sees("You were removed", "Pick a game")


async def test_names_chat_and_refusals_are_shown_as_the_text_they_are(server, connect):
    bob = await connect(MARKUP)
    async with playing(server, name="[/]") as ann:
        await ann.sees(MARKUP)
        await bob.chat("\x1b[2J[red]hi[/")
        await ann.sees(f"{MARKUP}: [2J[red]hi[/")
        await ann.press("j")
        await ann.type("[/b]")
        await ann.sees("no room")
        await ann.press("enter")
        await ann.sees("Room code")
        await bob.quick_match("simple21")
        await ann.sees("X remove")
        await ann.press("x")
        await ann.sees(f"Remove {MARKUP}?")
        await ann.press("escape")
        await bob.ready()
        await server.advance(5)
        await ann.move("p")
        await ann.sees(f"Waiting for {MARKUP}")
        await bob.resign()
        await ann.sees("Wins after 1 match")
        assert "\x1b" not in ann.text


async def test_the_hosts_announcement_is_marked_and_shown_as_text(server, wire):
    async with playing(server) as ann:
        await ann.sees("Pick a game")
        await (await wire()).do("admin", key=ADMIN_KEY, order="announce", subject="[/ [b]pizza")
        await ann.sees("From the host", "HOST [/ [b]pizza")


async def test_refused_chat_is_handed_back(server, wire):
    async with playing(server) as ann:
        await ann.sees("Pick a game")
        await (await wire()).do("admin", key=ADMIN_KEY, order="mute", subject="Ann")
        await ann.sees("muted")
        ann.app.clear_notifications()
        await ann.until(lambda: not ann.app.screen.query("Toast"))
        await ann.type("ca long story")
        await ann.until(lambda: ann.app.screen.query("Toast"))
        await ann.sees("a long story")
        await ann.type(" indeed")
        await ann.sees("a long story indeed")


async def test_a_doubled_q_closes_the_rules_and_does_not_quit(server):
    async with playing(server) as ann:
        await ann.press("question_mark")
        await ann.sees("Esc close")
        ann.hammer("q", "q")
        await ann.press("enter")
        await ann.sees("Room code")
        assert ann.app.return_code is None


async def test_a_narrow_window_shows_the_table_and_the_chat_on_demand(server):
    async with playing(server, (46, 18), game="simple21", bots=1) as ann:
        await ann.sees("Your turn", "face up")
        assert "Seats" not in ann.text
        await ann.type("chello")
        await ann.sees("Ann: hello")
        await ann.press("escape")
        await ann.sees("face up")


async def test_giving_up_without_a_connection_says_that_the_server_was_not_told(server):
    async with playing(server, game="connect4", bots=1, level="easy") as ann:
        await ann.sees("Your turn")
        await server.stop()
        await ann.sees("Reconnecting to")
        ann.hammer("q", "y")
        await ann.until(lambda: ann.app.return_code == 0)
    await server.start()
    assert "could not be told" in ann.app.return_value


async def test_a_lost_connection_is_a_banner_and_the_match_goes_on(server):
    async with playing(server, game="connect4", bots=1, level="easy") as ann:
        await ann.sees("Your turn")
        await server.stop()
        await ann.sees("Reconnecting to", "Your seat is kept")
        await ann.press("4")
        await server.start()
        await ann.sees("40 of 42", "gamenight  Connect 4")


async def test_a_server_that_has_forgotten_you_leads_back_to_the_lobby(server, tmp_path):
    async with playing(server, game="connect4") as ann:
        await ann.sees("Room code")
        await server.restart(data=tmp_path / "another")
        await ann.sees("Pick a game", "no longer knew you")


async def test_the_password_is_asked_for_until_it_is_right(start_server):
    server = await start_server(password="owl")
    async with playing(server) as ann:
        await ann.sees("password?")
        await ann.type("cat")
        await ann.sees("That password is wrong")
        await ann.type("owl")
        await ann.sees("Pick a game")


async def test_a_plan_that_cannot_be_carried_out_ends_with_its_reason(server):
    async with playing(server, game="chess") as ann:
        with pytest.raises(Refused, match="no game 'chess'"):
            raise ann.app.failure


@pytest.mark.parametrize(("keys", "gives_up"), [(["q", "y"], True), (["ctrl+c"], False)])
async def test_quitting_gives_up_the_match_but_ctrl_c_keeps_the_seat(
    server, connect, keys, gives_up
):
    bob = await connect("Bob")
    await bob.quick_match("connect4")
    await bob.ready()
    async with playing(server, game="connect4") as ann:
        await ann.sees("Waiting for Bob")
        ann.hammer(*keys)
        await ann.until(lambda: ann.app.return_code == 0)
    await bob.list_rooms()
    assert bool(bob.state.result) == gives_up
    assert ("seat is kept" in ann.app.return_value) != gives_up


async def test_being_kicked_is_told_once(server, wire, monkeypatch):
    async with playing(server, game="connect4") as ann:
        await ann.until(lambda: ann.app.model.room)
        monkeypatch.setattr(ann.app, "tell", (told := []).append)
        await (await wire()).do("admin", key=ADMIN_KEY, order="kick", subject="Ann")
        await ann.until(lambda: ann.app.failure)
    assert (told, str(ann.app.failure)) == ([], "The host has removed you.")

"""Calls, clocks, notices and chat reach the guest on any page, and a key does what it says."""

from msgspec.structs import replace

from gamenight_client.tui.pages.room import RoomPage
from gamenight_protocol.commands import EnterTournament, Say
from gamenight_protocol.screens import Confirmation, Offer
from gamenight_server.core.screens import viewers
from tests.support.screens import playing


async def rival(connect):
    bob = await connect("Bob")
    await bob.quick_match("connect4")
    await bob.ready()


async def duel(server, connect, ann, game="connect4", **terms):
    """Bob starts a knock-out against Ann."""
    bob = await connect("Bob")
    id = (await bob.create_tournament(game, "knockout", **terms)).tournament
    for each in (bob, ann.app.model.client):
        await each.send(EnterTournament(id))
    await bob.start_tournament(id)
    await server.advance(1)
    return bob


async def test_a_call_to_a_pairing_rings_and_shows_over_a_dialog_with_a_way_there(server, connect):
    async with playing(server, game="2048", solo=True) as ann:
        await ann.sees("Your turn")
        rings = []
        ann.app.bell = lambda: rings.append(True)
        await duel(server, connect, ann)
        call = ("You are to play Bob", "or you forfeit", "Ctrl-G go to the table")
        await ann.sees(*call)
        assert rings
        await ann.press("question_mark")
        ann.app.clock.now += 250
        await ann.sees("the rules", *call, "49 s")
        await ann.press("ctrl+g")
        await ann.sees("You give up this match.", *call)
        await ann.press("y")
        await ann.until(lambda: not ann.app.model.playing)
        await server.advance(1)
        await ann.sees("The final", "Ready to play?")
        assert "Ctrl-G" not in ann.text


async def test_between_the_matches_of_a_best_of_three_the_clock_says_what_it_does(server, connect):
    async with playing(server) as ann:
        await ann.sees("Pick a game")
        bob = await duel(server, connect, ann, best_of=3)
        await ann.sees("The final", "Ready to play?")
        await ann.press("enter")
        await bob.ready()
        await ann.until(lambda: bob.state)
        await bob.resign()
        await ann.sees("Match 2 of 3 is next", "lead 1-0", "forfeit the", "Enter play match 2")
        await ann.press("t")
        await ann.sees("Esc close", "forfeit the")
        assert "Match 2 of 3 is next" in ann.lines[0]


async def test_the_clock_runs_on_while_reconnecting_and_the_seat_is_kept_only_so_long(
    server, connect
):
    async with playing(server, game="connect4") as ann:
        await rival(connect)
        await ann.sees("Your turn", "or you are withdrawn", "60 s")
        await server.stop()
        await ann.sees("Your seat is kept")
        ann.app.clock.now += 45
        await ann.sees("5:15", "Your seat is kept")
        ann.app.clock.now += 315
        await ann.sees(" 0 s", "Reconnecting")
        assert "seat is kept" not in ann.text
    await server.start()


async def test_a_ticking_clock_does_not_draw_the_room_again(server, connect, monkeypatch):
    async with playing(server, game="connect4") as ann:
        await rival(connect)
        await ann.sees("Your turn", "60 s")
        ann.app.clock.now += 1
        await ann.sees("59 s")
        await ann.pilot.pause()
        drawings = []
        monkeypatch.setattr(RoomPage, "draw", drawings.append)
        ann.app.clock.now += 1
        await ann.sees("58 s")
        assert drawings == []


async def test_chat_is_there_on_arriving_and_moves_do_not_push_it_out(server, connect):
    bob = await connect("Bob")
    code = (await bob.create("connect4")).room
    await bob.chat("Good luck")
    await bob.ready()
    async with playing(server, room=code) as ann:
        await ann.sees("Bob: Good luck")
        await ann.press("enter")
        for column in (0, 1, 2, 0, 1, 2, 0):
            await ann.until(lambda: bob.my_turn)
            await bob.act({"column": column + 4})
            await ann.move(str(column + 1))
        await ann.sees("28 of 42", "Bob: Good luck")


async def test_a_window_too_narrow_for_the_chat_says_that_there_is_a_new_line(server, connect):
    bob = await connect("Bob")
    async with playing(server, (50, 20), room=(await bob.create("connect4")).room) as ann:
        await ann.sees("C chat")
        await bob.chat("Hello")
        await ann.sees("C chat (new)")
        await ann.press("c")
        await ann.sees("Bob: Hello")
        await ann.press("escape")
        await ann.until(lambda: "C chat" in ann.text and "(new)" not in ann.text)


async def test_a_doubled_x_removes_the_bot_and_a_person_is_asked_about_and_let_back(
    server, connect
):
    bob = await connect("Bob")
    async with playing(server) as ann:
        await ann.sees("Pick a game")
        await bob.join((await ann.app.model.client.create("simple21", bots=1)).room)
        await ann.sees("X remove", "Bob")
        await ann.press("x")
        ann.hammer("1", "1")
        await ann.until(lambda: len(ann.app.model.room.seats) == 2)
        await ann.press("x")
        await ann.sees("Remove Bob?")
        await ann.press("y")
        await ann.sees("U let Bob back")


async def test_a_doubled_enter_takes_part_once_and_opens_one_tournament(server):
    async with playing(server) as ann:
        await ann.sees("Pick a game")
        await ann.press("t")
        await ann.sees("Enter open for entries")
        ann.hammer("enter", "enter")
        await ann.sees("1 entrant so far", "You are in")
        await ann.press("escape")
        await ann.sees("Open rooms")
        assert len(ann.app.model.main.tournaments) == 1


async def test_a_form_keeps_what_was_filled_in_when_it_changes_its_shape(server):
    async with playing(server) as ann:
        await ann.sees("Pick a game")
        await ann.press("t")
        await ann.sees("Knock-out")
        await ann.press("down", "3", "up", "s")
        await ann.sees("Swiss", "Rounds")
        await ann.press("enter")
        await ann.sees("Simple 21 Swiss", "Best of 3")


async def test_an_offer_that_the_client_has_never_heard_of_gets_its_key(server, monkeypatch):
    wave = Offer("wave", "Wave", Say("o/"), "v", confirm=Confirmation("Wave?", "All will see."))
    usual = viewers.room_screen

    def with_a_wave(guest, room):
        screen = usual(guest, room)
        return replace(screen, offers=[*screen.offers, wave])

    monkeypatch.setattr(viewers, "room_screen", with_a_wave)
    async with playing(server, game="connect4") as ann:
        await ann.sees("V wave")
        await ann.press("v")
        await ann.sees("All will see.")
        await ann.press("y")
        await ann.sees("Ann: o/")


async def test_a_letter_that_the_game_uses_does_nothing_else_out_of_turn(server, connect):
    async with playing(server) as ann:
        await ann.sees("Pick a game")
        bob = await duel(server, connect, ann, game="simple21")
        await ann.sees("Ready to play?", "T tournament")
        await ann.press("enter")
        await bob.ready()
        await ann.until(lambda: bob.state)
        if bob.my_turn:
            await bob.act({"move": "take"})
        await ann.sees("T take a card")
        await ann.move("t")
        await ann.sees("Waiting for Bob")
        await ann.press("t")
        await server.settle()
        assert ann.app.model.sheet is None


async def test_ctrl_c_quits_from_under_a_sheet(server):
    async with playing(server) as ann:
        await ann.sees("Pick a game")
        await ann.press("s")
        await ann.sees("No points yet")
        ann.hammer("ctrl+c")
        await ann.until(lambda: ann.app.return_code == 0)

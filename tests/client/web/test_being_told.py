"""Whenever a guest is on a clock, or something happens to them, their screen says so."""

import re

import pytest
from playwright.async_api import expect

from tests.support.browser import SHOW, Relay
from tests.support.hosting import ADMIN_KEY
from tests.support.wire import seat_and_start

pytestmark = pytest.mark.asyncio(loop_scope="session")

ANN_FIRST = {"first": "black"}


@pytest.fixture
def entered(visit, wire):
    """Ann, on the page, has entered the tournament of Bob, who plays in it too."""

    async def enter(format="knockout", game="connect4", **terms):
        bob = await wire("Bob")
        await bob.do("create_tournament", game=game, format=format, **terms)
        await bob.do("enter_tournament", tournament=1)
        ann = await visit("Ann")
        await ann.taps(re.compile("^Open "), "Enter")
        await ann.sees("You are in.")
        return ann, bob

    return enter


async def draw(ann, bob):
    """Play a match of tic-tac-toe in which nobody gets three in a row."""
    await ann.taps(re.compile("^(I'm ready|Play match)"))
    await bob.do("ready")
    await ann.sees(re.compile("Your turn|Waiting for Bob$"))
    await bob.sync()
    for square in (0, 1, 2, 4, 3, 5, 7, 6, 8):
        if bob.state["legal"]:
            await bob.move({"square": square})
        else:
            await ann.has_turn()
            await expect(ann.page.locator(".cell .mark")).to_have_count(
                sum(each is not None for each in bob.state["view"]["squares"])
            )
            await ann.presses(str(square + 1))
            await bob.until("state")


async def test_an_entrant_is_called_over_a_sheet_and_then_told_which_match_is_next(entered, server):
    ann, bob = await entered(best_of=3)
    await ann.taps("Close", "Play solo: 2048", "Menu")
    await bob.do("start_tournament", tournament=1)
    await server.advance(1)
    call = ann.page.get_by_role("dialog").locator(".banner")
    await expect(call).to_contain_text(re.compile(r"You are to play Bob.*[45]:\d\d.*you forfeit"))
    await expect(ann.page).to_have_title(re.compile("^● You are to play Bob"))
    await ann.taps("Go to the table")
    await ann.sees("You give up this match.")
    await ann.taps("Go to the table")
    await ann.sees(re.compile("Here now|The final"))
    await server.advance(1)
    await ann.taps("I'm ready")
    await bob.do("ready")
    await ann.sees(re.compile("Your turn|Waiting for Bob$"))
    await bob.sync()
    await bob.do("resign", match=bob.state["match"])
    await ann.sees("Match 2 of 3 is next")
    await ann.sees("Get ready in time, or you forfeit the pairing.")
    await server.advance(61)
    await ann.sees(re.compile("[Yy]ou.* forfeit"))


async def test_a_call_hides_no_question_and_is_gone_once_it_is_followed(entered, server):
    ann, bob = await entered()
    await ann.page.set_viewport_size({"width": 320, "height": 568})
    await ann.taps("Close", "Play solo: 2048")
    await ann.has_turn()
    await ann.runs(SHOW, False)  # so that the notice does not run out by itself
    await bob.do("start_tournament", tournament=1)
    await server.advance(1)
    await ann.taps("Go to the table")
    await ann.sees("You give up this match.")
    call = ann.page.locator(".notice", has_text="Finish here within")
    notice, sheet = await call.bounding_box(), await ann.page.get_by_role("dialog").bounding_box()
    assert notice["y"] + notice["height"] < sheet["y"]
    await ann.taps("Go to the table")
    await expect(call).to_have_count(0)


async def test_a_notice_hides_no_result(duel, wire):
    ann, bob = await duel(screen="narrow")
    await bob.do("resign", match=bob.state["match"])
    await (await wire()).do("admin", key=ADMIN_KEY, order="announce", subject="Pizza is here.")
    await ann.sees("Pizza is here.")
    notice, result = [
        await ann.page.locator(each).first.bounding_box() for each in (".notice", ".banner")
    ]
    assert notice["y"] > result["y"] + result["height"] / 2


async def test_a_draw_is_called_one_and_the_tie_breaks_are_shown(entered, server):
    ann, bob = await entered("round_robin", "tictactoe")
    await bob.do("start_tournament", tournament=1)
    await draw(ann, bob)
    await ann.sees("A draw")
    await server.advance(7)
    await expect(ann.page.locator(".pairing")).to_contain_text(re.compile("½.*½.*draw"))
    await ann.sees("SB: Sonneborn-Berger.")


async def test_whoever_goes_out_on_seeding_is_told_why(entered, server):
    ann, bob = await entered(game="tictactoe")
    await bob.do("start_tournament", tournament=1)
    for _ in range(4):
        await draw(ann, bob)
    await expect(ann.page.locator(".room .banner")).to_contain_text("as the higher seed")
    await server.advance(7)
    await ann.sees("on seeding")


async def test_notices_wait_for_a_sleeping_phone_and_do_not_overwrite_each_other(
    visit, wire, server, stack
):
    bob, host = await wire("Bob"), await wire()
    await bob.do("create_tournament", game="connect4", format="knockout")
    relay = await stack.enter_async_context(Relay(server.port))
    ann = await visit("Ann", via=relay)
    await ann.taps("Open Connect 4 knock-out", "Enter")
    await ann.sees("You are in.")
    await ann.taps("Close")
    # Nothing may be on its way when the network goes, or the page would take it for a sign of life.
    await bob.do("create", game="connect4")
    await server.advance(1)
    await ann.sees(re.compile(bob.room["room"]))
    relay.freeze()
    await bob.do("cancel_tournament", tournament=1)
    await host.do("admin", key=ADMIN_KEY, order="announce", subject="Pizza is here.")
    await ann.page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    await expect(ann.page.locator(".notice")).to_have_text(
        [re.compile("was cancelled"), "From the host: Pizza is here."]
    )


async def test_a_podium_of_eight_fits_and_waits_for_the_end_of_a_match(duel, visit, wire, server):
    for number in range(8):
        winner, loser = await wire(f"{'W' * 22} {number}"), await wire(f"Loser {number}")
        await seat_and_start([winner, loser], "connect4")
        await loser.do("resign", match=loser.state["match"])
    ann, bob = await duel(screen="narrow")
    tv = await visit(path="#tv", screen="television")
    await tv.sees("Bob to play")
    await (await wire()).do("admin", key=ADMIN_KEY, order="new-evening")
    await ann.sees("From the host:")
    await bob.do("resign", match=bob.state["match"])
    await server.advance(1)
    await tv.page.reload()
    for screen in (ann, tv):
        winners = screen.page.locator(".podium .place-1")
        await expect(winners.locator(".name")).to_have_count(8)
        await expect(winners).to_be_in_viewport(ratio=1, timeout=2000)
    await ann.taps("Close", "Leave the room")
    await ann.sees("8 players share the evening.")


async def test_the_clock_runs_on_offline_and_then_no_seat_is_promised(duel):
    ann, _ = await duel(options=ANN_FIRST)
    await ann.taps("Menu")
    clock = ann.page.get_by_role("dialog").locator(".banner")
    await expect(clock).to_contain_text("Move in time, or you are withdrawn")
    await ann.page.context.set_offline(True)
    await ann.sees("Your seat is kept.")
    now = await ann.page.evaluate("Date.now() / 1000")
    await ann.page.clock.set_fixed_time(now + 361)
    await expect(clock.get_by_role("timer")).to_have_text("0:00")
    await ann.sees("You are offline. Your time may have run out.")


async def test_a_pause_hides_no_result_and_the_hosts_stops_every_clock(duel, wire):
    ann, bob = await duel(options=ANN_FIRST)
    await ann.taps("Menu", "Pause")
    await ann.sees("Ann's pause then ends by itself.")
    await (await wire()).do("admin", key=ADMIN_KEY, order="pause")
    await ann.sees("The host has paused the game.")
    await expect(ann.page.get_by_role("timer")).to_have_count(0)
    await bob.do("resign", match=bob.state["match"])
    await expect(ann.page.locator(".banner")).to_have_text("You win!Because Bob resigned.")
    await ann.taps("Menu")
    await ann.sees("Rules")
    await expect(ann.button("Resume")).to_have_count(0)


async def test_running_out_of_time_is_not_called_a_pass(duel, server):
    ann, bob = await duel("simple21", turn_seconds=15)
    if bob.state["legal"]:
        await bob.move({"move": "pass"})
    await ann.has_turn()
    await server.advance(16)
    await ann.sees("You ran out of time")
    await ann.hears("Ann ran out of time")


async def test_chat_has_a_badge_outlasts_a_reload_and_is_apart_from_the_moves(visit, wire):
    ann, bob = await visit("Ann"), await wire("Bob")
    await ann.sees("Here now")
    await bob.do("chat", text="Anyone for a game?")
    await expect(ann.button("Chat, 1 unread")).to_be_in_viewport()
    await ann.taps("Play bots: Simple 21", "Pass", "Chat")
    await ann.fills("Say something", "Nice one")
    await ann.taps("Send")
    await expect(ann.page.get_by_role("group", name="Moves and news")).to_contain_text("Ann passes")
    messages = ann.page.get_by_role("group", name="Messages")
    await expect(messages).to_have_text("Ann Nice one")
    await ann.page.reload()
    await ann.taps("Chat")
    await expect(messages).to_have_text("Ann Nice one")
    await ann.taps("Close", "Leave the room", "Chat, 1 unread")
    await expect(messages).to_have_text("Bob Anyone for a game?")
    await ann.taps("Close", "Chat")

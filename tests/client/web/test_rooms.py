import re

import pytest
from playwright.async_api import expect

from gamenight_protocol.commands import Say
from gamenight_server.core.screens import room as room_screens
from tests.support.crowd import add_crowd, guests
from tests.support.hosting import ADMIN_KEY
from tests.support.wire import seat_and_start

pytestmark = pytest.mark.asyncio(loop_scope="session")

MARKUP = "<img src=x><b>&amp;"


async def test_the_door_explains_a_password_and_a_taken_name(visit, server, wire):
    await server.restart(password="sesame")
    await (await wire()).do("hello", name="Bob", bot=True, password="sesame")
    tab = await visit("Bob")
    await tab.sees("This server has a password.")
    for password, answer in [("barley", "That password is wrong."), ("sesame", "Bob")]:
        await tab.page.get_by_label("Password").fill(password)
        await tab.taps("Let's play")
        await expect(tab.page.locator(".problem")).to_contain_text(answer)
    await tab.signs_in("Ann")
    await tab.sees("Here now")
    await tab.page.reload()
    await expect(tab.button("Ann")).to_be_visible()


async def test_a_room_is_opened_with_options_and_bots_once_they_are_right(visit, wire):
    ann = await visit("Ann")
    await ann.taps("Rules and options: 2048")
    await ann.picks("Size", "5")
    await ann.picks(re.compile("^Bots$"), "1")
    await ann.picks("Bots' level", "Easy")
    limit = ann.page.get_by_label("Move limit")
    await limit.fill("0")
    await ann.taps("Open the room")
    await ann.sees("must be")
    await limit.fill("20")
    await ann.taps("Open the room", "Hard bot")
    await expect(ann.page.locator(".seats")).to_contain_text("Hard bot")
    eve = await wire("Eve")
    await eve.do("watch", room=await ann.page.locator(".big-code").inner_text())
    assert eve.room["options"] == {"size": 5, "spawn": "random", "move_limit": 20}
    assert [seat["level"] for seat in eve.room["seats"]] == [None, "easy", "hard"]


async def test_a_quick_match_gathers_and_then_the_owner_changes_the_game(visit, wire, server):
    bob = await wire("Bob")
    ann = await visit("Ann")
    await ann.taps("Quick match: Simple 21")
    await ann.sees("Waiting for 1 more player.")
    await bob.do("quick_match", game="simple21")
    await bob.do("ready")
    await ann.sees("Others may still join.")
    await server.advance(6)
    await ann.has_turn()
    await ann.taps("Menu", "Resign", "Resign")
    await ann.hears("Ann resigned")
    await bob.move({"move": "pass"})
    await ann.taps("Change game")
    await ann.picks("Game", "Connect 4")
    await ann.sees("Who starts.")
    await ann.taps("Change the game")
    await ann.sees("I'm ready")
    assert (await bob.until("room", game="connect4"))["owner"] == "Ann"


async def test_a_latecomer_watches_queues_and_is_told_of_gaining_and_losing_a_seat(
    visit, wire, server
):
    bob, cy = await wire("Bob"), await wire("Cy")
    await seat_and_start([bob, cy], "connect4")
    ann = await visit("Ann")
    await ann.taps(f"Watch {bob.room['room']}")
    await ann.sees("Bob to play")
    await expect(ann.button("Column 1")).to_have_count(0)
    await ann.taps("Queue for a seat")
    await ann.sees("You are first in the queue for a seat.")
    await bob.do("resign", match=bob.state["match"])
    await ann.sees("You have a seat for the next match.")
    await ann.sees("Ready to play?")
    await bob.ask("ready")
    await cy.ask("ready")
    await ann.sees("Get ready in time, or you lose your seat.")
    await server.advance(61)
    await ann.sees("You were not ready in time, so you are now watching.")


async def test_names_chat_and_scenes_stay_text(visit, wire):
    bob = await wire(MARKUP)
    await bob.do("create", game="simple21")
    await bob.do("ready")
    ann = await visit("Ann", screen="desktop")
    await ann.sees(MARKUP)
    await ann.taps(f"Join {bob.room['room']}", "I'm ready")
    await expect(ann.page.get_by_role("group", name=MARKUP)).to_be_visible()
    await bob.do("chat", text="<script>alert(1)</script>")
    await ann.sees("<script>alert(1)</script>")
    await ann.presses("c", "p", "t", "Enter")
    await bob.until("chat", name="Ann", text="pt")
    assert await ann.page.locator("body :is(img, script)").count() == 0


async def test_a_link_to_no_room_says_so_in_the_lobby_under_a_sub_path(visit, server):
    server.server.publish(f"http://{server.address}/games/", advertised=False)
    ann = await visit("Ann", "games/#XXXX")
    await expect(ann.page.locator("#notices")).to_contain_text("XXXX")
    await ann.taps("Quick match: Connect 4")
    await ann.sees(f"{server.address}/games/#")
    await ann.page.get_by_alt_text("QR code").evaluate("picture => picture.decode()")
    assert ann.page.url == f"http://{server.address}/games/"


async def test_long_standings_are_turned_page_by_page(visit, server):
    add_crowd(server, guests(257))
    ann = await visit("Ann")
    await ann.taps("Standings and history", "Next page", "Previous page")
    await expect(ann.button("Previous page")).to_have_count(0)


async def test_an_offer_that_the_page_has_never_heard_of_has_a_button_and_a_key(duel, monkeypatch):
    def offers(guest, room, usual=room_screens._seat_offers):
        return [
            *usual(guest, room),
            guest.offer("wave", "Wave", Say("Hello!"), key="v"),
            guest.offer("bow", "Bow", Say("Thanks!"), place="menu"),
        ]

    monkeypatch.setattr(room_screens, "_seat_offers", offers)
    ann, bob = await duel()
    await ann.taps("Wave", "Menu", "Bow")
    await bob.until("chat", text="Thanks!")
    await expect(ann.page.get_by_role("dialog")).to_be_hidden()
    await ann.presses("v")
    await bob.until("chat", text="Hello!")


async def test_a_tournament_is_held_from_a_phone_and_shown_on_the_television(visit, wire, server):
    ann, bob = await visit("Ann"), await wire("Bob")
    await ann.taps("Hold a tournament")
    await ann.picks("Game", "Connect 4")
    await ann.sees("Who starts.")
    await ann.taps("Open for entries")
    await ann.sees("1 entrant so far.")
    await bob.do("enter_tournament", tournament=1)
    await server.advance(1)
    await ann.taps("Start", "I'm ready")
    await bob.do("ready")
    await ann.has_turn()
    tv = await visit(path="#tv", screen="television")
    await tv.sees("Final")
    await tv.sees("Ann to play")
    await bob.sync()
    await bob.do("resign", match=bob.state["match"])
    await ann.sees("You win!")
    await server.advance(6)
    await expect(tv.page.locator(".live-board")).to_contain_text("Bob resigned")
    await server.advance(14)
    await ann.sees("You win the tournament.")
    await tv.page.reload()
    await expect(tv.page.locator(".ceremony")).to_contain_text("Ann wins the tournament.")
    await expect(tv.page.locator("aside .ranking li").first).to_contain_text("Ann 1W 0D 0L360")
    await (await wire()).do("admin", key=ADMIN_KEY, order="new-evening")
    await server.advance(1)
    for screen in (ann, tv):
        await screen.sees("The evening's winners")


async def test_the_television_shows_several_matches_and_is_no_guest(visit, wire, server):
    tv = await visit(path="#tv", screen="television")
    await tv.sees(server.address)
    players = [await wire(name) for name in ("Ann", "Bob", "Cy", "Di")]
    await seat_and_start(players[:2], "connect4")
    await seat_and_start(players[2:], "simple21")
    await server.advance(1)
    await tv.sees("Cy to play")
    await players[0].move({"column": 0})
    await server.advance(1)
    await tv.sees("Bob to play")
    await expect(tv.page.get_by_role("img", name="hidden")).to_have_count(2)
    assert len(tv.commands("hello")) == 1
    await players[0].do("list")
    assert sorted(players[0].last("rooms")["people"]) == ["Ann", "Bob", "Cy", "Di"]


async def test_bots_keep_their_level_through_a_change_of_game(visit):
    ann = await visit("Ann")
    await ann.taps("Rules and options: Connect 4", "Open the room", "Hard bot")
    await expect(ann.page.locator(".seats")).to_contain_text("Hard bot")
    await ann.taps("Change game")
    await ann.picks("Game", "Simple 21")
    await ann.sees("Seats")
    await ann.taps("Change the game")
    await expect(ann.page.get_by_role("heading", level=1)).to_have_text("Simple 21")
    await expect(ann.page.locator(".seats")).to_contain_text("Hard bot", timeout=2000)


async def test_changing_only_the_timer_keeps_the_seats(visit):
    ann = await visit("Ann")
    await ann.taps("Rules and options: Simple 21")
    await ann.picks("Seats", "3")
    await ann.taps("Open the room", "Change game")
    await ann.picks("Time for a turn", "30 s")
    await ann.taps("Change the game")
    await ann.hears("30 seconds a turn")
    await ann.sees("Waiting for 2 more players.")


async def test_a_winner_who_makes_way_keeps_their_tally_and_buttons_on_a_small_phone(visit, wire):
    ann, bob, cy = await visit("W" * 24, screen="narrow"), await wire("Bob"), await wire("Cy")
    await ann.taps("Rules and options: Connect 4", "Open the room", "I'm ready")
    code = await ann.page.locator(".big-code").inner_text()
    await bob.do("join", room=code)
    await bob.do("ready")
    await cy.do("queue", room=code)
    await ann.taps("Column 1")
    await ann.sees("column 1")
    await bob.do("resign", match=bob.state["match"])
    await ann.sees("You are first in the queue for a seat.")
    await expect(ann.button("Change game")).to_be_in_viewport(ratio=1, timeout=2000)
    await expect(ann.page.locator(".tally")).to_contain_text("W, wins: 1", timeout=2000)


async def test_the_dealer_is_said_to_hide_a_card_only_until_it_is_turned_over(visit):
    ann = await visit("Ann")
    await ann.taps("Play solo: Blackjack", "Accept the rules")
    await ann.hears("and has one card hidden.")
    await ann.taps("Menu", "Resign", "Resign")
    await ann.sees("Play again")
    await expect(ann.page.locator("#screen")).to_contain_text("The dealer has the", timeout=2000)
    await expect(ann.page.locator("#screen")).not_to_contain_text("hidden")


async def test_plus_gives_more_time_to_a_rival_who_is_away(duel):
    ann, bob = await duel()
    await bob.do("ping", hidden=True)
    await ann.sees("Give more time")
    await ann.presses("+")
    await ann.sees("Ann gives Bob more time.")


async def test_the_organiser_rules_on_a_pairing_from_its_one_button(visit, wire, server):
    ann = await visit("Ann", screen="narrow")
    await ann.taps("Hold a tournament")
    await ann.picks("You play too", "No")
    await ann.taps("Open for entries")
    await ann.sees("0 entrants so far.")
    for name in ("Bob", "Cy"):
        await (await wire(name)).do("enter_tournament", tournament=1)
    await server.advance(1)
    await ann.taps("Start", re.compile("Rule on"), "Award it to Cy")
    await ann.sees("That ends their pairing")
    await ann.taps("Award it to Cy")
    await ann.sees("ruling")

"""A tap does what its control said, once, and a small screen keeps what matters in view."""

import re

import pytest
from playwright.async_api import expect

from gamenight_protocol.limits import MAX_CHAT_CHARACTERS
from tests.support.browser import BOUNCE_MS

pytestmark = pytest.mark.asyncio(loop_scope="session")

ANN_FIRST = {"first": "black"}


async def test_play_again_takes_no_card_when_it_is_tapped_or_entered_twice(visit):
    ann = await visit("Ann")
    await ann.taps("Play bots: Simple 21", "Pass")
    await ann.double_taps("Play again")
    await ann.taps("Pass")
    await ann.sees("Play again")
    for _ in range(3):  # Each after the first is a held key's repeat.
        await ann.page.keyboard.down("Enter")
        await ann.page.wait_for_timeout(BOUNCE_MS)
    await ann.page.keyboard.up("Enter")
    await ann.presses("Enter")
    await ann.has_turn()
    assert [each["action"] for each in ann.commands("act")] == [{"move": "pass"}] * 2


async def test_only_one_is_removed_and_a_person_is_asked_about_and_can_be_let_back(visit, wire):
    ann, bob = await visit("Ann"), await wire("Bob")
    await ann.taps("Rules and options: Simple 21", "Open the room", "Easy bot")
    code = await ann.page.locator(".big-code").inner_text()
    await bob.do("join", room=code)
    await ann.sees("Bob")
    await ann.double_taps(re.compile("^Remove (?!Bob)"))
    assert len(ann.commands("remove")) == 1
    await ann.taps("Remove Bob")
    await ann.sees("Remove Bob?")
    await ann.taps("Remove", "Let Bob back")
    await expect(ann.button("Let Bob back")).to_have_count(0)
    await bob.do("join", room=code)


async def test_each_button_of_a_tournament_counts_once(visit):
    ann = await visit("Ann")
    await ann.taps("Hold a tournament")
    await ann.picks("You play too", "No")
    for label in ("Open for entries", "Enter", "Easy bot", "Start"):
        await ann.double_taps(label)
    wanted = ["submit", "enter_tournament", "add_entrant", "start_tournament"]
    sent = ann.commands(*wanted, "leave_tournament", "pause", "ready")
    assert [each["type"] for each in sent] == wanted


async def test_tapping_on_through_the_last_move_leaves_the_result(visit):
    ann = await visit("Ann")
    await ann.taps("Rules and options: 2048")
    await ann.page.get_by_label("Move limit").fill("1")
    await ann.taps("Open the room", "I'm ready")
    arrow = ann.page.locator(".arrows button:is(.left, .down):not([aria-disabled])").first
    await arrow.hover()
    box = await arrow.bounding_box()
    for _ in range(7):
        await ann.page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        await ann.page.wait_for_timeout(BOUNCE_MS)
    await ann.sees("Play again")
    assert len(ann.commands("ready")) == 1


async def test_a_move_made_offline_waits_in_view_and_can_be_changed(duel):
    ann, bob = await duel(options=ANN_FIRST)
    await ann.has_turn()
    await ann.page.context.set_offline(True)
    await ann.sees("You are offline.")
    for column in ("Column 1", "Column 7"):
        await ann.taps(column)
        await expect(ann.page.get_by_role("button", pressed=True)).to_have_accessible_name(column)
    await ann.sees("You can still change it.")
    await ann.page.context.set_offline(False)
    assert (await bob.until("state", to_act=[0]))["view"]["columns"][6] == [1]
    await ann.sees("Waiting for Bob")
    assert len(ann.commands("act")) == 1


async def test_back_and_a_dead_link_keep_the_page_and_the_seat(duel):
    ann, _ = await duel(options=ANN_FIRST)
    await ann.has_turn()
    dialog = ann.page.get_by_role("dialog")
    for _ in range(2):
        await ann.page.go_back()
        await expect(dialog).to_contain_text("Resign")
        await ann.page.go_back()
        await expect(dialog).to_be_hidden()
    await expect(ann.page.locator("html")).to_have_css("overscroll-behavior-y", "none")
    await ann.taps("Menu", "Resign", "Resign")
    await ann.sees("You lose")
    await ann.page.evaluate("location.hash = 'XXXX'")
    await ann.sees("XXXX")
    await expect(ann.button("Play again")).to_be_visible()


async def test_the_seventh_seat_sees_its_own_cards_on_a_small_phone(visit, wire):
    others = [await wire(f"Guest {number}") for number in range(6)]
    await others[0].do("create", game="blackjack", seats=7)
    for guest in others[1:]:
        await guest.do("join", room=others[0].room["room"])
    for guest in others:
        await guest.do("ready")
    ann = await visit("Ann", f"#{others[0].room['room']}", viewport={"width": 360, "height": 560})
    await ann.taps("Accept the rules")
    await ann.sees("Dealer")
    for guest in others:
        await guest.sync()
        while legal := guest.state["legal"]:
            await guest.move({"move": "stand"} if {"move": "stand"} in legal else legal[0])
    await ann.has_turn()
    for owner in ("Ann", "Dealer"):
        cards = ann.page.get_by_role("group", name=owner).locator(".cards")
        await expect(cards).to_be_in_viewport(ratio=1, timeout=2000)


async def test_an_invitation_is_copied_and_pasted_as_a_code_and_chat_stops_at_its_limit(visit):
    ann = await visit("Ann", screen="desktop")
    await ann.taps("Quick match: Connect 4", "Copy the link")
    await ann.sees("The link is copied.")
    await ann.presses("c", "Control+v")
    pasted = ann.page.get_by_label("Say something")
    await expect(pasted).to_have_value(re.compile(r"^http://.*#\w{4}$"))
    bob = await visit("Bob", screen="desktop")
    await bob.fills("Room code", await pasted.input_value())
    await bob.taps("Go")
    await bob.sees("I'm ready")
    await bob.presses("c")
    await bob.page.keyboard.insert_text("x" * 6000)
    await bob.presses("Enter")
    await expect(ann.page.locator(".said")).to_have_text(f"Bob {'x' * MAX_CHAT_CHARACTERS}")

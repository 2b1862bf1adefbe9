"""Fans, selections, bets, a table of nine, and moves from one cell to another."""

import re

import pytest
from playwright.async_api import expect

from tests.client.web.showcase import HAND

pytestmark = pytest.mark.asyncio(loop_scope="session")

HIT_BY_A_FINGER = """(cards) => cards.map((card) => {
    const { x, y, width, height } = card.getBoundingClientRect();
    const around = [[-10, 0], [10, 0], [0, -10], [0, 10]];
    const at = ([dx, dy]) => document.elementFromPoint(x + width / 2 + dx, y + height / 2 + dy);
    return around.every((slip) => card.contains(at(slip)));
})"""


@pytest.fixture
def shown(duel):
    return lambda scene: duel("showcase", {"scene": scene}, viewport={"width": 320, "height": 560})


def moves_of(tab):
    return [command["action"] for command in tab.commands("act")]


async def test_three_cards_are_picked_and_passed_in_one_move(shown):
    ann, bob = await shown("passing")
    await ann.double_taps("queen of spades")
    await ann.taps("2 of clubs")
    await ann.button("Pass left").click(force=True)
    await ann.sees("Pick 1 more.")
    await bob.move({"move": "wait"})
    await ann.taps("ace of hearts", "7 of clubs")
    await ann.sees("You have picked 3. Put one back first.")
    await ann.button("2 of clubs").focus()
    await ann.presses("Space", "ArrowRight", "Enter")
    await expect(ann.page.get_by_role("status")).to_have_text("3 of 3 picked")
    await ann.double_taps("Pass left")
    assert moves_of(ann) == [{"cards": ["7C", "QS", "AH"]}]


async def test_each_of_thirteen_cards_takes_a_slipping_finger_and_a_double_tap_plays_one(shown):
    ann, _ = await shown("playing")
    cards = ann.page.locator(".fan button")
    await expect(cards).to_have_count(len(HAND))
    assert await cards.evaluate_all(HIT_BY_A_FINGER) == [True] * len(HAND)
    await ann.double_taps("2 of clubs")
    await expect(cards).to_have_count(len(HAND) - 1)
    assert [move["cards"] for move in moves_of(ann)] == [["2C"]]


async def test_a_bet_is_slid_preset_or_typed_and_outlasts_a_rivals_move(shown):
    ann, bob = await shown("betting")
    slider, field = ann.page.get_by_role("slider"), ann.page.get_by_role("spinbutton")
    await ann.taps("Pot")
    await slider.press("ArrowRight")
    await expect(field).to_have_value("125")
    await slider.press("End")
    await ann.sees("Raise to 20,000")
    await field.click()
    await ann.page.keyboard.type("25")
    await bob.move({"move": "wait"})
    await expect(field).to_have_attribute("min", "41")
    await ann.page.keyboard.type("3")
    await expect(slider).to_have_attribute("aria-valuetext", "253")
    for part in (ann.page.get_by_role("img", name="ace of spades"), ann.button("Fold")):
        await expect(part).to_be_in_viewport(ratio=1)
    await ann.double_taps("Raise to 253")
    assert moves_of(ann) == [{"move": "raise", "to": 253}]


async def test_four_split_hands_leave_the_dealers_card_in_view(shown):
    ann, _ = await shown("splitting")
    dealers, own = (ann.page.get_by_role("img", name=n) for n in ("king of hearts", "8 of spades"))
    for card in (dealers, own.first, own.last):
        await expect(card).to_be_in_viewport(ratio=1)


async def test_a_piece_is_moved_by_two_taps_and_a_promotion_is_asked_afterwards(shown):
    ann, _ = await shown("promoting")
    await ann.double_taps("e8, ♚")
    await expect(ann.button("e7, empty")).to_be_visible()
    await ann.taps("e8, ♚")
    await expect(ann.button("e7, empty")).to_have_count(0)
    await expect(ann.page.get_by_role("combobox")).to_have_count(0)
    await ann.taps("b2, ♟", "a1, ♜", "Knight", "Offer a draw", "e8, ♚", "d8, empty")
    await expect(ann.button("e7, empty")).to_have_count(0)
    assert [move["move"] for move in moves_of(ann)] == ["b2 a1 knight", "draw", "e8 d8"]


async def test_a_card_table_is_fetched_only_when_it_is_needed_and_again_if_that_fails(
    server, visit, wire
):
    ann, bob = await visit("Ann"), await wire("Bob")
    await ann.page.route("**/card_table.js", lambda route: route.abort(), times=1)
    await ann.taps("Play bots: Simple 21")
    await ann.has_turn()
    fetched = await ann.runs("performance.getEntriesByType('resource').map(({ name }) => name)")
    assert [name for name in fetched if re.search("card_table|stage|typing|from_to", name)] == []
    await ann.taps("Leave the room", "Leave")
    await bob.do("create", game="showcase")
    await bob.do("ready")
    await server.advance(1)  # A lobby is drawn each second.
    await ann.taps(f"Join {bob.room['room']}", "I'm ready")
    await expect(ann.button("queen of spades")).to_be_visible()

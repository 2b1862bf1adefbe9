import base64
import re

import pytest
from playwright.async_api import expect

pytestmark = pytest.mark.asyncio(loop_scope="session")

ANN_FIRST = {"first": "black"}


async def swipe(tab, dx, dy):
    """With a finger, so that the browser may take it for a scroll."""
    box = await tab.page.get_by_role("table").bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    touch = await tab.page.context.new_cdp_session(tab.page)
    for kind, part in [("touchStart", 0), ("touchMove", 0.2), ("touchMove", 0.6), ("touchMove", 1)]:
        points = [{"x": x + dx * part, "y": y + dy * part}]
        await touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    await touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


def moves_of(tab):
    return [each["action"] for each in tab.commands("act")]


async def test_a_name_and_three_taps_make_a_move_against_bots(visit):
    ann = await visit("Ann")
    await ann.taps("Play bots: Simple 21", "Pass")
    await ann.hears("Ann passes.")
    await ann.sees("Play again")


async def test_a_phone_beats_a_terminal_and_takes_a_rematch(visit, terminal):
    bob = terminal(name="Bob", game="connect4", options=["first=black"])
    code = (await bob.sees(r"oom (\w{4})\b"))[1]
    ann = await visit("Ann", f"#{code.lower()}")
    await ann.taps("I'm ready")
    for turn in range(4):
        await ann.has_turn()
        await ann.taps(f"Column {turn + 1}")
        await bob.sees(rf"Ann \(black\) drops a chip in column {turn + 1}")
        if turn < 3:
            bob.type("7")
            await ann.hears(f"Bob (red) drops a chip in column 7, row {6 - turn}.")
    await ann.sees("You win!")
    assert (await ann.cells())[-7:] == ["black, winning"] * 4 + ["empty", "empty", "red"]
    await bob.answers("wins with 4 chips in row 6", "yes")
    await ann.presses("Tab", "Shift+Tab")
    await ann.button("Play again").press("Enter")
    await ann.sees("Waiting for Bob")
    assert set(await ann.cells()) == {"empty"}


async def test_the_page_adds_its_own_entropy_to_the_deal(duel):
    ann, bob = await duel()
    await bob.do("resign", match=bob.state["match"])
    (ready,) = ann.commands("ready")
    assert bob.state["result"]["entropies"][1] == base64.b64decode(ready["entropy"]) != bytes(32)


async def test_rules_that_need_consent_come_first_and_a_double_tap_moves_once(visit):
    ann = await visit("Ann")
    await ann.taps("Play solo: Blackjack")
    await ann.sees("How to play")
    await ann.taps("Accept the rules")
    await ann.has_turn()
    await ann.double_taps("Hit")
    await ann.hears("Ann draws")
    await ann.presses("s")
    await ann.hears("Ann stands")
    assert moves_of(ann) == [{"move": "hit"}, {"move": "stand"}]


async def test_tiles_follow_swipes_and_bursts_of_keys(duel):
    ann, bob = await duel("2048")
    await ann.has_turn()
    first = "down" if {"move": "down"} in (await bob.sync()).state["legal"] else "up"
    await swipe(ann, 0, 90 if first == "down" else -90)
    await ann.hears(first.title())
    await ann.presses("ArrowLeft", "w", "ArrowRight", "s")
    # Racers have the same luck, so Bob's board shows what Ann's must be.
    ways = [first, "left", "up", "right", "down"]
    made = [{"move": way} for way in ways if await bob.move({"move": way}) == "ok"]
    tiles = [tile or "empty" for row in bob.state["view"]["board"] for tile in row]
    cells = ann.page.get_by_role("cell").locator(".unseen")
    await expect(cells).to_have_text([re.compile(rf", {tile}\b") for tile in tiles])
    assert moves_of(ann) == made
    assert await ann.page.evaluate("scrollY") == 0


async def test_a_keyboard_alone_plays_a_plugin_on_a_grid(duel):
    ann, bob = await duel("tictactoe", screen="desktop")
    await bob.move({"square": 0})
    await ann.has_turn()
    await ann.presses("5")
    await bob.until("state", to_act=[0])
    await bob.move({"square": 1})
    await expect(ann.page.get_by_role("cell", name="b1, X")).to_be_visible()
    await ann.presses("ArrowUp", "ArrowUp", "ArrowUp", "ArrowRight", "ArrowRight", "Enter")
    state = await bob.until("state", to_act=[0])
    assert state["view"]["squares"] == [0, 0, 1, None, 1, None, None, None, None]


async def test_a_move_of_many_is_chosen_field_by_field(duel):
    ann, bob = await duel("liars-dice")
    await bob.move(next(a for a in bob.state["legal"] if (a["count"], a["face"]) == (2, 5)))
    await ann.has_turn()
    await expect(ann.page.get_by_role("combobox", name="Face").locator("option")).to_have_text(
        ["6"]
    )
    await ann.taps("Count: next")
    await ann.picks("Face", "4")
    await ann.taps("Face: previous", "Bid 3 threes")
    await ann.hears("Ann bids 3 threes.")


async def test_a_plugin_without_a_scene_is_played_and_narrated(duel):
    ann, bob = await duel("spoof")
    await bob.move({"guess": 0})
    await ann.hears("Bob moves.")
    await ann.sees("Your coins")
    await ann.taps(re.compile(r"^Guess \d"))
    await bob.until("state", to_act=[])
    await ann.sees("Play again")


async def test_the_timer_shows_stops_for_a_pause_and_runs_out(duel, server):
    ann, _ = await duel(options=ANN_FIRST, turn_seconds=20)
    await expect(ann.page.get_by_role("timer")).to_have_text(re.compile(r"0:[12]\d"))
    await server.advance(12)
    await ann.taps("Menu", "Pause")
    await ann.sees("Ann has paused the game.")
    await server.advance(25)
    await ann.taps("Resume")
    await expect(ann.page.get_by_role("timer")).to_have_text(re.compile(r"0:0\d"), timeout=5000)
    await server.advance(9)
    await ann.sees("You lose")
    await ann.sees("You ran out of time")


@pytest.mark.parametrize(("motion", "moves"), [("no-preference", True), ("reduce", False)])
async def test_a_disc_drops_unless_motion_is_unwanted(duel, motion, moves):
    ann, bob = await duel(reduced_motion=motion)
    await ann.sees("Waiting for Bob")
    await bob.move({"column": 3})
    disc = ann.page.get_by_role("cell").locator(".disc")
    await expect(disc).to_have_css("animation-name", "drop" if moves else "none")


async def test_tiles_slide_from_where_they_were(visit):
    tab = await visit()
    columns = await tab.page.evaluate(
        """async () => {
            const { origins } = await import("./scenes/slides.js");
            const row = (...texts) => [texts.map((text) => (text ? { text } : {}))];
            const after = row("2", "", "4", "8", "4");
            after[0][0].emphasis = "last";
            const found = origins(row("4", "4", "4", "2", "2"), after, "right");
            return after[0].map((cell) => (found.get(cell) ?? []).map((from) => from.column));
        }"""
    )
    assert columns == [[], [], [0], [2, 1], [4, 3]]


async def test_a_card_of_any_deck_is_named_and_can_be_the_move(visit):
    cards = [{"rank": "K", "suit": "hearts"}, {"rank": "7", "colour": "red", "action": {"play": 1}}]
    tab = await visit()
    await tab.page.evaluate(
        """async (node) => {
            const { cards } = await import("./scenes/hands.js");
            const { patch } = await import("./ui/dom.js");
            const pick = (action) => { window.picked = action; };
            patch(document.body.appendChild(document.createElement("div")), cards(node, { pick }));
        }""",
        {"node": "cards", "cards": cards},
    )
    await expect(tab.page.get_by_role("img", name="king of hearts")).to_be_visible()
    await tab.taps("red 7")
    assert await tab.page.evaluate("window.picked") == {"play": 1}

"""Games for the whole room: typed moves, open moves, the stage and the lobby's suggestions."""

import pytest
from playwright.async_api import expect

from tests.support.browser import Relay

pytestmark = pytest.mark.asyncio(loop_scope="session")

OPEN_KEYBOARD = """([height, offsetTop]) => {
  for (const [name, value] of Object.entries({ height, offsetTop })) {
    Object.defineProperty(visualViewport, name, { value, configurable: true });
  }
  visualViewport.dispatchEvent(new Event("resize"));
}"""
"""A driven browser has no keyboard, so this tells the page what a phone would."""


@pytest.fixture
def party(visit, wire):
    """Ann, on the page, has followed a link to a room of programs, and their match has begun."""

    async def start(game, seats, options=None, **device):
        others = [await wire(f"Guest {number}") for number in range(1, seats)]
        await others[0].do("create", game=game, seats=seats, options=options)
        code = others[0].room["room"]
        for each in others[1:]:
            await each.do("join", room=code)
        ann = await visit("Ann", f"#{code}", "narrow", **device)
        await ann.taps("I'm ready")
        for each in others:
            await each.do("ready")
        await expect(ann.page.locator(".stage")).to_be_visible()
        return ann, others

    return start


def answer_field(tab):
    return tab.page.get_by_role("textbox", name="Your answer")


async def move_all(wires):
    for each in wires:
        await each.sync()
        assert await each.move(each.state["legal"][0]) == "ok"


async def test_a_draft_keeps_its_caret_through_updates_and_reconnecting(party, server):
    async with Relay(server.port) as relay:
        ann, others = await party("quips", 3, via=relay)
        await answer_field(ann).fill("a cat")
        await ann.presses("ArrowLeft", "ArrowLeft", "ArrowLeft")
        await move_all(others[:1])
        relay.lets_dials_through.clear()
        relay.cut()
        await expect(ann.page.locator(".notice.lasting")).to_be_visible()
        await ann.page.keyboard.type("<b>")
        relay.lets_dials_through.set()
        await expect(ann.page.locator(".notice.lasting")).to_have_count(0)
        await ann.page.keyboard.type("lazy ")
        await ann.page.reload()
        await expect(answer_field(ann)).to_have_value("a <b>lazy cat")
        await ann.double_taps("Send")
        await ann.sees("Your answer: a <b>lazy cat")
        await expect(answer_field(ann)).to_have_value("")
        assert len(ann.commands("act")) == 1
        await answer_field(ann).fill("a dog")
        await ann.taps("Change my answer")
        await ann.sees("Your answer: a dog")


async def test_the_field_and_its_prompt_stay_above_the_keyboard(party):
    ann, _ = await party("quips", 3)
    await answer_field(ann).focus()
    height, top = 260, 90
    await ann.runs(OPEN_KEYBOARD, [height, top])
    clock, prompt = ann.page.get_by_role("timer"), ann.page.locator(".prompt p")
    for part in (answer_field(ann), ann.button("Send"), clock, prompt):
        box = await part.bounding_box()
        assert top <= box["y"] <= top + height - box["height"]


async def test_a_refused_clue_stays_to_be_mended_and_only_a_captain_sees_colours(
    party, visit, server
):
    ann, others = await party("clues", 4)
    await others[0].sync()
    if 3 not in others[0].state["view"]["captains"]:
        await ann.taps("Be the captain")
    await ann.taps("Ready")
    await move_all(others)
    await expect(ann.page.locator(".word.tinted")).to_have_count(25)
    view = (await others[0].sync()).state["view"]
    if view["teams"][3] != view["team"]:
        await server.advance(others[0].state["seconds_left"])
    clue = ann.page.get_by_role("textbox", name="One word")
    await clue.fill(view["words"][0])
    await ann.taps("How many words it fits: more", "Give the clue")
    await expect(ann.page.locator(".notice")).to_contain_text("board")
    await expect(clue).to_have_value(view["words"][0])
    await clue.fill("zeppelins")
    await ann.taps("Give the clue")
    await ann.sees("ZEPPELINS 2")
    television = await visit(path="#tv", screen="television")
    await television.sees("ZEPPELINS 2")
    await expect(television.page.locator(".word")).to_have_count(25)
    await expect(television.page.locator(".word.tinted, .word.found")).to_have_count(0)


async def test_a_secret_is_covered_and_a_pick_changed_with_nothing_legal(party, server):
    ann, _ = await party("werewolf", 5)
    await server.advance(1)
    await ann.taps("1: Guest 1")
    await expect(ann.page.locator(".answer.chosen")).to_contain_text("Guest 1")
    await ann.presses("2")
    await expect(ann.page.locator(".answer.chosen")).to_contain_text("Guest 2")
    await ann.taps("Cover my secret")
    await ann.sees("Your secret is covered.")
    await expect(ann.page.locator(".table")).not_to_contain_text("You are")


async def test_the_owner_strikes_an_answer_by_its_number(visit, server):
    ann = await visit("Ann")
    await ann.taps("Play bots: Quips")
    await answer_field(ann).fill("something rude")
    await ann.taps("Send")
    await ann.sees("Here come the answers")
    for _ in range(10):  # Each answer is unveiled in a phase of its own.
        await server.advance(0.1)
    await ann.sees("Vote for the best")
    number = await ann.page.locator(".answer", has_text="rude").locator(".number").inner_text()
    await ann.taps("Menu", "Strike an answer")
    await ann.fills("The answer's number", number)
    await ann.taps("Go")
    await expect(ann.page.locator(".answer", has_text="(struck out)")).to_be_visible()


async def test_leaders_slide_unless_motion_is_reduced(party, server):
    await server.restart(bot_pace=1)  # At no pace, the leaders would be passed over.
    ann, [rival] = await party("quiz", 2, {"questions": 2}, reduced_motion="no-preference")
    await server.advance((await rival.sync()).state["seconds_left"] + 0.1)
    await move_all([rival])
    await ann.sees("Pick an answer")
    await ann.presses("2")
    await ann.sees("got it right")
    await server.advance((await rival.sync()).state["seconds_left"] + 0.1)
    await ann.sees("After question 1 of 2")
    leader = ann.page.locator(".as-leaders .answer").first
    await expect(leader).to_have_css("animation-name", "climb")
    await ann.page.emulate_media(reduced_motion="reduce")
    await expect(leader).to_have_css("animation-name", "none")


async def test_a_full_village_fits_the_big_screen(party, visit):
    await party("werewolf", 24)
    television = await visit(path="#tv", screen="television")
    await expect(television.page.locator(".answer").nth(23)).to_be_in_viewport(ratio=1)


async def test_the_lobby_suggests_what_seats_everyone_and_keeps_the_rest(visit, wire):
    for number in range(9):
        await wire(f"Guest {number}")
    ann = await visit("Ann")
    suggested = ann.page.locator("section", has_text="For the 10 of you")
    await expect(suggested.locator("h3")).to_have_text(["Quiz", "Quips", "Clues", "Werewolf"])
    await expect(suggested).to_contain_text("about 5 minutes")
    await expect(ann.button("Play a bot: Connect 4")).to_be_visible()


async def test_a_list_that_was_unveiled_is_voted_on_from_its_top(party, server):
    ann, others = await party("quips", 8)
    await ann.taps("Use a safety answer")
    for number, each in enumerate(others):
        assert await each.move({"answer": f"{number} {'long words ' * 7}".strip()}) == "ok"
    while (await others[0].sync()).state["view"]["phase"] != "vote":
        await server.advance(others[0].state["seconds_left"])
        unveiled = (await others[0].sync()).state["view"]["unveiled"]
        if unveiled:
            await expect(ann.page.locator(".centre .answer")).to_have_count(len(unveiled))
    await ann.sees("Vote for the best")
    await expect(ann.page.locator(".stage > .cloth")).to_have_js_property("scrollTop", 0)

"""Every screen, held to axe's rules and to the size of a finger and of a small phone."""

import re

import pytest
from playwright.async_api import expect

from scripts.chromium import SCREENS
from tests.support.browser import AXE, missing
from tests.support.hosting import ADMIN_KEY
from tests.support.wire import seat_and_start

pytestmark = pytest.mark.asyncio(loop_scope="session")

LONG_NAME = "W" * 24
VIOLATIONS = """async (options) => (await axe.run(options)).violations.flatMap(({ id, nodes }) =>
    nodes.map((node) => `${id}: ${node.html.slice(0, 90)} ${node.failureSummary}`))"""
MISFITS = """async () => {
    await new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn)));
    const front = document.querySelector("dialog[open]") ?? document.body;
    const faults = [];
    for (const target of front.querySelectorAll("button, input, select, summary, a")) {
        const { width, height, left, right, bottom } = target.getBoundingClientRect();
        const unreachable = target.matches(".room :not(.foyer *)") && bottom > innerHeight;
        if (!target.checkVisibility()) continue;
        const least = target.matches(".fan *, .chequered *") ? 24 : 43.5;
        if (Math.min(width, height) < least || left < 0 || right > innerWidth || unreachable) {
            faults.push(`${width}x${height} at ${left}, ${bottom}: ${target.outerHTML}`);
        }
    }
    for (const box of [document.documentElement, ...front.querySelectorAll("[tabindex='0']")]) {
        if (box.scrollWidth > box.clientWidth + 1) faults.push(`${box.className} is too wide`);
    }
    const { scrollHeight } = document.documentElement;
    if (front.querySelector(".room, .big-screen") && scrollHeight > innerHeight) {
        faults.push("the page scrolls");
    }
    return faults;
}"""


@pytest.fixture
def audit():
    if not AXE.exists():
        missing("The checks of accessibility need axe: run `npm ci`.")

    async def audit(tab, screens=("sideways", "desktop", "narrow")):
        page = tab.page
        if not await page.evaluate("'axe' in window"):
            await page.evaluate(AXE.read_text(encoding="utf-8"))
        await page.evaluate("document.documentElement.classList.add('painted')")
        await expect(page.locator("html")).to_have_css("opacity", "1")
        for screen in screens:
            await page.set_viewport_size(SCREENS[screen]["viewport"])
            assert await page.evaluate(MISFITS) == [], screen
        # Axe cannot judge a colour against a gradient, so the glow behind the page is taken away.
        await page.evaluate("document.body.style.backgroundImage = 'none'")
        for scheme, rules in [("light", {}), ("dark", {"runOnly": ["color-contrast"]})]:
            await page.emulate_media(color_scheme=scheme)
            options = rules | {"resultTypes": ["violations"]}
            assert await page.evaluate(VIOLATIONS, options) == [], scheme

    return audit


async def test_the_door_the_lobby_and_their_sheets(visit, wire, server, audit):
    bob, cy = await wire(LONG_NAME), await wire("Cy")
    await seat_and_start([bob, cy], "connect4")
    await cy.do("resign", match=cy.state["match"])
    await bob.do("create_tournament", game="connect4", format="knockout")
    for _ in range(5):
        await bob.do("add_entrant", tournament=1)
    await bob.do("start_tournament", tournament=1)
    await bob.do("pause", tournament=1)
    ann = await visit()
    await audit(ann)
    await ann.signs_in("M" * 24)
    await ann.sees("The quarter-finals")
    await audit(ann)
    for button, text in [
        ("Rules and options: 2048", "Move limit"),
        ("Standings and history", "A win earns"),
        ("My page", "No matches yet"),
        (re.compile("^Open Connect 4"), "Semi-finals"),
    ]:
        await ann.taps(button)
        await ann.sees(text)
        await audit(ann)
        await ann.presses("Escape")


async def test_a_room_and_each_kind_of_table(visit, wire, audit):
    bob, host, ann = await wire(LONG_NAME), await wire(), await visit("Ann")
    await ann.sees("Here now")
    for game, bots in [("liars-dice", 3), ("2048", 0), ("simple21", 6), ("connect4", 0)]:
        if bob.room:
            await host.do("admin", key=ADMIN_KEY, order="close", subject=bob.room["room"])
            await ann.sees("Here now")
        await bob.do("create", game=game, seats=2 + bots, bots=bots)
        await bob.do("ready")
        await ann.page.evaluate("code => location.hash = code", bob.room["room"])
        await ann.sees("Invite friends")
        if game == "simple21":
            await audit(ann)
        await ann.taps("I'm ready")
        await bob.move((await bob.until("state"))["legal"][0])
        await ann.has_turn()
        await audit(ann)
    await bob.do("resign", match=bob.state["match"])
    await ann.sees("You win!")
    await audit(ann)


@pytest.mark.parametrize(
    ("scene", "tap"), [("passing", "queen of spades"), ("betting", "Pot"), ("promoting", "b2, ♟")]
)
async def test_a_fan_a_bet_and_a_piece_in_hand(duel, audit, scene, tap):
    ann, _ = await duel("showcase", {"scene": scene})
    await ann.taps(tap)
    await audit(ann)


async def test_the_television(visit, wire, audit):
    await seat_and_start([await wire(LONG_NAME), await wire("Cy")], "blackjack")
    tv = await visit(path="#tv", screen="television")
    await tv.sees("Dealer")
    await audit(tv, ["television"])


async def test_a_brackets_final_lies_midway_between_its_semi_finals(visit, wire):
    bob = await wire("Bob")
    await bob.do("create_tournament", game="connect4", format="knockout")
    # House bots could finish their matches before the pause.
    for name in ("Cy", "Di", "Ed", "Flo"):
        await (await wire(name)).do("enter_tournament", tournament=1)
    await bob.do("start_tournament", tournament=1)
    await bob.do("pause", tournament=1)
    tv = await visit(path="#tv", screen="television")
    await tv.sees("To be decided")
    boxes = [await pair.bounding_box() for pair in await tv.page.locator(".pairing").all()]
    upper, lower, final = (box["y"] + box["height"] / 2 for box in boxes)
    assert final == pytest.approx((upper + lower) / 2, abs=1)

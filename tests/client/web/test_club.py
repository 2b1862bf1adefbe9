"""The club's history and a replay, on the page."""

import re

import pytest
from playwright.async_api import expect

pytestmark = pytest.mark.asyncio(loop_scope="session")


async def test_a_guest_replays_their_match_and_finds_the_way_back(duel):
    ann, bob = await duel()
    await bob.do("resign", match=bob.state["match"])
    await ann.taps(re.compile("^Leave"), "My page")
    await ann.sees("Head to head")
    await ann.taps(re.compile("^Connect 4.*with Bob"))
    await ann.sees("Step 0 of 1")
    await expect(ann.page.locator(".replay .table .boards")).to_be_visible()
    await ann.taps("Play")
    await expect(ann.page.locator(".told")).to_contain_text("Bob resigned")
    await ann.taps("First")
    await ann.sees("Step 0 of 1")
    await ann.page.go_back()
    await ann.sees("Head to head")

"""A phone that sleeps and returns. With PAGE_BROWSER set, these run in `firefox` or `webkit`."""

import asyncio
import os
from contextlib import suppress

import pytest
import pytest_asyncio
from playwright.async_api import Error

from tests.support.browser import SHOW, Relay, until
from tests.support.webdriver import driven_tab

pytestmark = pytest.mark.asyncio(loop_scope="session")

HURRY = """() => {
  if (window.hurried) return;
  const later = (window.hurried = setTimeout);
  window.setTimeout = (then, ms) => later(then, ms / 10);
}"""
HAS_CHECKED_HEALTH = """(times) =>
  performance.getEntriesByName(new URL("healthz", location).href).length >= times"""


@pytest_asyncio.fixture(loop_scope="session")
async def relay(server, stack):
    return await stack.enter_async_context(Relay(server.port))


@pytest.fixture
def phone(visit, relay, stack):
    async def open(path=""):
        if not (engine := os.environ.get("PAGE_BROWSER")):
            return await visit("Ann", path, via=relay)
        tab = await stack.enter_async_context(driven_tab(engine))
        await tab.opens(f"http://{relay.address}/{path}")
        await tab.signs_in("Ann")
        return tab

    return open


@pytest_asyncio.fixture(loop_scope="session")
async def match(phone, wire):
    """It is Ann's turn."""
    bob = await wire("Bob")
    await bob.do("create", game="connect4", seats=2, options={"first": "black"})
    await bob.do("ready")
    ann = await phone(f"#{bob.room['room']}")
    await ann.taps("I'm ready")
    await ann.sees("Your turn")
    await bob.sync()
    return ann, bob


async def fall_asleep(ann, relay, server):
    await ann.runs(SHOW, False)
    relay.cut()
    await server.settle()


async def test_a_hidden_page_says_so_at_once_and_again_when_it_is_shown(match):
    ann, bob = match
    await ann.runs(SHOW, False)
    assert (await bob.until("state"))["seconds_left"] == 360
    await ann.runs(SHOW, True)
    assert (await bob.until("state"))["seconds_left"] == 60


@pytest.mark.parametrize("hidden_first", [False, True])
async def test_the_clock_of_a_page_that_is_offline_counts_the_allowance_once(
    match, relay, hidden_first
):
    ann, bob = match
    if hidden_first:
        await ann.runs(SHOW, False)
        await bob.until("state", seconds_left=360)
    relay.lets_dials_through.clear()
    relay.cut()
    await ann.runs(SHOW, True)
    await ann.sees("Reconnecting… Your seat is kept.")
    await ann.sees("5:5")


async def test_a_phone_that_sleeps_through_its_turn_timer_plays_on(
    match, relay, server, monkeypatch
):
    ann, bob = match
    monkeypatch.undo()  # This phone really does leave pings unanswered.
    relay.freeze()
    await server.advance(200)
    await ann.runs(SHOW, True)
    await bob.until("state", seconds_left=pytest.approx(55, abs=10))
    await ann.taps("Column 2")
    assert (await bob.until("state", to_act=[0]))["view"]["columns"][1] == [1]


async def test_a_phone_that_sleeps_in_a_queue_keeps_its_place(phone, wire, relay, server):
    bob, cy = await wire("Bob"), await wire("Cy")
    await bob.do("create", game="connect4", seats=2)
    await cy.do("join", room=bob.room["room"])
    ann = await phone(f"#{bob.room['room']}")
    await ann.sees("You are first in the queue")
    await fall_asleep(ann, relay, server)
    await server.advance(200)
    await cy.do("leave")
    await ann.runs(SHOW, True)
    await ann.taps("I'm ready")
    await bob.send("ready")
    assert (await bob.until("state"))["players"] == ["Bob", "Ann"]


async def test_a_phone_that_sleeps_through_its_call_to_a_pairing_still_plays_it(
    phone, wire, relay, server
):
    bob = await wire("Bob")
    await bob.do("create_tournament", game="connect4", format="knockout")
    await bob.do("enter_tournament", tournament=1)
    ann = await phone()
    await ann.taps("Open Connect 4 knock-out", "Enter")
    await ann.sees("2 entrants")
    await fall_asleep(ann, relay, server)
    await bob.do("start_tournament", tournament=1)
    await server.advance(1)
    await bob.do("ready")
    await server.advance(200)
    await ann.runs(SHOW, True)
    await ann.taps("I'm ready")
    assert sorted((await bob.until("state"))["players"]) == ["Ann", "Bob"]


async def test_a_slow_handshake_is_not_cut_short_when_the_page_is_shown(match, relay):
    ann, bob = match
    relay.lets_dials_through.clear()
    relay.cut()
    await asyncio.wait_for(relay.holds_a_dial.wait(), 20)
    dials = relay.dials
    await ann.runs("() => { dispatchEvent(new Event('pageshow')); }")
    await asyncio.sleep(0.8)
    relay.lets_dials_through.set()
    await bob.until("state", seconds_left=60)
    assert relay.dials == dials


async def test_dials_that_stick_while_http_works_lead_to_one_reload_and_no_more(match, relay):
    ann, _ = match
    await ann.runs(HURRY)
    relay.lets_dials_through.clear()
    relay.cut()

    async def has_reloaded():
        with suppress(Error):  # The page may go while it is being asked.
            return await ann.runs("() => !window.hurried && document.readyState === 'complete'")

    await until(has_reloaded)
    await ann.runs(HURRY)
    await ann.runs("() => { dispatchEvent(new Event('offline')); }")  # It ends the unhurried dial.
    await until(lambda: ann.runs(HAS_CHECKED_HEALTH, 3))
    assert await ann.runs("() => 'hurried' in window")
    relay.lets_dials_through.set()
    await ann.sees("Your turn")
    assert await ann.runs("() => sessionStorage.length") == 0

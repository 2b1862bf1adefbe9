"""What phones and televisions are known to do, each by a mock of it."""

import pytest
from playwright.async_api import expect

from tests.support.browser import SHOW

pytestmark = pytest.mark.asyncio(loop_scope="session")

COUNT_NOTES = """window.notes = 0;
Object.assign(OscillatorNode.prototype, { start: () => notes++, stop() {} });"""
STUCK_SOCKETS = """window.dials = 0;
window.WebSocket = class { static CONNECTING = 0; readyState = 0; number = ++dials; close() {} };"""
WAKE_LOCKS = (
    "window.locks = []; navigator.wakeLock.request = async () => locks[locks.push({}) - 1];"
)


async def reloaded_with(tab, script):
    await tab.page.add_init_script(script)
    await tab.page.reload()


async def test_ios_15_is_told_what_the_page_needs(visit):
    ann = await visit(script="CSS.supports = (_, value) => !/cq/.test(value)")
    await expect(ann.page.locator(".unstarted")).to_contain_text("iOS 16")
    await ann.runs("() => new Promise(requestAnimationFrame)")
    assert await ann.page.get_by_role("textbox").count() == 0


async def test_dials_that_stick_while_the_server_is_unreachable_lead_to_no_reload(visit):
    ann = await visit("Ann")
    await ann.sees("Here now")
    await ann.page.route("**/healthz", lambda route: route.abort())
    await ann.page.clock.install()
    await reloaded_with(ann, STUCK_SOCKETS)
    for _ in range(3):
        async with ann.page.expect_event("requestfailed"):
            await ann.page.clock.run_for(7000)
    assert await ann.runs("[dials > 3, sessionStorage.length]") == [True, 0]


async def test_each_turn_chimes_until_the_sound_is_turned_off_for_good(duel):
    ann, bob = await duel()
    await ann.runs(f"() => {{ {COUNT_NOTES} }}")
    await bob.move({"column": 0})
    await ann.has_turn()
    assert await ann.runs("notes") == 2
    await ann.taps("Column 1")
    await bob.until("state", to_act=[0])
    await bob.move({"column": 1})
    await ann.sees("drops a chip in column 2")
    await ann.has_turn()
    assert await ann.runs("notes") == 4
    await ann.taps("Column 1", "Menu", "Turn the sound off")
    await reloaded_with(ann, COUNT_NOTES)
    await ann.taps("Menu")
    await ann.sees("Turn the sound on")
    await bob.move({"column": 0})
    await ann.sees("Your turn")
    assert await ann.runs("notes") == 0


async def test_the_big_screen_takes_a_wake_lock_again_after_it_was_hidden(visit):
    tv = await visit(path="#tv", screen="desktop", script=WAKE_LOCKS)
    await tv.sees("Scan to play")
    await tv.runs("locks[0].released = true")
    await tv.runs(SHOW, True)
    assert await tv.runs("locks.length") == 2


async def test_on_plain_http_the_big_screen_plays_a_video_with_no_click(visit):
    tv = await visit(path="#tv", screen="desktop", script="delete Navigator.prototype.wakeLock")
    await expect(tv.page.locator("video")).to_have_js_property("videoWidth", 2)
    await expect(tv.page.locator("video")).to_have_js_property("paused", False)

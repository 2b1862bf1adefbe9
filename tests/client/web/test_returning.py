"""Whatever happens to a phone, it leads back to the same seat."""

import pytest
from playwright.async_api import expect

from gamenight_protocol.limits import REVISION
from gamenight_server.storage.backup import back_up, restore
from tests.support.browser import Relay
from tests.support.hosting import ADMIN_KEY

pytestmark = pytest.mark.asyncio(loop_scope="session")

ANN_FIRST = {"first": "black"}


async def test_reloading_and_going_back_keep_the_seat_and_no_url_has_the_token(duel):
    ann, bob = await duel(options=ANN_FIRST)
    urls = []
    ann.page.on("request", lambda request: urls.append(request.url))
    ann.page.on("websocket", lambda socket: urls.append(socket.url))
    await ann.page.reload()
    await ann.has_turn()
    await ann.page.goto("about:blank")
    await ann.page.go_back()
    await ann.taps("Column 2")
    assert (await bob.until("state", to_act=[0]))["view"]["columns"][1] == [1]
    token = await ann.page.evaluate("JSON.parse(Object.values(localStorage)[0]).token")
    assert any(token in frame for frame in ann.sent)
    assert any(url.startswith("ws:") for url in urls)
    assert not any(token in url for url in [*urls, ann.page.url])


async def test_a_move_made_while_the_server_restarts_counts_once(duel, server):
    ann, _ = await duel(options=ANN_FIRST)
    await ann.has_turn()
    await server.stop()
    await ann.sees("Reconnecting… Your seat is kept.")
    await ann.presses("4", "4")
    await server.start()
    await ann.hears("Ann (black) drops a chip in column 4")
    await expect(ann.page.locator("#notices")).to_be_empty()
    assert [cell for cell in await ann.cells() if cell != "empty"] == ["black, latest"]


@pytest.mark.parametrize(("game", "shown"), [("connect4", "Your turn"), ("simple21", "Called off")])
async def test_a_match_that_has_ended_is_shown_as_a_restored_server_has_it(
    duel, server, tmp_path, game, shown
):
    ann, bob = await duel(game, ANN_FIRST if game == "connect4" else None)
    back_up(server.settings.data, tmp_path / "night")
    await bob.do("resign", match=1)
    if game == "simple21":
        await ann.taps("Pass")
    await ann.sees("Play again")
    restore(tmp_path / "night", tmp_path / "restored")
    await server.restart(data=tmp_path / "restored")
    await ann.sees(shown)


async def test_losing_wifi_is_said_and_what_was_missed_is_told_once(duel):
    ann, bob = await duel()
    await ann.sees("Waiting for Bob")
    await ann.page.context.set_offline(True)
    await ann.sees("You are offline. Your seat is kept.")
    await bob.move({"column": 0})
    await ann.page.context.set_offline(False)
    await ann.has_turn()
    assert (await ann.page.locator("#spoken").text_content()).count("drops a chip") == 1


async def test_a_phone_that_wakes_does_not_trust_its_old_socket(duel, server, stack):
    relay = await stack.enter_async_context(Relay(server.port))
    ann, bob = await duel(via=relay)
    await ann.sees("Waiting for Bob")
    relay.freeze()
    await bob.move({"column": 0})
    # The page's own clock stands still, but for the second that it is allowed.
    await ann.page.clock.install(time=0)
    await ann.page.clock.pause_at(1000)
    await ann.page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    await ann.page.clock.run_for(900)
    await expect(ann.page).to_have_title("● Your turn · Connect 4 · gamenight", timeout=5000)


async def test_two_tabs_settle_on_one(duel, visit):
    first, _ = await duel(options=ANN_FIRST)
    second = await visit(beside=first)
    await second.has_turn()
    await first.sees("You are now playing in another tab")
    await first.taps("Play here instead")
    await first.has_turn()
    await second.sees("You are now playing in another tab")


async def test_being_kicked_is_told_once(duel):
    ann, bob = await duel(options=ANN_FIRST)
    await bob.do("admin", key=ADMIN_KEY, order="kick", subject="Ann")
    await ann.sees("The host has removed you.")
    assert await ann.page.get_by_text("removed").filter(visible=True).count() == 1


@pytest.mark.parametrize(("step", "age"), [(-1, "older"), (1, "newer")])
async def test_a_page_that_outlives_its_server_says_once_to_reload_and_keeps_the_seat(
    duel, server, monkeypatch, step, age
):
    ann, _ = await duel(options=ANN_FIRST)
    with monkeypatch.context() as replaced:
        replaced.setattr("gamenight_server.core.commands.hello.REVISION", REVISION + step)
        await server.restart()
        await ann.sees(f"The server is now {age} than this page. Reload the page.")
    assert await ann.page.get_by_text("Reload the page").filter(visible=True).count() == 1
    await ann.taps("Reload")
    await ann.has_turn()


async def test_a_code_moves_the_seat_to_another_device(duel, visit):
    phone, _ = await duel(options=ANN_FIRST)
    await phone.taps("Menu", "Move to another device")
    code = await phone.page.locator("dialog .big-code").inner_text()
    laptop = await visit(screen="desktop")
    await laptop.page.get_by_text("Already playing on another device?").click()
    await laptop.fills("Code", f" {code.lower()}")
    await laptop.taps("Let's play")
    await laptop.has_turn()
    await laptop.page.reload()
    await laptop.has_turn()
    await phone.sees("on another device")


async def test_a_server_that_has_forgotten_everyone_still_lets_them_in(duel, server, tmp_path):
    ann, _ = await duel()
    await server.restart(data=tmp_path / "new")
    await ann.sees("You are no longer in room")
    await ann.taps("Play a bot: Tic-tac-toe")
    await ann.has_turn()


@pytest.mark.parametrize(
    "mishap",
    [
        "localStorage.setItem('gamenight player /', '{\"name\": 7')",
        "Object.defineProperty(window, 'localStorage', { get() { throw new Error('Denied'); } })",
    ],
    ids=["damaged", "blocked"],
)
async def test_the_page_plays_without_its_storage(visit, mishap):
    ann = await visit("Ann", script=mishap)
    await ann.sees("Here now")

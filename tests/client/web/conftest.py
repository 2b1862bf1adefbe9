"""One browser serves all of these tests, so they and their fixtures share an event loop."""

from contextlib import AsyncExitStack
from pathlib import Path

import pytest
import pytest_asyncio

from gamenight.hosting.page_files import read_page
from gamenight_protocol.errors import GamenightError
from gamenight_server.net import timed_connection
from gamenight_server.net.page import MEDIA_TYPES, Page
from gamenight_server.plugins import load_games
from scripts.chromium import SCREENS, chromium, find_chromium
from tests.support.browser import Tab, missing
from tests.support.devices import Devices
from tests.support.hosting import Hosted
from tests.support.line_client import LineClient
from tests.support.wire import Wire

ROOT = Path(__file__).parents[3]
PLUGINS = [
    Path(__file__).with_name("showcase.py"),
    ROOT / "examples" / "tictactoe.py",
    ROOT / "examples" / "liars_dice.py",
    ROOT / "tests" / "releases" / "0383f46" / "examples" / "spoof.py",  # it has no scene
]
UNPAINTED = b"""
html:not(.painted) {
  &, & dialog, & ::backdrop { opacity: 0; }
  & body { background: none; }
  & .cover { content-visibility: hidden; }
}
"""
"""Pixels, and the pictures on the lobby's cards, are a quarter of what a page costs the browser.
Without them every control still has its size and place, and takes its taps."""


@pytest_asyncio.fixture(scope="session", loop_scope="session")
async def browser():
    if not find_chromium():
        missing("The page's tests need Chromium on PATH.")
    async with chromium() as browser:
        yield browser


@pytest.fixture(scope="session")
def devices(browser):
    return Devices(browser)


@pytest.fixture(scope="session")
def served():
    page = read_page()
    page["styles/base.css"] += UNPAINTED
    return {"page": page, "games": load_games(PLUGINS), "seed": 5}


def send_for_keeps(page, file, request, send=Page._send):
    """Scripts and styles do not change during a run, so a used device need not ask for them."""
    response = send(page, file, request)
    if file.media_type in (MEDIA_TYPES[".js"], MEDIA_TYPES[".css"]):
        del response.headers["Cache-Control"]
        response.headers["Cache-Control"] = "max-age=3600"
    return response


@pytest_asyncio.fixture(loop_scope="session")
async def server(browser, served, tmp_path, monkeypatch):
    # The fake clock outruns a browser's pongs, which would make every guest count as away.
    monkeypatch.setattr(
        timed_connection, "GUEST_AWAY_AFTER_SECONDS", timed_connection.SILENCE_SECONDS
    )
    monkeypatch.setattr(Page, "_send", send_for_keeps)
    hosted = Hosted(tmp_path / "server", **served)
    # What a device has kept is good for one port only, so the last is used while it is free.
    try:
        await hosted.start()
    except GamenightError:
        await hosted.start(port=0)
    served["port"] = hosted.port
    hosted.server.publish(f"http://{hosted.address}/", advertised=False)
    yield hosted
    await hosted.stop()


@pytest_asyncio.fixture(loop_scope="session")
async def stack(server):
    async with AsyncExitStack() as stack:
        yield stack


@pytest.fixture
def visit(devices, server, stack):
    """Opens the page on a device of its own, or `beside` another tab, and gives any name.

    A `script` runs before the page's own.
    """
    tabs = []

    async def visit(
        name=None, path="", screen="phone", *, via=server, beside=None, script=None, **options
    ):
        if beside:
            tab = Tab(await beside.page.context.new_page())
        else:
            options = SCREENS[screen] | {"reduced_motion": "reduce"} | options
            tab = await stack.enter_async_context(devices.lend(options))
        tabs.append(tab)
        if script:
            await tab.page.add_init_script(script)
        await tab.page.goto(f"http://{via.address}/{path}")
        if name:
            await tab.signs_in(name)
        return tab

    yield visit
    assert [fault for tab in tabs for fault in tab.faults] == []


@pytest.fixture
def wire(server, stack):
    async def open(name=None):
        opened = await Wire.open(server.address)
        stack.callback(opened.socket.transport.abort)
        if name:
            await opened.do("hello", name=name)
        return opened

    return open


@pytest.fixture
def terminal(server, stack):
    def open(**flags):
        client = LineClient.on(server, **flags)
        stack.push_async_callback(client.close)
        return client

    return open


@pytest.fixture
def duel(visit, wire):
    """Ann, on the page, has followed a link to Bob's room, and their match has begun."""

    async def start(game="connect4", options=None, turn_seconds=60, **device):
        bob = await wire("Bob")
        await bob.do("create", game=game, seats=2, options=options, turn_seconds=turn_seconds)
        await bob.do("ready")
        ann = await visit("Ann", f"#{bob.room['room']}", **device)
        await ann.taps("I'm ready")
        await bob.until("state")
        return ann, bob

    return start

"""One browser serves all of these tests, so they and their fixtures share an event loop."""

from contextlib import AsyncExitStack
from pathlib import Path

import pytest
import pytest_asyncio

from gamenight.hosting.page_files import read_page
from gamenight_server.net import timed_connection
from gamenight_server.plugins import load_games
from scripts.chromium import SCREENS, chromium, find_chromium
from tests.support.browser import Tab, missing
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
html, dialog, ::backdrop { opacity: 0 !important; }
body { background: none !important; }
.cover { content-visibility: hidden; }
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
def games():
    return load_games(PLUGINS)


@pytest.fixture(scope="session")
def page_files():
    files = read_page()
    files["styles/base.css"] += UNPAINTED
    return files


@pytest_asyncio.fixture(loop_scope="session")
async def server(browser, games, page_files, tmp_path, monkeypatch):
    # The fake clock outruns a browser's pongs, which would make every guest count as away.
    monkeypatch.setattr(
        timed_connection, "GUEST_AWAY_AFTER_SECONDS", timed_connection.SILENCE_SECONDS
    )
    hosted = Hosted(tmp_path / "server", page=page_files, games=games, seed=5)
    await hosted.start()
    hosted.server.publish(f"http://{hosted.address}/", advertised=False)
    yield hosted
    await hosted.stop()


@pytest_asyncio.fixture(loop_scope="session")
async def stack(server):
    async with AsyncExitStack() as stack:
        yield stack


@pytest.fixture
def visit(browser, server, stack):
    """Opens the page on a device of its own, or `beside` another tab, and gives any name.

    A `script` runs before the page's own.
    """
    tabs = []

    async def visit(
        name=None, path="", screen="phone", *, via=server, beside=None, script=None, **options
    ):
        if beside:
            device = beside.page.context
        else:
            options = SCREENS[screen] | {"reduced_motion": "reduce"} | options
            device = await stack.enter_async_context(await browser.new_context(**options))
        tabs.append(tab := Tab(await device.new_page()))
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

"""The page in a real browser, used as a person uses it: by what it shows and says."""

import asyncio
import json
import os
import re
from contextlib import suppress
from pathlib import Path

import pytest
from playwright.async_api import expect

PATIENCE_MS = 20_000
BOUNCE_MS = 120
AXE = Path(__file__).parents[2] / "node_modules" / "axe-core" / "axe.min.js"

expect.set_options(timeout=PATIENCE_MS)


async def until(condition):
    """Wait for an async function to return something true."""
    async with asyncio.timeout(PATIENCE_MS / 1000):
        while not await condition():
            await asyncio.sleep(0.05)


def missing(reason):
    """Skip the test, unless this is a run that must have everything."""
    (pytest.fail if os.environ.get("REQUIRE_BROWSER") else pytest.skip)(reason)


SHOW = """(shown) => {
  Object.defineProperty(document, "hidden", { value: !shown, configurable: true });
  document.dispatchEvent(new Event("visibilitychange"));
}"""
"""A driven browser never hides its page, so this tells the page what a phone would."""


class Tab:
    def __init__(self, page):
        self.page = page
        self.faults = []
        """Exceptions, and complaints of the browser's such as a breach of the page's policy."""
        self.sent = []
        page.set_default_timeout(PATIENCE_MS)
        page.on("pageerror", lambda error: self.faults.append(error.stack))
        page.on("console", self._logged)
        page.on("websocket", lambda socket: socket.on("framesent", lambda f: self.sent.append(f)))

    def _logged(self, line):
        # A server that is away is no fault of the page's.
        if line.type == "error" and not re.match("WebSocket conn|Failed to load.*net::", line.text):
            self.faults.append(line.text)

    async def runs(self, function, argument=None):
        return await self.page.evaluate(function, argument)

    def button(self, name):
        """In the open sheet, if there is one."""
        front = self.page.locator("dialog[open], body:not(:has(dialog[open]))")
        return front.get_by_role("button", name=name, exact=isinstance(name, str))

    async def taps(self, *names):
        for name in names:
            await self.button(name).click()

    async def double_taps(self, name):
        """The second tap lands where the first did, once the server's answer has been drawn."""
        await self.button(name).hover()
        box = await self.button(name).bounding_box()
        spot = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        await self.page.mouse.click(*spot)
        await self.page.wait_for_timeout(BOUNCE_MS)
        await self.page.mouse.click(*spot)
        await self.page.wait_for_function("() => !document.querySelector('.shield:not([hidden])')")

    def commands(self, *types):
        return [each for each in map(json.loads, self.sent) if each["type"] in types]

    async def fills(self, label, text):
        await self.page.get_by_role("textbox", name=label).fill(text)

    async def picks(self, label, option):
        await self.page.get_by_role("combobox", name=label).select_option(label=option)

    async def presses(self, *keys):
        for key in keys:
            await self.page.keyboard.press(key)

    async def sees(self, text):
        shown = self.page.locator("#screen, #sheet-body, .notices").get_by_text(text)
        await expect(shown.filter(visible=True).first).to_be_visible()

    async def hears(self, text):
        """As a screen reader would, without being asked."""
        await expect(self.page.locator("#spoken")).to_contain_text(text)

    async def has_turn(self):
        await expect(self.page.get_by_role("heading", name="Your turn")).to_be_visible()

    async def signs_in(self, name):
        await self.fills("Your name", name)
        await self.taps("Let's play")

    async def cells(self):
        return await self.page.get_by_role("cell").locator(".unseen").all_text_contents()


class Relay:
    """The network between a phone and the server. Once frozen, its sockets pass nothing on."""

    def __init__(self, port):
        self._port = port
        self._lines = []
        self.dials = 0
        self.holds_a_dial = asyncio.Event()
        self.lets_dials_through = asyncio.Event()
        """While this is clear, new WebSockets stay CONNECTING, and plain HTTP works."""
        self.lets_dials_through.set()

    async def __aenter__(self):
        self._listener = await asyncio.start_server(self._serve, "127.0.0.1", 0)
        self.address = f"127.0.0.1:{self._listener.sockets[0].getsockname()[1]}"
        return self

    async def __aexit__(self, *_):
        self._listener.close()
        self.lets_dials_through.set()
        self.cut()

    def cut(self):
        for writer in self._lines:
            writer.transport.abort()

    def freeze(self):
        for writer in self._lines:
            writer.transport.pause_reading()

    async def _serve(self, reader, writer):
        far_reader, far_writer = await asyncio.open_connection("127.0.0.1", self._port)
        self._lines += [writer, far_writer]
        await asyncio.gather(self._copy(reader, far_writer), self._copy(far_reader, writer))

    async def _copy(self, reader, writer):
        with suppress(OSError):
            while data := await reader.read(65536):
                if data.startswith(b"GET") and b"upgrade: websocket" in data.lower():
                    self.dials += 1
                    if not self.lets_dials_through.is_set():
                        self.holds_a_dial.set()
                    await self.lets_dials_through.wait()
                if not writer.is_closing():
                    writer.write(data)
        writer.close()

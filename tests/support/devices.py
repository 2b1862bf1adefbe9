"""Devices that serve one test after another, since a page opens far more cheaply on a used one."""

import re
from collections import defaultdict
from contextlib import asynccontextmanager

from tests.support.browser import Tab

WIPE = """() => {
  Storage.prototype.setItem = () => {};
  localStorage.clear();
  sessionStorage.clear();
}"""
"""The page is still running, so it is first kept from saving anything more."""


class Devices:
    def __init__(self, browser):
        self._browser = browser
        self._spare = defaultdict(list)

    @asynccontextmanager
    async def lend(self, options):
        """A blank tab that has no storage and no history, and shares them with no other."""
        spare = self._spare[repr(sorted(options.items()))]
        device = spare.pop() if spare else await _Device.new(self._browser, options)
        yield device.tab
        if device.is_altered or not device.tab.page.url.startswith("http"):
            await device.tab.page.context.close()
        else:
            await device.wipe()
            spare.append(device)


class _Device:
    def __init__(self, page, debugger):
        self.tab = Tab(page)
        self.is_altered = False
        """A test has done something that would outlast a wipe, such as stopping the clock."""
        self._debugger = debugger
        self._watch(page, r"add_|emulate_|expose_|route|set_|on$|once$|close$")
        self._watch(page.context, r"[a-z]")
        self._watch(page.clock, r"[a-z]")
        self._watch(page.keyboard, r"down$")
        self._watch(page.mouse, r"down$")

    @classmethod
    async def new(cls, browser, options):
        page = await (await browser.new_context(**options)).new_page()
        return cls(page, await page.context.new_cdp_session(page))

    async def wipe(self):
        await self.tab.runs(WIPE)
        await self.tab.page.goto("about:blank")
        await self.tab.page.mouse.move(0, 0)
        await self._debugger.send("Page.resetNavigationHistory")
        self.tab.faults.clear()
        self.tab.sent.clear()

    def _watch(self, part, altering_methods):
        def noting(method):
            def call(*arguments, **options):
                self.is_altered = True
                return method(*arguments, **options)

            return call

        for name in dir(part):
            if re.match(altering_methods, name) and callable(getattr(type(part), name)):
                setattr(part, name, noting(getattr(part, name)))

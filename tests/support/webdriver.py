"""The page in Firefox or WebKitGTK. Playwright drives only its own builds of those."""

import asyncio
import json
import shutil
import socket
from contextlib import asynccontextmanager, suppress
from urllib.error import HTTPError, URLError
from urllib.request import ProxyHandler, Request, build_opener

from tests.support.browser import until

DRIVERS = {"firefox": "geckodriver", "webkit": "WebKitWebDriver"}
CAPABILITIES = {"firefox": {"moz:firefoxOptions": {"args": ["-headless"]}}, "webkit": {}}
FIND_BUTTON = """(name) =>
  [...(document.querySelector("dialog[open]") ?? document).querySelectorAll("button")].find(
    (button) => (button.getAttribute("aria-label") ?? button.textContent) === name,
  )"""


async def call(url, body=None, method="POST"):
    def send():
        data = json.dumps(body or {}).encode() if method == "POST" else None
        request = Request(url, data, {"Content-Type": "application/json"}, method=method)
        with build_opener(ProxyHandler({})).open(request, timeout=60) as response:
            return json.load(response)["value"]

    return await asyncio.to_thread(send)


class DrivenTab:
    """It has those of `Tab`'s methods that the tests of sleeping use."""

    def __init__(self, session):
        self._session = session

    async def opens(self, url):
        await call(f"{self._session}/url", {"url": url})

    async def runs(self, function, argument=None):
        script = {"script": f"return ({function})(arguments[0])", "args": [argument]}
        return await call(f"{self._session}/execute/sync", script)

    async def sees(self, text):
        await until(lambda: self.runs("(text) => document.body.innerText.includes(text)", text))

    async def taps(self, *names):
        for name in names:
            await until(lambda name=name: self._tap(name))

    async def signs_in(self, name):
        await self.sees("Your name")
        await self.runs("(name) => { document.querySelector('input').value = name; }", name)
        await self.taps("Let's play")

    async def _tap(self, name):
        with suppress(HTTPError):  # The button may be covered, or have been drawn anew.
            if button := await self.runs(FIND_BUTTON, name):
                await call(f"{self._session}/element/{next(iter(button.values()))}/click")
                return True
        return False


@asynccontextmanager
async def driven_tab(engine):
    assert shutil.which(DRIVERS[engine]), f"{DRIVERS[engine]} is not on PATH."
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    driver = await asyncio.create_subprocess_exec(DRIVERS[engine], f"--port={port}")
    url = f"http://127.0.0.1:{port}"

    async def is_up():
        with suppress(URLError):
            return await call(f"{url}/status", method="GET")

    try:
        await until(is_up)
        made = await call(f"{url}/session", {"capabilities": {"alwaysMatch": CAPABILITIES[engine]}})
        session = f"{url}/session/{made['sessionId']}"
        try:
            yield DrivenTab(session)
        finally:
            await call(session, method="DELETE")
    finally:
        driver.terminate()
        await driver.wait()

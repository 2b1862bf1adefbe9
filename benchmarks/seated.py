"""What a seated phone is sent while 60 other tables play, and how a big screen connects.

Run it as `python -m benchmarks.seated`. It needs Chromium, and exits 1 if a target is missed.
"""

import asyncio
import random
import sys
from contextlib import AsyncExitStack, suppress

from playwright.async_api import Page, WebSocket

from benchmarks.harness import host
from gamenight_client import Client, Refused
from scripts.chromium import SCREENS, chromium

TABLES = 60
SECONDS = 10
MAX_BYTES = 10_000
THINKING_SECONDS = 0.5


class Meter:
    """Counts a page's WebSockets, and the bytes of the messages that they receive."""

    def __init__(self, page: Page) -> None:
        self.sockets = self.bytes = 0
        page.on("websocket", self._watch)

    def _watch(self, socket: WebSocket) -> None:
        self.sockets += 1
        socket.on("framereceived", self._count)

    def _count(self, payload: str | bytes) -> None:
        self.bytes += len(payload.encode() if isinstance(payload, str) else payload)


async def keep_playing(client: Client, luck: random.Random) -> None:
    while True:
        await asyncio.sleep(THINKING_SECONDS * luck.uniform(0.5, 1.5))
        with suppress(Refused):
            if client.state and client.my_turn:
                await client.act(luck.choice(client.state.legal))
            elif client.room and client.room.phase == "waiting":
                await client.ready()


async def fill_tables(stack: AsyncExitStack, address: str) -> None:
    """They are people and not programs, so their results change the scoreboard."""
    for table in range(TABLES):
        pair = [Client(address, name=f"Guest {table}{side}") for side in "ab"]
        owner, rival = [await stack.enter_async_context(client) for client in pair]
        await rival.join((await owner.create("simple21")).room)
        for client in pair:
            stack.callback(asyncio.create_task(keep_playing(client, random.Random(table))).cancel)


async def main(address: str) -> bool:
    async with chromium() as browser, AsyncExitStack() as stack:
        await fill_tables(stack, address)
        bob = await stack.enter_async_context(Client(address, name="Bob"))
        code = (await bob.create("connect4")).room
        await bob.ready()
        phone, television = [await browser.new_page(**SCREENS[s]) for s in ("phone", "television")]
        seated, big_screen = Meter(phone), Meter(television)
        await television.goto(f"http://{address}/#tv")
        await phone.goto(f"http://{address}/#{code}")
        await phone.get_by_role("textbox", name="Your name").fill("Ann")
        await phone.keyboard.press("Enter")
        await phone.get_by_role("button", name="I'm ready").click()
        await phone.get_by_role("heading", name="Waiting for Bob").wait_for()

        seated.bytes = 0
        await asyncio.sleep(SECONDS)
        waiting, seated.bytes = seated.bytes, 0
        await bob.act({"column": 0})
        await phone.get_by_role("heading", name="Your turn").wait_for()
        print(f"In {SECONDS} s beside {TABLES} tables, a seated phone got {waiting:,} bytes.")
        print(f"A move of Connect 4 at its own table cost {seated.bytes:,} bytes.")
        print(f"The big screen opened {big_screen.sockets} connection(s).")
        return waiting < MAX_BYTES and big_screen.sockets == 1


if __name__ == "__main__":
    with host(limit_seconds=120) as server:
        met = asyncio.run(main(server.address))
    sys.exit(0 if met else "A phone is sent too much, or the big screen connects more than once.")

"""How much a phone fetches for the page, and how soon it can use it.

Run it as `python -m benchmarks.page [RUNS]`. It needs Chromium on PATH, and exits 1 if a target is
missed. The network is a relay on loopback: the browser's own throttling would leave out the TCP
handshake, which every file pays for.
"""

import asyncio
import os
import secrets
import statistics
import sys
import time
from contextlib import suppress
from dataclasses import dataclass

from playwright.async_api import Browser, Page

from benchmarks.harness import host
from scripts.chromium import SCREENS, chromium

MAX_BYTES = 100_000
MAX_LOBBY_SECONDS = 1
# Notes when the first frame with a field for the name, or with a game's button, has been drawn.
STOPWATCH = """window.usable = new Promise((resolve) => {
    const look = () => document.querySelector(".door input, .game button")
        ? setTimeout(() => resolve(performance.now() / 1000)) : requestAnimationFrame(look);
    look();
})"""


@dataclass
class Network:
    name: str
    round_trip_seconds: float
    bits_per_second: float
    cpu_slowdown: int
    server_port: int = 0
    downloaded: int = 0
    _busy_until: float = 0

    async def serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        await asyncio.sleep(self.round_trip_seconds)
        far_reader, far_writer = await asyncio.open_connection("127.0.0.1", self.server_port)
        await asyncio.gather(
            self._carry(reader, far_writer, down=False), self._carry(far_reader, writer, down=True)
        )

    async def _carry(
        self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter, *, down: bool
    ) -> None:
        """All connections share one channel, in both directions, as on Wi-Fi."""
        loop, arrival = asyncio.get_running_loop(), 0.0
        with suppress(OSError):
            while data := await reader.read(65536):
                self.downloaded += len(data) * down
                sending = 8 * len(data) / self.bits_per_second
                self._busy_until = max(self._busy_until, time.monotonic()) + sending
                arrival = self._busy_until + self.round_trip_seconds / 2
                loop.call_at(arrival, writer.write, data)
        loop.call_at(arrival + 0.001, writer.close)


NETWORKS = [
    Network("Wi-Fi, CPU / 4", 0.04, 10e6, 4),
    Network("Wi-Fi", 0.04, 10e6, 1),
    Network("4G, CPU / 4", 0.15, 1.6e6, 4),
]
"""The first is held to the targets."""


async def seconds_to_load(page: Page, link: str) -> float:
    await asyncio.sleep(0.5)  # for the browser to finish with the last page
    await page.goto(link, wait_until="commit")
    seconds = float(await page.evaluate("window.usable"))
    await page.wait_for_load_state("networkidle")
    return seconds


async def visit(browser: Browser, network: Network, link: str) -> tuple[float, ...]:
    """Seconds to the name's field, and to the lobby without and with a cache; and bytes in all."""
    async with await browser.new_context(**SCREENS["phone"]) as phone:
        page = await phone.new_page()
        await page.add_init_script(STOPWATCH)
        tools = await phone.new_cdp_session(page)
        await tools.send("Emulation.setCPUThrottlingRate", {"rate": network.cpu_slowdown})
        network.downloaded = 0
        door = await seconds_to_load(page, link)
        # Each visit is from a new device, and the server keeps the last one's name.
        await page.get_by_role("textbox", name="Your name").fill(f"Ann {secrets.token_hex(4)}")
        await page.keyboard.press("Enter")
        await page.get_by_role("button", name="Play bots: Simple 21").click()
        await page.get_by_role("heading", name="Your turn").wait_for()
        downloaded = network.downloaded
        await page.get_by_role("button", name="Leave the room").click()
        await page.get_by_role("button", name="Leave", exact=True).click()
        await page.locator(".lobby").wait_for()
        await tools.send("Network.clearBrowserCache")
        cold = await seconds_to_load(page, link)
        return door, cold, await seconds_to_load(page, link), downloaded


async def main(runs: int, port: int) -> bool:
    print(f"Median (worst) of {runs}, at a load average of {os.getloadavg()[0]:.1f}")
    print(f"{'':<16}{'name, s':>14}{'lobby, s':>14}{'cached, s':>14}{'to a move, bytes':>18}")
    medians: list[tuple[float, float]] = []
    async with chromium() as browser:
        for network in NETWORKS:
            network.server_port = port
            async with await asyncio.start_server(network.serve, "127.0.0.1", 0) as relay:
                link = f"http://127.0.0.1:{relay.sockets[0].getsockname()[1]}/"
                visits = [await visit(browser, network, link) for _ in range(runs)]
            *times, sizes = zip(*visits, strict=True)
            cells = [f"{statistics.median(each):.2f} ({max(each):.2f})" for each in times]
            print(f"{network.name:<16}{''.join(f'{c:>14}' for c in cells)}{max(sizes):>18,}")
            medians.append((statistics.median(times[1]), max(sizes)))
    lobby_seconds, size = medians[0]
    return lobby_seconds < MAX_LOBBY_SECONDS and size < MAX_BYTES


if __name__ == "__main__":
    with host(limit_seconds=600) as server:
        runs = int(sys.argv[1]) if len(sys.argv) > 1 else 5
        met = asyncio.run(main(runs, int(server.address.rpartition(":")[2])))
    sys.exit(0 if met else f"On {NETWORKS[0].name}, the page is too large or too slow.")

"""Retakes the page's pictures in docs/screenshots: `python -m scripts.page_screenshots`.

Given a folder, it also saves there each of those screens at every size, light and dark.
"""

import asyncio
import io
import random
import re
import sys
from contextlib import AsyncExitStack
from pathlib import Path
from typing import Literal

from PIL import Image, ImageDraw
from playwright.async_api import Browser, Page

from gamenight.hosting.page_files import read_page
from gamenight_client import Client
from gamenight_server.plugins import load_games
from gamenight_server.server import Server
from gamenight_server.settings import Settings
from scripts.chromium import SCREENS, chromium

FOLDER = Path(__file__).resolve().parent.parent / "docs" / "screenshots"
SHOWN_ADDRESS = "192.168.1.20:2121"
GUESTS = ("Bob", "Cleo", "Dev", "Esme", "Femi", "Gus", "Hana", "Ivo")
GAP_PIXELS = 20

Scheme = Literal["light", "dark"]


async def take(page: Page, name: str, scheme: Scheme, every: Path | None) -> Image.Image:
    usual = page.viewport_size
    if every and usual:
        for screen, device in SCREENS.items():
            await page.set_viewport_size(device["viewport"])
            for each in ("light", "dark"):
                (await capture(page, each)).save(every / f"{name}-{screen}-{each}.png")
        await page.set_viewport_size(usual)
    return await capture(page, scheme)


async def capture(page: Page, scheme: Scheme) -> Image.Image:
    await page.emulate_media(color_scheme=scheme)
    await page.wait_for_timeout(300)
    return Image.open(io.BytesIO(await page.screenshot(animations="disabled")))


async def phones(browser: Browser, link: str, bob: Client, every: Path | None) -> Image.Image:
    page = await browser.new_page(**SCREENS["phone"])

    async def tap(*names: str) -> None:
        for name in names:
            await page.get_by_role("button", name=name, exact=True).click()

    await page.goto(link)
    await page.get_by_role("textbox", name="Your name").fill("Ann")
    await tap("Let's play")
    await page.locator(".cover .card").first.wait_for()
    pictures = [await take(page, "lobby", "dark", every)]

    await tap("Play solo: Blackjack", "Accept the rules")
    await page.get_by_role("heading", name="Your turn").wait_for()
    pictures.append(await take(page, "blackjack", "light", every))
    await tap("Leave the room", "Leave")

    room = await bob.create("connect4", options={"first": "black"})
    await bob.ready(entropy=False)
    await tap(f"Join {room.room}", "I'm ready")
    for turn, (own, rival) in enumerate(zip("434556", "455662", strict=True)):
        await page.get_by_role("heading", name="Your turn").wait_for()
        await page.keyboard.press(own)
        await page.locator(".cell .disc").nth(2 * turn).wait_for()
        await bob.list_rooms()
        if bob.my_turn:
            await bob.act({"column": int(rival) - 1})
            await page.locator(".cell .disc").nth(2 * turn + 1).wait_for()
    pictures.append(await take(page, "connect4", "dark", every))
    await bob.leave()
    await tap("Leave the room", "Play solo: 2048")

    await page.get_by_role("table").wait_for()
    await page.keyboard.type("asds" * 50, delay=30)
    pictures.append(await take(page, "2048", "light", every))
    await page.close()
    return side_by_side(pictures)


async def card_games(browser: Browser, link: str, every: Path | None) -> Image.Image:
    page = await browser.new_page(**SCREENS["phone"])
    pictures = []

    async def tap(*patterns: str) -> None:
        for pattern in patterns:
            await page.get_by_role("button", name=re.compile(pattern)).click()
            await page.locator(".shield:not([hidden])").first.wait_for(state="detached")

    async def leave(name: str, scheme: Scheme) -> None:
        await page.locator(".my-turn .ring").wait_for()
        pictures.append(await take(page, name, scheme, every))
        await tap("^Leave the room$", "^Leave$")

    await page.goto(link)
    await page.get_by_role("textbox", name="Your name").fill("Zoe")
    await tap("Let's play", "^Play bots: Texas")
    while not await page.locator(".middle .corner").count():
        await tap("^(Call|Check)")
    await tap("^Pot")
    await leave("holdem", "dark")

    await tap("^Play bots: Hearts")
    for place in (3, 8, 12):
        await page.locator(".fan button").nth(place).click()
    await leave("hearts", "light")

    await tap("^Play (bots|solo): Casino", "^Tenth", "^Bet")
    await leave("casino-blackjack", "dark")

    await tap("^Play bots: Liar", "^Bid")
    await leave("liars-dice", "light")
    await page.close()
    return side_by_side(pictures)


async def television(
    browser: Browser, link: str, guests: list[Client], every: Path | None
) -> Image.Image:
    page = await browser.new_page(**SCREENS["television"])
    await page.goto(f"{link}#tv")
    await page.get_by_text("Scan to play").wait_for()
    await take(page, "welcome", "dark", every)
    id = (await guests[0].create_tournament("connect4")).tournament
    for guest in guests:
        await guest.enter_tournament(id)
    await guests[0].start_tournament(id)
    luck = random.Random(2)
    while len((await guests[0].tournament(id)).rounds) < 2:
        await play_a_move_each(guests, luck)
    while sum(bool(g.state and not g.state.result and g.state.turn > 4) for g in guests) < 4:
        await play_a_move_each(guests, luck)
    await page.locator(".live-board:nth-child(2):last-child").wait_for()
    picture = await take(page, "tournament", "dark", every)
    return picture.resize((1280, 720), Image.Resampling.LANCZOS)


async def play_a_move_each(guests: list[Client], luck: random.Random) -> None:
    for guest in guests:
        await guest.list_rooms()
        if guest.state and guest.my_turn:
            await guest.act(luck.choice(guest.state.legal))
        elif guest.room and guest.room.phase == "waiting" and not guest.room.round:
            await guest.ready(entropy=False)
    await asyncio.sleep(0.05)


def side_by_side(pictures: list[Image.Image]) -> Image.Image:
    width, height = pictures[0].size
    rounded = Image.new("1", (width, height))
    ImageDraw.Draw(rounded).rounded_rectangle((0, 0, width - 1, height - 1), 12, fill=1)
    row = Image.new("RGB", (len(pictures) * (width + GAP_PIXELS) - GAP_PIXELS, height), "white")
    for place, picture in enumerate(pictures):
        row.paste(picture, (place * (width + GAP_PIXELS), 0), rounded)
    return row


async def main(every: Path | None) -> None:
    settings = Settings(games=load_games([]), port=0, page=read_page(), seed=7, bot_pace=0)
    async with Server(settings) as server, chromium() as browser, AsyncExitStack() as stack:
        server.publish(f"http://{SHOWN_ADDRESS}/", advertised=False)
        server.addresses = [SHOWN_ADDRESS]
        address = f"127.0.0.1:{server.port}"
        guests = [await stack.enter_async_context(Client(address, name=name)) for name in GUESTS]
        for name, picture in [
            ("phones", await phones(browser, f"http://{address}/", guests[0], every)),
            ("television", await television(browser, f"http://{address}/", guests, every)),
            ("cards", await card_games(browser, f"http://{address}/", every)),
        ]:
            few_colours = picture.quantize(method=Image.Quantize.MAXCOVERAGE, kmeans=1)
            few_colours.save(FOLDER / f"page-{name}.png", optimize=True)


if __name__ == "__main__":
    folder = Path(sys.argv[1]) if len(sys.argv) > 1 else None
    if folder:
        folder.mkdir(parents=True, exist_ok=True)
    asyncio.run(main(folder))

"""Someone at the full-screen client, who presses keys and reads what is drawn."""

import asyncio
from contextlib import asynccontextmanager

from rich.cells import cell_len
from textual.color import Color
from textual.events import Key
from textual.renderables.background_screen import BackgroundScreen

from gamenight_client import Address, Client
from gamenight_client.session.launch import Launch
from gamenight_client.tui.app import PlayerApp
from gamenight_client.tui.page import FRAME_SECONDS
from gamenight_client.tui.projector import Projector
from gamenight_protocol.commands import Viewing

PATIENCE_SECONDS = 15


class Clock:
    now = 100.0

    def __call__(self):
        return self.now


class User:
    def __init__(self, app, pilot):
        self.app, self.pilot = app, pilot

    @property
    def lines(self):
        # As a dialog would see the screen beneath it, with no tint.
        screen = BackgroundScreen(self.app.screen, Color(0, 0, 0, 0))
        drawn = self.app.console.render(screen)
        return "".join(segment.text for segment in drawn).splitlines()

    @property
    def text(self):
        return "\n".join(self.lines)

    @property
    def state(self):
        return self.app.model.state

    async def press(self, *keys):
        """Each one on purpose, a second after the last."""
        for key in keys:
            self.app.clock.now += 1
            self.hammer(key)
            await self.pilot.pause(0)

    def hammer(self, *keys):
        """All at once, before the server can answer the first."""
        for key in keys:
            self.app.post_message(Key("space", key) if key == " " else Key(key, None))

    async def move(self, key):
        await self.until(lambda: self.app.model.my_turn)
        before = self.state
        await self.press(key)
        await self.until(lambda: self.state is not before)

    async def type(self, text):
        self.hammer(*text)
        await self.press("enter")

    def find(self, text):
        row, line = next((row, line) for row, line in enumerate(self.lines) if text in line)
        return cell_len(line[: line.index(text)]), row

    async def click(self, text):
        await self.sees(text)
        await self.pilot.click(offset=self.find(text))

    async def until(self, condition):
        try:
            async with asyncio.timeout(PATIENCE_SECONDS):
                while not condition():
                    await asyncio.sleep(FRAME_SECONDS)
        except TimeoutError:
            raise AssertionError(f"It never came. The screen is:\n{self.text}") from None

    async def sees(self, *texts):
        def are_shown():
            shown = self.text
            return all(text in shown for text in texts)

        await self.until(are_shown)


@asynccontextmanager
async def at(app, size=(80, 24)):
    async with app.run_test(size=size, notifications=True) as pilot:
        user = User(app, pilot)
        await user.until(lambda: len(app.screen_stack) > 1 or app.failure)
        yield user


def playing(server, size=(80, 24), **launch):
    launch = Launch(
        address=Address.parse(server.address), **{"name": "Ann", "seeded": True} | launch
    )
    return at(PlayerApp(launch, Clock()), size)


def spectator(server):
    return Client(server.address, name="Spectator", bot=True, screens=Viewing())


def projector(server, size=(80, 24)):
    return at(Projector(spectator(server), Clock()), size)

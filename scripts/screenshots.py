"""Takes the screenshots in docs/screenshots, by playing real matches on a server of its own.

Run it as `python scripts/screenshots.py [FOLDER]`.
"""

import asyncio
import os
import re
import sys
from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, asynccontextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import cast

from textual.pilot import Pilot

from gamenight_client import Address, Client
from gamenight_client.session.launch import Launch
from gamenight_client.tui.app import PlayerApp
from gamenight_client.tui.base_app import BaseApp
from gamenight_client.tui.projector import Projector
from gamenight_protocol.commands import Viewing
from gamenight_protocol.screens import LobbyScreen
from gamenight_server.plugins import load_games
from gamenight_server.server import Server
from gamenight_server.settings import Settings

SEED = 7
PATIENCE_SECONDS = 20
HUMAN_PAUSE_SECONDS = 0.35  # any quicker, and the client takes a key for a doubled one
FOLDER = Path(__file__).parent.parent / "docs" / "screenshots"
EXAMPLES = [
    FOLDER.parents[1] / "examples" / f"{name}.py"
    for name in ("tictactoe", "liars_dice", "chess_game")
]
_WEB_FONT = re.compile(r"@font-face \{.*?\}", re.DOTALL)


async def until(condition: Callable[[], object]) -> None:
    async with asyncio.timeout(PATIENCE_SECONDS):
        while not condition():
            await asyncio.sleep(0.01)


class Camera:
    def __init__(self, pilot: Pilot[str], app: BaseApp, folder: Path) -> None:
        self.pilot, self.app, self.folder = pilot, app, folder

    async def press(self, *keys: str) -> None:
        for key in keys:
            await asyncio.sleep(HUMAN_PAUSE_SECONDS)
            await self.pilot.press(key)

    async def move(self, key: str) -> None:
        await until(lambda: self.app.model.my_turn)
        await self.press(key)

    async def shoot(self, name: str) -> None:
        await self.pilot.pause(HUMAN_PAUSE_SECONDS)
        picture = self.app.export_screenshot(title="gamenight", simplify=True)
        # Without this, some renderers drop the spaces that a run of text starts with.
        picture = picture.replace("<svg ", '<svg xml:space="preserve" ', 1)
        (self.folder / f"{name}.svg").write_text(_WEB_FONT.sub("", picture), encoding="utf-8")
        print(name)


class Studio:
    def __init__(self, address: Address, folder: Path, stack: AsyncExitStack) -> None:
        self.address, self._folder, self._stack = address, folder, stack
        self._home = Path(stack.enter_context(TemporaryDirectory()))  # so that there is one Ann

    async def friend(self, name: str) -> Client:
        return await self._stack.enter_async_context(Client(self.address, name=name))

    @asynccontextmanager
    async def filming(
        self, app: BaseApp, size: tuple[int, int] = (80, 24)
    ) -> AsyncIterator[Camera]:
        async with app.run_test(size=size) as pilot:
            await until(lambda: len(app.screen_stack) > 1)
            yield Camera(pilot, app, self._folder)
            await app.model.players.leave()

    def player(self, game: str | None = None, seats: int | None = None, bots: int = 0) -> PlayerApp:
        launch = Launch(
            address=self.address,
            name="Ann",
            game=game,
            seats=seats,
            bots=bots,
            seeded=True,
            home=self._home,
        )
        return PlayerApp(launch)


async def move(client: Client, action: object) -> None:
    await until(lambda: client.my_turn)
    await client.act(action)


async def simple21(studio: Studio, bob: Client) -> None:
    async with studio.filming(studio.player("simple21", seats=4)) as camera:
        await bob.quick_match("simple21", seats=4)
        await camera.press("b", "b")
        await bob.chat("Ready when you are")
        await camera.shoot("room")
        await bob.ready(entropy=False)
        await camera.move("t")
        await move(bob, {"move": "pass"})
        await bob.chat("Beat that!")
        await until(lambda: camera.app.model.my_turn)
        await camera.shoot("simple21")
        await camera.move("p")
    await bob.leave()


async def blackjack(studio: Studio) -> None:
    async with studio.filming(studio.player("blackjack", seats=3, bots=2)) as camera:
        await camera.press("y")
        await until(lambda: camera.app.model.my_turn)
        await camera.shoot("blackjack")


async def connect4(studio: Studio, bob: Client) -> None:
    async with studio.filming(studio.player("connect4")) as camera:
        await bob.quick_match("connect4")
        await bob.ready(entropy=False)
        for ours, theirs in [(4, 5), (5, 6), (3, 6), (6, 7), (7, 7)]:
            await camera.move(str(ours))
            await move(bob, {"column": theirs - 1})
        await camera.move("7")
        await camera.shoot("connect4-won")
    await bob.leave()


async def examples(studio: Studio, bob: Client) -> None:
    async with studio.filming(studio.player("tictactoe")) as camera:
        await bob.quick_match("tictactoe")
        await bob.ready(entropy=False)
        for ours, theirs in [(5, 1), (3, 7)]:
            await camera.move(str(ours))
            await move(bob, {"square": theirs - 1})
        await camera.shoot("tictactoe")
    await bob.leave()
    async with studio.filming(studio.player("liars-dice", seats=3, bots=2), (92, 24)) as camera:
        await camera.move("enter")
        await camera.move("right")
        await camera.shoot("liars-dice")


async def race(studio: Studio, rivals: list[Client]) -> None:
    async with studio.filming(studio.player("2048", seats=4)) as camera:
        for rival in rivals:
            await rival.quick_match("2048", seats=4)
            await rival.ready(entropy=False)
        ways = ["down", "left", "right", "up"]
        for habit, racer in enumerate([camera.app.model.client, *rivals]):
            await slide(racer, ways[habit:] + ways[:habit], moves=140 - 15 * habit)
        await rivals[0].chat("How are you so fast?")
        await camera.shoot("2048")
    for rival in rivals:
        await rival.leave()


async def slide(racer: Client, ways: list[str], moves: int) -> None:
    await until(lambda: racer.my_turn)
    for _ in range(moves):
        if racer.state and racer.state.legal:
            await racer.act(min(racer.state.legal, key=lambda action: ways.index(action["move"])))


async def evening(studio: Studio, bob: Client, cleo: Client, dev: Client) -> None:
    await bob.create("simple21", seats=4)
    await cleo.create("connect4")
    async with studio.filming(studio.player()) as camera:
        await dev.chat("Anyone for a 2048 race?")
        await dev.create("2048", seats=3)
        await until(lambda: len(cast(LobbyScreen, camera.app.model.main).rooms) == 3)
        await camera.shoot("lobby")
        await camera.press("down", "down", "down", "n")
        await camera.shoot("new-room")
    for friend in (bob, cleo, dev):
        await friend.leave()


async def knock_out(studio: Studio, friends: list[Client]) -> None:
    id = (await friends[0].create_tournament("connect4", "knockout")).tournament
    for friend in friends:
        await friend.enter_tournament(id)
    await friends[0].start_tournament(id)
    for friend in friends:
        await until(partial(getattr, friend, "room"))
        await friend.ready(entropy=False)
    for _ in range(5):
        for place, friend in enumerate(friends):
            if friend.state and friend.my_turn:
                await friend.act({"column": (place + friend.state.turn**2) % 5 + 1})
    projector = Projector(Client(studio.address, name="Spectator", bot=True, screens=Viewing()))
    async with studio.filming(projector, (160, 45)) as camera:
        await until(lambda: len(projector.model.positions) == len(friends) // 2)
        # The boards are drawn only once their panels have been laid out.
        await until(lambda: "○" in projector.export_screenshot())
        await camera.shoot("projector")


async def card_games(studio: Studio) -> None:
    async with studio.filming(studio.player("hearts", seats=4, bots=3)) as camera:
        await camera.move("space")
        await camera.press("right", "right", "right", "space", "right", "right", "space", "left")
        await camera.shoot("hearts-pass")
        await camera.press("enter")
        await until(lambda: camera.app.model.my_turn)
        await camera.shoot("hearts")
    async with studio.filming(studio.player("holdem", seats=6, bots=5)) as camera:
        await camera.move("k")
        await camera.move("up")
        await camera.press("up", "up")
        await camera.shoot("holdem")


async def chess(studio: Studio, bob: Client) -> None:
    async with studio.filming(studio.player("chess")) as camera:
        await bob.quick_match("chess")
        await bob.ready(entropy=False)
        for ours, theirs in [("e2e4", "e7e5"), ("g1f3", "b8c6"), ("f1c4", "g8f6")]:
            await move(camera.app.model.client, {"move": ours})
            await move(bob, {"move": theirs})
        await camera.move("f")
        await camera.press("3", "enter", "up")
        await camera.shoot("chess")
    await bob.leave()


async def main(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    games = load_games(EXAMPLES)
    settings = Settings(data=None, bind="127.0.0.1", port=0, games=games, seed=SEED, bot_pace=0)
    async with Server(settings) as server, AsyncExitStack() as stack:
        studio = Studio(Address("127.0.0.1", server.port), folder, stack)
        bob, cleo, dev = [await studio.friend(name) for name in ("Bob", "Cleo", "Dev")]
        await simple21(studio, bob)
        await blackjack(studio)
        await connect4(studio, bob)
        await race(studio, [bob, cleo, dev])
        await examples(studio, bob)
        await evening(studio, bob, cleo, dev)
        await card_games(studio)
        await chess(studio, bob)
        more = [await studio.friend(name) for name in ("Eve", "Finn", "Gus", "Hana", "Ivy")]
        server.hub.world.page = "http://192.168.1.20:2121/"
        await knock_out(studio, [bob, cleo, dev, *more])


if __name__ == "__main__":
    os.environ.pop("NO_COLOR", None)
    os.environ.setdefault("GAMENIGHT_THEME", "dark")
    asyncio.run(main(Path(sys.argv[1]) if len(sys.argv) > 1 else FOLDER))

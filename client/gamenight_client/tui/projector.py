"""The screen for a projector: it follows the whole evening, and needs nobody at its keys."""

import time
from collections.abc import Callable

from gamenight_client.connection.client import Client
from gamenight_client.session.local_players import LocalPlayers
from gamenight_client.session.model import Model
from gamenight_client.tui.base_app import BaseApp
from gamenight_client.tui.pages.projector import ProjectorPage
from gamenight_protocol.commands import Open


class Projector(BaseApp):
    def __init__(self, client: Client, clock: Callable[[], float] = time.monotonic) -> None:
        super().__init__(f"Connecting to {client.address}…", clock)
        self.model = Model(LocalPlayers([client]), clock)

    async def drive(self) -> None:
        async with self.model.connect():
            await self.model.client.send(Open("big"))
            self.push_screen(ProjectorPage(self.model))
            await self.follow()

"""The screen for a projector: it follows the whole evening, and needs nobody at its keys."""

import time
from collections.abc import Callable

from gamenight_client.connection.client import Client
from gamenight_client.session.live_tables import LiveTables
from gamenight_client.session.local_players import LocalPlayers
from gamenight_client.session.model import Model
from gamenight_client.session.news import LobbyChanged, News
from gamenight_client.tui.base_app import BaseApp
from gamenight_client.tui.pages.projector import ProjectorPage


class Projector(BaseApp):
    def __init__(
        self, new_client: Callable[[], Client], clock: Callable[[], float] = time.monotonic
    ) -> None:
        client = new_client()
        super().__init__(f"Connecting to {client.address}…", clock)
        self.model = Model(LocalPlayers([client]), clock)
        self.tables = LiveTables(self.model, new_client)
        self._asked_for: set[int] = set()

    async def drive(self) -> None:
        page = self._page = ProjectorPage(self.model, self.tables)
        async with self.model.connect():
            client = self.model.client
            page.attempt(client.list_rooms(follow=True))
            page.attempt(client.scoreboard(follow=True))
            page.attempt(self.tables.run())
            self.push_screen(page)
            await self.follow()

    async def react(self, news: News) -> None:
        if isinstance(news, LobbyChanged):
            for id in {each.tournament for each in self.model.lobby.tournaments} - self._asked_for:
                self._asked_for.add(id)
                self._page.attempt(self.model.client.tournament(id, follow=True))

"""Several matches watched at once. A connection is in one room at most, so each takes its own."""

import asyncio
from collections.abc import Callable
from contextlib import AsyncExitStack, suppress
from dataclasses import dataclass

from gamenight_client.connection.client import Client
from gamenight_client.session.auto_watch import LOOK_AROUND_SECONDS, AutoWatch
from gamenight_client.session.local_players import LocalPlayers
from gamenight_client.session.model import Model
from gamenight_client.session.news import MatchChanged
from gamenight_protocol.errors import GamenightError

RETRY_SECONDS = 10


@dataclass
class LiveTable:
    auto_watch: AutoWatch
    latest: MatchChanged | None = None
    """It outlasts the room: players often leave the moment that they have seen a result."""
    last_news: str = ""

    @property
    def worth_showing(self) -> bool:
        return self.auto_watch.model.in_match or self.auto_watch.lingering

    async def follow(self) -> None:
        with suppress(GamenightError):  # the lobby's connection hears of it too
            async for news in self.auto_watch.model:
                if isinstance(news, MatchChanged):
                    told = news.position.news_since(news.before, minor=False)
                    self.last_news = told[-1] if told else self.last_news if news.before else ""
                    self.latest = news


class LiveTables:
    def __init__(self, lobby: Model, new_client: Callable[[], Client]) -> None:
        self.capacity = 1
        """How many the screen has room for."""
        self._lobby = lobby
        self._new_client = new_client
        self._tables: list[LiveTable] = []
        self._visited: dict[str, float] = {}
        self._retry_at = 0.0

    @property
    def shown(self) -> list[LiveTable]:
        return [table for table in self._tables if table.worth_showing][: self.capacity]

    async def run(self) -> None:
        async with AsyncExitStack() as stack:
            while True:
                playing = sum(room.phase == "playing" for room in self._lobby.lobby.rooms)
                if len(self._tables) < min(playing, self.capacity):
                    await self._connect(stack)
                for table in self._tables:
                    if table.worth_showing or len(self.shown) < self.capacity:
                        await table.auto_watch.move_on(self._lobby.lobby, self._watched())
                await asyncio.sleep(LOOK_AROUND_SECONDS)

    def _watched(self) -> set[str]:
        return {room.room for table in self._tables if (room := table.auto_watch.model.room)}

    async def _connect(self, stack: AsyncExitStack) -> None:
        """A server that is full, or locked, leaves the screen with the tables that it has."""
        clock = self._lobby.clock
        if clock() < self._retry_at:
            return
        model = Model(LocalPlayers([self._new_client()]), clock)
        try:
            await stack.enter_async_context(model.connect())
        except GamenightError:
            self._retry_at = clock() + RETRY_SECONDS
            return
        self._tables.append(table := LiveTable(AutoWatch(model, self._visited)))
        stack.callback(asyncio.create_task(table.follow()).cancel)

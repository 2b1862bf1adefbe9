"""A spectator who goes from table to table, and sees each match through to its result."""

import asyncio
from contextlib import suppress

from gamenight_client.connection.client import Client
from gamenight_client.connection.errors import Interrupted
from gamenight_client.session.model import Model
from gamenight_protocol.errors import Refused
from gamenight_protocol.messages import Rooms
from gamenight_protocol.text import printable

RESULT_SECONDS = 8
IDLE_SECONDS = 120  # a table without a turn timer may stand still all night
LOOK_AROUND_SECONDS = 0.2


def join_line(client: Client) -> str:
    """What a friend should type, which may not be the address that this client used."""
    return f"gamenight join {printable(next(iter(client.welcome.addresses), str(client.address)))}"


class AutoWatch:
    def __init__(self, model: Model) -> None:
        self._model, self._client = model, model.client
        self._visited: dict[str, float] = {}
        self._listing: Rooms | None = None
        self._playing: list[str] = []

    @property
    def lingering(self) -> bool:
        """Whether a result is still too fresh to be taken off the screen."""
        return self._model.clock() < self._model.result_came_at + RESULT_SECONDS

    async def run(self) -> None:
        await self._client.list_rooms(follow=True)
        while True:
            with suppress(Refused, Interrupted):  # a room may close while we walk over to it
                await self._move_on()
            await asyncio.sleep(LOOK_AROUND_SECONDS)

    async def _move_on(self) -> None:
        model, here = self._model, self._model.room
        if model.lobby is not self._listing:
            self._listing = model.lobby
            self._playing = [room.room for room in model.lobby.rooms if room.phase == "playing"]
            self._visited = {r: then for r, then in self._visited.items() if r in self._playing}
        lively = model.clock() - model.state_came_at < IDLE_SECONDS
        if self.lingering or (here and here.phase == "playing" and lively):
            return
        others = [room for room in self._playing if here is None or room != here.room]
        if not others:
            return
        room = min(others, key=lambda room: self._visited.get(room, float("-inf")))
        self._visited[room] = model.clock()
        self._playing.remove(room)  # so that one that refuses us is not asked again at once
        if here:
            await self._client.leave()
        await self._client.watch(room)

"""A spectator who goes from table to table, and sees each match through to its result."""

import asyncio
import math
from collections.abc import Collection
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
    def __init__(self, model: Model, visited: dict[str, float] | None = None) -> None:
        """Several that share `visited` take the rooms in turn."""
        self.model = model
        self._visited = {} if visited is None else visited
        self._refused: tuple[Rooms | None, set[str]] = (None, set())

    @property
    def lingering(self) -> bool:
        """Whether a result is still too fresh to be taken off the screen."""
        return self.model.clock() < self.model.result_came_at + RESULT_SECONDS

    async def run(self) -> None:
        await self.model.client.list_rooms(follow=True)
        while True:
            await self.move_on(self.model.lobby)
            await asyncio.sleep(LOOK_AROUND_SECONDS)

    async def move_on(self, lobby: Rooms, watched: Collection[str] = ()) -> None:
        """When it is time, go to the playing room, not yet `watched`, that has waited longest."""
        model, here, visited = self.model, self.model.room, self._visited
        if lobby is not self._refused[0]:  # one that refuses us is not asked again at once
            self._refused = (lobby, set())
        lively = model.clock() - model.state_came_at < IDLE_SECONDS
        if self.lingering or (here and here.phase == "playing" and lively):
            return
        playing = [room.room for room in lobby.rooms if room.phase == "playing"]
        for over in visited.keys() - playing:
            del visited[over]
        passed_over = {*watched, *self._refused[1], here and here.room}
        if others := [room for room in playing if room not in passed_over]:
            room = min(others, key=lambda room: visited.get(room, -math.inf))
            visited[room] = model.clock()
            self._refused[1].add(room)
            with suppress(Refused, Interrupted):  # a room may close while we walk over to it
                if here:
                    await model.client.leave()
                await model.client.watch(room)

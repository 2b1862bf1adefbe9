"""The people at one keyboard, usually one, each with a connection of their own."""

import asyncio
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from functools import partial

from gamenight_client.connection.client import Client
from gamenight_client.connection.events import Event
from gamenight_protocol.errors import GamenightError
from gamenight_protocol.messages import State


class LocalPlayers:
    def __init__(self, clients: Sequence[Client]) -> None:
        self.clients = clients
        self.client = clients[0]
        """For all that is not a move: the lobby, the room, chat."""
        self.hot_seat = len(clients) > 1

    @asynccontextmanager
    async def connect(
        self, heard: Callable[[Client, Event], None], ended: Callable[[GamenightError], None]
    ) -> AsyncIterator[None]:
        async def await_end(client: Client) -> None:
            try:
                async for _ in client:
                    pass  # `heard` has had it already.
            except GamenightError as error:
                ended(error)

        async with AsyncExitStack() as stack:
            for client in self.clients:
                client.observers.append(partial(heard, client))
                await stack.enter_async_context(client)
                stack.callback(asyncio.create_task(await_end(client)).cancel)
            yield

    def viewer(self, state: State | None) -> Client:
        """The client whose view this is."""
        if not self.hot_seat:
            return self.client
        name = state.players[state.seat] if state and state.seat is not None else None
        return next((each for each in self.clients if each.name == name), self.client)

    async def follow(self) -> None:
        """Bring the others to the first one's room."""
        for client in self.clients[1:]:
            if self.client.room:
                await client.join(self.client.room.room)

    async def leave(self) -> None:
        for client in reversed(self.clients):
            if client.room is not None:
                await client.leave()

    def next_to_move(self, state: State) -> Client:
        if not self.hot_seat:  # A crowd's state may come without its names.
            return self.client
        names = {state.players[seat] for seat in state.to_act}
        # Before its welcome a client has no name, and no state either.
        present = (each for each in self.clients if each.room is not None)
        return next((each for each in present if each.name in names), self.client)

"""The people at one keyboard, usually one, each with a connection of their own."""

import asyncio
from collections.abc import Sequence
from pathlib import Path
from typing import Self

from gamenight_client.best_scores import BestScores
from gamenight_client.client import Client
from gamenight_client.events import Event
from gamenight_protocol.errors import ErrorCode, GamenightError, Refused
from gamenight_protocol.messages import Left, State, Welcome


class Party:
    """One stream of events for a front end to draw, however many share the keyboard.

    The events are those of the first client, except that each state is as seen by whichever of
    the party is to move.
    """

    def __init__(
        self, clients: Sequence[Client], *, entropy: bool = True, scores_file: Path | None = None
    ) -> None:
        self.clients = clients
        self.client = clients[0]
        """For all that is not a move: the lobby, the room, chat."""
        self.state: State | None = None
        """The latest, which may be ahead of the event being handled."""
        self.best_scores = BestScores(self.client, scores_file)
        self._entropy = entropy
        self._events: asyncio.Queue[Event | GamenightError] = asyncio.Queue()
        self._listeners: list[asyncio.Task[None]] = []
        self.client.observers.append(self.best_scores.observe)
        for client in clients:
            self._observe(client)

    async def __aenter__(self) -> Self:
        self._listeners = [asyncio.create_task(self._await_end(each)) for each in self.clients]
        return self

    async def __aexit__(self, *_: object) -> None:
        self.best_scores.save()
        for listener in self._listeners:
            listener.cancel()
        await asyncio.gather(*self._listeners, return_exceptions=True)

    def __aiter__(self) -> Self:
        return self

    async def __anext__(self) -> Event:
        """The next event. Raises `Disconnected` once a connection is over for good."""
        event = await self._events.get()
        if isinstance(event, GamenightError):
            self._events.put_nowait(event)
            raise event
        return event

    @property
    def hot_seat(self) -> bool:
        return len(self.clients) > 1

    @property
    def has_news(self) -> bool:
        """Whether an event is waiting."""
        return not self._events.empty()

    @property
    def mover(self) -> Client:
        """The client whose view `state` is."""
        return self._viewer(self.state) if self.state else self.client

    @property
    def my_turn(self) -> bool:
        """Whether `state` asks for a move that has not been sent yet."""
        return self.mover.my_turn and self.mover.state is self.state

    @property
    def playing(self) -> bool:
        """Whether one of the party has a seat in a running match, and has not withdrawn."""
        state = self.state
        if state is None or state.seat is None or state.result:
            return False
        return all(each.seat != state.seat for each in state.withdrawn)

    async def settled(self) -> None:
        """Let the task that reads the events catch up."""
        while self.has_news:
            await asyncio.sleep(0)

    async def act(self, action: object, state: State | None = None) -> None:
        state = state or self.state
        await (self._viewer(state) if state else self.client).act(action, state)

    async def ready(self) -> None:
        for client in self.clients:
            try:
                await client.ready(entropy=self._entropy)
            except Refused as refusal:
                if refusal.code != ErrorCode.STALE_TURN:
                    raise
                # The room drew a new secret as we spoke, and we have heard of it by now.
                await client.ready(entropy=self._entropy)

    async def resign(self) -> None:
        """Withdraw whoever is to move."""
        await self.mover.resign()

    async def leave(self) -> None:
        for client in reversed(self.clients):
            if client.room is not None:
                await client.leave()

    def _viewer(self, state: State) -> Client:
        name = None if state.seat is None else state.players[state.seat]
        return next((each for each in self.clients if each.name == name), self.client)

    def _next_to_move(self, state: State) -> Client:
        names = {state.players[seat] for seat in state.to_act}
        # Before its welcome a client has no name, and no state either.
        present = (each for each in self.clients if each.room is not None)
        return next((each for each in present if each.name in names), self.client)

    def _observe(self, client: Client) -> None:
        def forward(event: Event) -> None:
            speaker = self._next_to_move(event) if isinstance(event, State) else self.client
            if client is speaker:
                if isinstance(event, State | Left | Welcome):
                    self.state = event if isinstance(event, State) else None
                self._events.put_nowait(event)

        client.observers.append(forward)

    async def _await_end(self, client: Client) -> None:
        try:
            async for _ in client:
                pass  # `forward` has had it already
        except GamenightError as error:
            self._events.put_nowait(error)

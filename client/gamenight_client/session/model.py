"""What the server is showing those at this keyboard. Only the model writes it."""

import asyncio
import time
from collections import defaultdict
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Self

from msgspec.structs import replace

from gamenight_client.connection.client import Client
from gamenight_client.connection.events import Event, Reconnected, Reconnecting
from gamenight_client.saved.best_scores import BestScores
from gamenight_client.scenes.position import Position
from gamenight_client.session.local_players import LocalPlayers
from gamenight_client.session.news import MatchChanged, News, ScreenChanged
from gamenight_client.session.screens import OpenScreens
from gamenight_protocol.errors import GamenightError
from gamenight_protocol.messages import (
    BestScore,
    Error,
    GameInfo,
    Notice,
    Screens,
    State,
    Welcome,
)
from gamenight_protocol.screens import Banner, BigScreen, MainScreen, RoomScreen, Sheet
from gamenight_protocol.text import printable
from gamenight_protocol.wording import counted


class Model:
    """Up to date whenever a command returns. Iterating over it gives the news, in order."""

    def __init__(
        self,
        players: LocalPlayers,
        clock: Callable[[], float] = time.monotonic,
        scores_file: Path | None = None,
    ) -> None:
        self.players = players
        self.client = players.client
        self.clock = clock
        self.positions: dict[int, Position] = {}
        """By match. A big screen has several."""
        self.reconnecting = False
        self._screens: dict[Client, OpenScreens] = defaultdict(OpenScreens)
        self._came_at: dict[str | int, float] = {}
        """When each field of the main screen, and each match's state, last arrived."""
        self._last_chat = 0
        self._best_scores = BestScores(scores_file)
        self._news: asyncio.Queue[News | GamenightError] = asyncio.Queue()

    @asynccontextmanager
    async def connect(self) -> AsyncIterator[Self]:
        async with self.players.connect(self._note, self._news.put_nowait):
            try:
                yield self
            finally:
                self._best_scores.save()

    def __aiter__(self) -> Self:
        return self

    async def __anext__(self) -> News:
        """Raises `Disconnected` once a connection is over for good."""
        news = await self._news.get()
        if isinstance(news, GamenightError):
            self._news.put_nowait(news)
            raise news
        return news

    @property
    def has_news(self) -> bool:
        return not self._news.empty()

    async def settled(self) -> None:
        """Let the task that reads the news catch up."""
        while self.has_news:
            await asyncio.sleep(0)

    @property
    def main(self) -> MainScreen:
        return self._screens[self.client].main

    @property
    def sheet(self) -> Sheet | None:
        return self._screens[self.client].sheet

    @property
    def room(self) -> RoomScreen | None:
        """During a match at a shared keyboard, as it is for whoever is to move."""
        main = self._screens[self.mover].main
        return main if isinstance(main, RoomScreen) else None

    @property
    def game(self) -> GameInfo:
        assert self.room is not None
        return self.client.game(self.room.game)

    @property
    def position(self) -> Position | None:
        """Of the room's running match, or else of its last."""
        match = self.main.match if isinstance(self.main, RoomScreen) else None
        return None if match is None else self.positions.get(match)

    @property
    def state(self) -> State | None:
        return self.position.state if self.position else None

    @property
    def in_step(self) -> bool:
        """False between a screen that starts or ends a match, and the state that follows it."""
        is_running = self.state is not None and self.state.result is None
        return self.room is None or self.room.running == is_running

    @property
    def mover(self) -> Client:
        """The client whose view `position` is."""
        return self.players.viewer(self.state)

    @property
    def playing(self) -> bool:
        return self.room is not None and self.room.playing

    @property
    def my_turn(self) -> bool:
        """Whether `state` asks for a move that has not been sent yet."""
        return self.mover.my_turn and self.mover.state is self.state

    @property
    def may_move(self) -> bool:
        """Whether a move can be made now, be it asked for or not."""
        if (position := self.position) is None:
            return False
        return self.my_turn if position.state.legal else self.playing and position.has_moves

    @property
    def banner(self) -> Banner | None:
        """The room's, or else its match's. As in `alert`, its clock has the time that is left."""
        if self.room and self.room.banner:
            return self._as_of_now(self.room.banner, "banner")
        return self.banner_of(self.position) if self.position else None

    @property
    def alert(self) -> Banner | None:
        return self._as_of_now(self.main.alert, "alert") if self.main.alert else None

    def banner_of(self, position: Position) -> Banner:
        return self._as_of_now(position.banner, position.state.match)

    @property
    def best_score(self) -> int | None:
        """Counting the running match. None in a game that keeps none, and for a spectator."""
        if self.room is None or self.position is None or self.position.scene.score is None:
            return None
        return self._best_scores.of(self.client.name, self.room.game, self.room.variant)

    @property
    def join_line(self) -> str:
        """What a friend should type, which may not be the address that this client used."""
        address = next(iter(self.client.welcome.addresses), str(self.client.address))
        return f"gamenight join {printable(address)}"

    async def how_to_move(self) -> list[str]:
        """Get a code for another device, which may not have gamenight, and say how to use it."""
        given = await self.client.reclaim_code()
        name, code = printable(given.name), printable(given.code)
        minutes = counted(given.seconds_left // 60, "minute")
        return [
            f"To go on as {name} on another device, run this there:",
            f"{self.join_line} --code {code}",
            "Or join there in any way, give your name, and then type the code.",
            f"The code works once, within {minutes}, and signs you out here.",
        ]

    def _as_of_now(self, banner: Banner, source: str | int) -> Banner:
        if banner.clock is None:
            return banner
        left = banner.clock.seconds_left - (self.clock() - self._came_at[source])
        if self.reconnecting:
            left += banner.clock.away_seconds
        return replace(banner, clock=replace(banner.clock, seconds_left=max(left, 0.0)))

    def _note(self, client: Client, event: Event) -> None:
        match event:
            case Screens():
                self._screens[client].update(event)
                if client is self.client:
                    self._note_screens(event)
            case State():
                if client is self.players.next_to_move(event):
                    self._note_state(event)
            case _ if client is not self.client:
                pass
            case Notice(kind="chat") if event.number <= self._last_chat:
                pass  # It came with the screen.
            case Notice():
                text, speaker = printable(event.text), printable(event.speaker)
                self._news.put_nowait(replace(event, text=text, speaker=speaker))
            case Welcome():
                self._best_scores.add(*event.best_scores)
            case Reconnecting() | Reconnected():
                self.reconnecting = isinstance(event, Reconnecting)
                self._news.put_nowait(event)
            case Error():
                self._news.put_nowait(event)

    def _note_screens(self, changes: Screens) -> None:
        self._came_at.update(dict.fromkeys(changes.main, self.clock()))
        chat = changes.chat and [
            replace(line, text=printable(line.text), speaker=printable(line.speaker))
            for line in changes.chat
        ]
        if chat is not None:
            self._last_chat = chat[-1].number if chat else 0
        self._news.put_nowait(ScreenChanged(self.main, self.sheet, chat))

    def _note_state(self, state: State) -> None:
        before, position = self.positions.get(state.match), Position(state)
        main = self.main
        shown = [board.match for board in main.boards] if isinstance(main, BigScreen) else []
        for gone in self.positions.keys() - {state.match, *shown}:
            del self.positions[gone], self._came_at[gone]
        self.positions[state.match], self._came_at[state.match] = position, self.clock()
        if before and before.state.result:
            # A result is sent again on reconnecting. Anything else is from a restored server.
            if before.state.result == state.result:
                return
            before = None
        score, room = position.scene.score, self.client.room
        if room and score is not None and state.seat is not None:
            name = state.players[state.seat]
            self._best_scores.add(BestScore(name, room.game, room.variant, score))
        if state.result:
            self._best_scores.save()
        self._news.put_nowait(MatchChanged(position, before))

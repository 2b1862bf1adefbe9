"""The spectator's screen for one room, until that closes."""

import math
import time
from collections.abc import Callable
from contextlib import suppress

from textual.app import ComposeResult
from textual.content import Content
from textual.widgets import Static

from gamenight_client.connection.client import Client
from gamenight_client.connection.errors import Interrupted
from gamenight_client.connection.events import Reconnected, Reconnecting
from gamenight_client.scenes.position import Position
from gamenight_client.session.local_players import LocalPlayers
from gamenight_client.session.model import Model
from gamenight_client.session.news import MatchChanged, News
from gamenight_client.tui.base_app import BaseApp
from gamenight_client.tui.drawing import lists
from gamenight_client.tui.drawing.layout import ASIDE_COLUMNS, Picture, stacked
from gamenight_client.tui.keys import Key
from gamenight_client.tui.page import TICK_SECONDS, Page
from gamenight_client.tui.pages.dialogs import Rules
from gamenight_client.tui.rows import put
from gamenight_client.tui.status import Status
from gamenight_client.tui.widgets import Board, Log, TopBar, table_layout
from gamenight_protocol.commands import Go
from gamenight_protocol.messages import Notice

RESULT_SECONDS = 8
"""Players often leave the moment that they have seen a result. The audience needs longer."""


class RoomWatcher(BaseApp):
    def __init__(
        self, client: Client, room: str, clock: Callable[[], float] = time.monotonic
    ) -> None:
        super().__init__(f"Connecting to {client.address}…", clock)
        self.model = Model(LocalPlayers([client]), clock)
        self._room = room
        self._returning = False
        self._result_came_at = -math.inf
        self._farewell = f"Room {room.upper()} has closed."

    async def drive(self) -> None:
        async with self.model.connect():
            await self.model.client.send(Go(self._room, watch=True))
            self._page = WatchPage(self.model, Log("Table talk", self.transcript))
            self.push_screen(self._page)
            self.set_interval(TICK_SECONDS, self._end_if_closed)
            await self.follow()

    async def react(self, news: News) -> None:
        match news:
            case MatchChanged():
                self._page.position = news.position
                self._result_came_at = self.clock() if news.state.result else -math.inf
            case Notice(kind="personal") if self.model.room is None:
                self._farewell = news.text
            case Reconnecting():
                self._returning = True
            case Reconnected():
                with suppress(Interrupted):  # The next reconnection tries once more.
                    await self.model.client.send(Go(self._room, watch=True))
                    self._returning = False

    def _end_if_closed(self) -> None:
        closed = not (self.model.room or self._returning or self.model.has_news)
        if closed and self.clock() >= self._result_came_at + RESULT_SECONDS:
            self.exit(self._farewell)


class WatchPage(Page):
    def __init__(self, model: Model, talk: Log) -> None:
        super().__init__()
        self.position: Position | None = None
        """The last that arrived. It stays on show once the room has closed."""
        self._model = model
        self._board, self._status, self._talk = Board(), Status(), talk
        self._aside = Static(id="aside", classes="panel")
        self._aside.border_title = "Match"

    def compose(self) -> ComposeResult:
        return table_layout(self._board, self._aside, self._talk, self._status)

    def draw(self) -> None:
        model, room = self._model, self._model.room
        invitation = Content.assemble("Join in: ", (model.join_line, "bold"))
        place = f"{room.title}, room {room.room}" if room else ""
        self.query_one(TopBar).show(model, invitation, place)
        self._talk.show()
        if position := (model.position if room else self.position):
            picture = self._board.show_match(position)
        else:
            self._board.show(picture := Picture([]))
        self.query_one("#side").display = not (position and self._board.needs_the_side(position))
        aside = picture.aside or (lists.seats(room, ASIDE_COLUMNS) if room else [])
        self._aside.display = bool(aside)
        put(self._aside, stacked(aside))

    def draw_clocks(self) -> None:
        room, position = self._model.room, self._model.position
        if room is None:
            self._status.show(self.position.banner if self.position else None)
        elif room.running and position:
            self._status.show(self._model.banner, position.latest_news)
        else:
            self._status.show(self._model.banner, room.tally)

    def keys(self) -> list[Key]:
        keys = [Key("q", self.app.exit, "quit", once=True)]
        if self._model.room:
            game = self._model.game
            keys.insert(0, Key("question_mark", lambda: self.app.push_screen(Rules(game)), "rules"))
        return keys + self._talk.keys()

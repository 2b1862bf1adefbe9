"""The spectator's screen for one room, until that closes."""

import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial

from textual.app import ComposeResult
from textual.content import Content
from textual.widgets import Static

from gamenight_client import sentences
from gamenight_client.connection.client import Client
from gamenight_client.connection.errors import Interrupted
from gamenight_client.connection.events import Reconnected
from gamenight_client.session.auto_watch import AutoWatch, join_line
from gamenight_client.session.local_players import LocalPlayers
from gamenight_client.session.model import Model
from gamenight_client.session.news import News
from gamenight_client.tui.base_app import BaseApp
from gamenight_client.tui.drawing import lists
from gamenight_client.tui.drawing.layout import ASIDE_COLUMNS, Picture, stacked
from gamenight_client.tui.keys import Key
from gamenight_client.tui.page import Page, put
from gamenight_client.tui.pages.dialogs import Rules
from gamenight_client.tui.transcript import Line
from gamenight_client.tui.widgets import (
    TICK_SECONDS,
    Board,
    Log,
    Status,
    TopBar,
    table_layout,
)
from gamenight_protocol.messages import Left
from gamenight_protocol.text import printable


class RoomWatcher(BaseApp):
    def __init__(
        self, client: Client, room: str, clock: Callable[[], float] = time.monotonic
    ) -> None:
        super().__init__(f"Connecting to {client.address}…", clock)
        self.model = Model(LocalPlayers([client]), clock)
        self._room = room
        self._auto_watch = AutoWatch(self.model)

    async def drive(self) -> None:
        async with self.model.connect():
            await self.model.client.watch(self._room)
            self.push_screen(WatchPage(self.model, self._auto_watch, self.transcript.room))
            await self.follow()

    async def react(self, news: News) -> None:
        match news:
            case Left() if news.reason != sentences.LOST:
                self.set_interval(TICK_SECONDS, partial(self._end_after_the_result, news))
            case Reconnected() if self.model.room is None:
                with suppress(Interrupted):  # the next reconnection tries once more
                    await self.model.client.watch(self._room)

    def _end_after_the_result(self, left: Left) -> None:
        if not self._auto_watch.lingering:
            self.exit(sentences.leaving(left))


class WatchPage(Page):
    def __init__(self, model: Model, auto_watch: AutoWatch, log: Sequence[Line]) -> None:
        super().__init__()
        self._model = model
        self._auto_watch = auto_watch
        self._lines = log
        self._board, self._status, self._talk = Board(), Status(), Log("Table talk", log)
        self._aside = Static(id="aside", classes="panel")
        self._aside.border_title = "Match"

    def compose(self) -> ComposeResult:
        return table_layout(self._board, self._aside, self._talk, self._status)

    def on_mount(self) -> None:
        self.set_interval(TICK_SECONDS, self.redraw)

    def draw(self) -> None:
        model = self._model
        room = model.room
        invitation = Content.assemble("Join in: ", (join_line(model.client), "bold"))
        place = printable(f"{model.game.title}, room {room.room}") if room else ""
        self.query_one(TopBar).show(model, invitation, place)
        self._talk.show()
        # Players often leave the moment that they have seen a result; the audience needs longer.
        if room is not None or not self._auto_watch.lingering:
            self._draw_table()

    def _draw_table(self) -> None:
        model = self._model
        room, state, position = model.room, model.state, model.position
        if position is None:
            self._board.show(picture := Picture([]))
            headline = sentences.waiting_for(room) if room else "Waiting for a match to start."
        else:
            picture = self._board.show_match(position)
            headline = position.headline() or position.whose_turn()
        seats = lists.seats(room, ASIDE_COLUMNS) if room else []
        self._aside.display = bool(picture.aside or seats)
        put(self._aside, stacked(picture.aside or seats))
        if state and state.result:
            self._status.show(model, headline, sentences.tally(room) if room else "", "over")
        else:
            news = self._lines[-1] if room and self._lines else None
            self._status.show(model, headline, news.text if news and news.kind == "news" else "")

    def keys(self) -> list[Key]:
        keys = [Key("q", self.app.exit, "quit", once=True)]
        if self._model.room:
            game = self._model.game
            keys.insert(0, Key("question_mark", lambda: self.app.push_screen(Rules(game)), "rules"))
        return keys + self._talk.keys()

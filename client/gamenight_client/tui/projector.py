"""The spectator's screen: one room, or for a projector, the whole evening."""

import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial

from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.content import Content
from textual.widgets import Static

from gamenight_client import sentences
from gamenight_client.connection.client import Client
from gamenight_client.connection.errors import Interrupted
from gamenight_client.connection.events import Reconnected
from gamenight_client.session.auto_watch import AutoWatch, join_line
from gamenight_client.session.local_players import LocalPlayers
from gamenight_client.session.model import Model
from gamenight_client.session.news import MatchChanged, News
from gamenight_client.tui.base_app import BaseApp
from gamenight_client.tui.drawing import lists
from gamenight_client.tui.drawing.layout import ASIDE_COLUMNS, BLANK, MUTED, Picture, stacked
from gamenight_client.tui.keys import Key
from gamenight_client.tui.page import Canvas, Page, put
from gamenight_client.tui.pages.dialogs import Rules
from gamenight_client.tui.transcript import Line
from gamenight_client.tui.widgets import (
    STANDINGS_SECONDS,
    TICK_SECONDS,
    Board,
    Log,
    Status,
    TopBar,
)
from gamenight_protocol.messages import Left
from gamenight_protocol.text import printable

LISTED_ROOMS = 6


async def run(client: Client, room: str | None) -> int:
    return await Projector(client, room).serve()


class Projector(BaseApp):
    def __init__(
        self, client: Client, room: str | None, clock: Callable[[], float] = time.monotonic
    ) -> None:
        super().__init__(f"Connecting to {client.address}…", clock)
        self.model = Model(LocalPlayers([client]), clock)
        self._room = room
        self._auto_watch = AutoWatch(self.model)

    async def drive(self) -> None:
        self._page = WatchPage(
            self.model, self._auto_watch, self.transcript.room, touring=not self._room
        )
        async with self.model.connect():
            if self._room:
                await self.model.client.watch(self._room)
            else:
                self._page.attempt(self._auto_watch.run())
                self._ask_for_standings()
                self.set_interval(STANDINGS_SECONDS, self._ask_for_standings)
            self.push_screen(self._page)
            await self.follow()

    async def react(self, news: News) -> None:
        match news:
            case MatchChanged() if news.state.result and not self._room:
                self._ask_for_standings()
            case Left() if self._room and news.reason != sentences.LOST:
                self.set_interval(TICK_SECONDS, partial(self._end_after_the_result, news))
            case Reconnected() if self._room and self.model.room is None:
                with suppress(Interrupted):  # the next reconnection tries once more
                    await self.model.client.watch(self._room)

    def _ask_for_standings(self) -> None:
        if self.model.client.connected:
            self._page.attempt(self.model.client.standings())

    def _end_after_the_result(self, left: Left) -> None:
        if not self._auto_watch.lingering:
            self.exit(sentences.leaving(left))


class WatchPage(Page):
    def __init__(
        self, model: Model, auto_watch: AutoWatch, log: Sequence[Line], *, touring: bool
    ) -> None:
        super().__init__()
        self._model = model
        self._auto_watch = auto_watch
        self._lines = log
        self._touring = touring
        self._board, self._status, self._talk = Board(), Status(), Log("Table talk", log)
        self._aside = Static(id="aside", classes="panel")
        self._rooms = Static(id="open", classes="panel")
        self._aside.border_title = "Match"
        self._rooms.border_title = "Open rooms"

    def compose(self) -> ComposeResult:
        yield TopBar()
        with Horizontal(id="main"):
            yield self._board
            with Vertical(id="side"):
                yield self._aside
                if self._touring:
                    yield self._rooms
                    yield Canvas(self._paint_standings, "standings", "Standings")
                else:
                    yield self._talk
        yield self._status
        yield Static(id="keys")

    def on_mount(self) -> None:
        self.set_interval(TICK_SECONDS, self.redraw)

    def draw(self) -> None:
        model = self._model
        room = model.room
        invitation = Content.assemble("Join in: ", (join_line(model.client), "bold"))
        place = printable(f"{model.game.title}, room {room.room}") if room else ""
        self.query_one(TopBar).show(model, invitation, place)
        if self._touring:
            self._draw_rooms()
        else:
            self._talk.show()
        # Players often leave the moment that they have seen a result; the audience needs longer.
        if room is not None or not self._auto_watch.lingering:
            self._draw_table()

    def _draw_table(self) -> None:
        model = self._model
        room, state, position = model.room, model.state, model.position
        if position is None:
            self._board.show(picture := self._welcome())
            headline = sentences.waiting_for(room) if room else "Waiting for a match to start."
        else:
            picture = self._board.show_match(position)
            headline = position.headline() or position.whose_turn()
        seats = lists.seats(room, ASIDE_COLUMNS) if room and not self._touring else []
        self._aside.display = bool(picture.aside or seats)
        put(self._aside, stacked(picture.aside or seats))
        if state and state.result:
            self._status.show(model, headline, sentences.tally(room) if room else "", "over")
        else:
            news = self._lines[-1] if room and self._lines else None
            self._status.show(model, headline, news.text if news and news.kind == "news" else "")

    def _welcome(self) -> Picture:
        lines = [
            Content.styled("♠ ♥  G A M E   N I G H T  ♦ ♣", "bold $text-accent"),
            BLANK,
            Content.styled("To play, open a terminal and type", MUTED),
            BLANK,
            Content.styled(f" {join_line(self._model.client)} ", "bold reverse"),
        ]
        widest = max(line.cell_length for line in lines)
        return Picture([line.pad_left((widest - line.cell_length) // 2) for line in lines])

    def _draw_rooms(self) -> None:
        titles, listing = self._model.titles, self._model.lobby.rooms
        joinable_first = sorted(listing, key=lambda room: room.phase == "playing")
        lines = [
            lists.room_line(room, titles.get(room.game, ""), ASIDE_COLUMNS, names=False)
            for room in joinable_first[: max(LISTED_ROOMS, self.size.height // 4)]
        ]
        if len(listing) > len(lines):
            lines[-1] = Content.styled(f"and {len(listing) - len(lines) + 1} more", MUTED)
        put(self._rooms, stacked(lines or [Content.styled("None yet.", MUTED)]))

    def _paint_standings(self, columns: int, rows: int) -> list[Content]:
        return lists.standings(self._model.standings, self._model.titles, columns)

    def keys(self) -> list[Key]:
        keys = [Key("q", self.app.exit, "quit", once=True)]
        if self._model.room:
            game = self._model.game
            keys.insert(0, Key("question_mark", lambda: self.app.push_screen(Rules(game)), "rules"))
        return keys if self._touring else keys + self._talk.keys()

"""The spectator's screen: one room, or for a projector, the whole evening."""

import time
from collections.abc import Callable

from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.content import Content
from textual.widgets import Static

from gamenight_client import rooms
from gamenight_client.client import Client
from gamenight_client.events import Event, Reconnected
from gamenight_client.party import Party
from gamenight_client.tour import Tour, join_line
from gamenight_client.tui.dialogs import Rules
from gamenight_client.tui.drawing import lists
from gamenight_client.tui.drawing.scene import ASIDE_COLUMNS, BLANK, MUTED, Picture, stacked
from gamenight_client.tui.keys import Key
from gamenight_client.tui.page import Canvas, Page, put
from gamenight_client.tui.session import Session
from gamenight_client.tui.shell import STANDINGS_SECONDS, Shell
from gamenight_client.tui.widgets import TICK_SECONDS, Board, Log, Masthead, Status
from gamenight_protocol.errors import Refused
from gamenight_protocol.messages import Left, State
from gamenight_protocol.text import printable

LISTED_ROOMS = 6


async def run(client: Client, room: str | None) -> int:
    return await Projector(client, room).serve()


class Projector(Shell):
    def __init__(
        self, client: Client, room: str | None, clock: Callable[[], float] = time.monotonic
    ) -> None:
        super().__init__(clock)
        self.session = Session(Party([client]), clock)
        self._room = room
        self._tour = Tour(client, clock)

    async def drive(self) -> None:
        client = self.session.client
        self.splash(f"Connecting to {client.address}…")
        async with client, self.session.party:
            if self._room:
                await client.watch(self._room)
            else:
                self.attempt(self._tour.run())
                self.ask_for_standings()
                self.set_interval(STANDINGS_SECONDS, self.ask_for_standings)
            await self.catch_up(self.session)
            self.push_screen(WatchPage(self.session, self._tour, touring=not self._room))
            await self.follow(self.session)

    def react(self, event: Event) -> None:
        if isinstance(event, State) and event.result and not self._room:
            self.ask_for_standings()
        if isinstance(event, Left) and self._room:
            self.farewell = rooms.leaving(event)
            self.set_interval(TICK_SECONDS, self._end_after_the_result)
        if isinstance(event, Reconnected) and self._room and self.session.client.room is None:
            self.attempt(self._watch_again(self._room))

    def _end_after_the_result(self) -> None:
        if not self._tour.lingering:
            self.exit()

    async def _watch_again(self, room: str) -> None:
        try:
            await self.session.client.watch(room)
        except Refused as refusal:
            self.failure = refusal
            self.exit()


class WatchPage(Page):
    def __init__(self, session: Session, tour: Tour, *, touring: bool) -> None:
        super().__init__()
        self._session = session
        self._tour = tour
        self._touring = touring
        self._board, self._status, self._talk = Board(), Status(), Log("Table talk")
        self._aside = Static(id="aside", classes="panel")
        self._rooms = Static(id="open", classes="panel")
        self._aside.border_title = "Match"
        self._rooms.border_title = "Open rooms"

    def compose(self) -> ComposeResult:
        yield Masthead()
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
        session = self._session
        room = session.room
        invitation = Content.assemble("Join in: ", (join_line(session.client), "bold"))
        place = printable(f"{session.game.title}, room {room.room}") if room else ""
        self.query_one(Masthead).show(session, invitation, place)
        if self._touring:
            self._draw_rooms()
        else:
            self._talk.show(session.room_log)
        # Players often leave the moment that they have seen a result; the audience needs longer.
        if room is not None or not self._tour.lingering:
            self._draw_table()

    def _draw_table(self) -> None:
        session = self._session
        room, state = session.room, session.state
        if state is None:
            self._board.show(picture := self._welcome())
            headline = rooms.waiting_for(room) if room else "Waiting for a match to start."
        else:
            picture = self._board.show_match(session)
            headline = session.presenter.headline(state) or session.presenter.whose_turn(state)
        seats = lists.seats(room, ASIDE_COLUMNS) if room and not self._touring else []
        self._aside.display = bool(picture.aside or seats)
        put(self._aside, stacked(picture.aside or seats))
        if state and state.result:
            self._status.show(session, headline, rooms.tally(room) if room else "", "over")
        else:
            news = session.room_log[-1] if room and session.room_log else None
            self._status.show(session, headline, news.text if news and news.kind == "news" else "")

    def _welcome(self) -> Picture:
        lines = [
            Content.styled("♠ ♥  G A M E   N I G H T  ♦ ♣", "bold $text-accent"),
            BLANK,
            Content.styled("To play, open a terminal and type", MUTED),
            BLANK,
            Content.styled(f" {join_line(self._session.client)} ", "bold reverse"),
        ]
        widest = max(line.cell_length for line in lines)
        return Picture([line.pad_left((widest - line.cell_length) // 2) for line in lines])

    def _draw_rooms(self) -> None:
        titles, listing = self._session.titles, self._session.lobby.rooms
        joinable_first = sorted(listing, key=lambda room: room.phase == "playing")
        lines = [
            lists.room_line(room, titles.get(room.game, ""), ASIDE_COLUMNS, names=False)
            for room in joinable_first[: max(LISTED_ROOMS, self.size.height // 4)]
        ]
        if len(listing) > len(lines):
            lines[-1] = Content.styled(f"and {len(listing) - len(lines) + 1} more", MUTED)
        put(self._rooms, stacked(lines or [Content.styled("None yet.", MUTED)]))

    def _paint_standings(self, columns: int, rows: int) -> list[Content]:
        return lists.standings(self._session.standings, self._session.titles, columns)

    def keys(self) -> list[Key]:
        keys = [Key("q", self.app.exit, "quit", once=True)]
        if self._session.room:
            game = self._session.game
            keys.insert(0, Key("question_mark", lambda: self.app.push_screen(Rules(game)), "rules"))
        return keys if self._touring else keys + self._talk.keys()

"""The lobby: games, open rooms, who is here, the standings and chat. Alone, only the games."""

from functools import partial
from typing import TYPE_CHECKING

from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.content import Content
from textual.widgets import Static

from gamenight_client import rooms
from gamenight_client.tour import join_line
from gamenight_client.tui.controls import controls_for
from gamenight_client.tui.dialogs import Ask, Rules, Sheet
from gamenight_client.tui.drawing import lists
from gamenight_client.tui.drawing.scene import (
    BLANK,
    MUTED,
    bullets,
    fit,
    pressing,
    window,
)
from gamenight_client.tui.keys import Key
from gamenight_client.tui.new_room import NewRoom
from gamenight_client.tui.page import Canvas, Page
from gamenight_client.tui.shell import STANDINGS_SECONDS
from gamenight_client.tui.widgets import Log, Masthead
from gamenight_protocol.messages import GameInfo, RoomSummary
from gamenight_protocol.text import printable

if TYPE_CHECKING:
    from gamenight_client.tui.app import GameNight

LISTED_GAMES = 6


class LobbyPage(Page):
    def __init__(self, night: "GameNight") -> None:
        super().__init__()
        self._night = night
        self._session = night.session
        self._solo = night.plan.solo
        self._talk = Log("Chat", night.say)
        self._picked = ""

    def compose(self) -> ComposeResult:
        yield Masthead()
        games = Canvas(self._paint_games, "games", "Pick a game")
        games.styles.height = min(len(self._session.titles), LISTED_GAMES) + 2
        yield games
        if self._solo:
            yield Canvas(self._paint_rules, "about", "How it is played")
        else:
            with Horizontal(id="main"):
                yield Vertical(Canvas(self._paint_rooms, "rooms", "Open rooms"), self._talk)
                with Vertical(id="side"):
                    yield Canvas(self._paint_standings, "standings", "Standings")
                    yield Canvas(self._paint_people, "people", "Here")
        yield Static(id="keys")

    def on_mount(self) -> None:
        if not self._solo:
            self._night.attempt(self._session.client.list_rooms(follow=True))
            self._night.ask_for_standings()
            self.set_interval(STANDINGS_SECONDS, self._night.ask_for_standings)

    def draw(self) -> None:
        session = self._session
        place = Content("" if self._solo else f"Invite friends: {join_line(session.client)}")
        self.query_one(Masthead).show(session, place, printable(session.client.name))
        if not self._solo:
            self._talk.show(session.lobby_log)
            self.query_one("#people").border_title = f"Here: {len(session.lobby.people)}"

    def _entries(self) -> dict[str, GameInfo | RoomSummary]:
        """What the cursor moves over, by names that stay the same as rooms come and go."""
        games = {f"game:{n}": game for n, game in enumerate(self._session.client.welcome.games)}
        return {**games, **{f"room:{room.room}": room for room in self._session.lobby.rooms}}

    @property
    def _cursor(self) -> str:
        return self._picked if self._picked in self._entries() else "game:0"

    def _menu(self, lines: dict[str, Content], columns: int, rows: int) -> list[Content]:
        cursor = self._cursor
        marked = [
            pressing(name, fit("▶ " + line, columns, "on $primary 25%"))
            if name == cursor
            else pressing(name, fit("  " + line, columns))
            for name, line in lines.items()
        ]
        return list(window(marked, list(lines).index(cursor) if cursor in lines else 0, rows))

    def _paint_games(self, columns: int, rows: int) -> list[Content]:
        games = self._session.client.welcome.games
        margin = min(20, max(Content(printable(game.title)).cell_length for game in games))
        lines = {
            f"game:{n}": Content.assemble(
                fit(printable(game.title), margin, "bold"), "  ", printable(game.summary)
            )
            for n, game in enumerate(games)
        }
        return self._menu(lines, columns, rows)

    def _paint_rules(self, columns: int, rows: int) -> list[Content]:
        game = self._game()
        return [Content.styled(rooms.seat_range(game), MUTED), BLANK, *bullets(game.rules, columns)]

    def _paint_rooms(self, columns: int, rows: int) -> list[Content]:
        titles = self._session.titles
        lines = {
            f"room:{room.room}": lists.room_line(room, titles.get(room.game, ""), columns - 2)
            for room in self._session.lobby.rooms
        }
        advice = Content.styled("None yet. Pick a game and press Enter.", MUTED)
        return self._menu(lines, columns, rows) or [advice]

    def _paint_standings(self, columns: int, rows: int) -> list[Content]:
        lines = lists.standings(self._session.standings, self._session.titles, columns)
        more = pressing("s", Content.styled("S shows more", MUTED))
        return lines if len(lines) <= rows else [*lines[: rows - 1], more]

    def _people(self) -> Content:
        return Content(printable(", ".join(self._session.lobby.people)))

    def _paint_people(self, columns: int, rows: int) -> list[Content]:
        names = self._people()
        if names.cell_length <= columns * (rows - 1):
            return [names]
        return [fit(names, columns), pressing("h", Content.styled("H shows everyone", MUTED))]

    def _game(self) -> GameInfo:
        entry = self._entries()[self._cursor]
        return entry if isinstance(entry, GameInfo) else self._session.client.game(entry.game)

    def keys(self) -> list[Key]:
        if not self._solo and self._drawable and self._talk.typing:
            return self._talk.keys()
        night, game = self._night, self._game()
        rules = partial(Rules, game, controls_for(game.name).help)
        form = partial(NewRoom, game, night.plan, night.create)
        if self._solo:
            own = [
                Key("enter", lambda: night.play_alone(game), "play", once=True),
                Key("n o", lambda: night.push_screen(form()), "play with options"),
            ]
        else:
            own = [
                *self._ways_in(),
                Key("n", lambda: night.push_screen(form()), "new"),
                Key("j", partial(self._ask_for_code, watch=False), "code"),
                Key("s", self._show_standings),
                Key("h", self._show_people),
                *(self._talk.keys() if self._drawable else ()),
            ]
        return [
            *own,
            Key("question_mark", lambda: night.push_screen(rules()), "rules"),
            Key("q", night.ask_to_quit, "quit", once=True),
            Key("up", partial(self._step, -1)),
            Key("down tab", partial(self._step, 1)),
            *(Key(name, partial(self._clicked, name)) for name in self._entries()),
        ]

    def _ways_in(self) -> list[Key]:
        night, entry = self._night, self._entries()[self._cursor]
        if isinstance(entry, RoomSummary):
            return [
                Key("enter", partial(night.enter, entry.room, watch=False), "join", once=True),
                Key("w", partial(night.enter, entry.room, watch=True), "watch", once=True),
            ]
        return [
            Key("enter", partial(night.quick_match, entry), "quick match", once=True),
            Key("b", partial(night.play_alone, entry), "bots", once=True),
            Key("w", partial(self._ask_for_code, watch=True), "watch"),
        ]

    def _step(self, step: int) -> None:
        names = list(self._entries())
        self._picked = names[(names.index(self._cursor) + step) % len(names)]

    def _clicked(self, name: str) -> None:
        self.set_focus(None)
        again, self._picked = name == self._cursor, name
        if again:
            self.press("enter")

    def _ask_for_code(self, *, watch: bool) -> None:
        heading, enter = "Watch a room" if watch else "Join a room", self._night.enter
        self._night.push_screen(Ask(heading, "What is its code?", partial(enter, watch=watch)))

    def _show_standings(self) -> None:
        session = self._session
        paint = partial(lists.standings, session.standings, session.titles, places=None)
        self._night.push_screen(Sheet("Standings", paint))

    def _show_people(self) -> None:
        names = self._people()
        self._night.push_screen(Sheet("Here", lambda _: [names]))

    def on_mouse_scroll_down(self) -> None:
        self.press("down")

    def on_mouse_scroll_up(self) -> None:
        self.press("up")

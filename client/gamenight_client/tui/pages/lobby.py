"""The lobby: games, tournaments, rooms, the scoreboard, people and chat. Alone, only the games."""

from collections.abc import Callable, Sequence
from functools import partial

from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.content import Content
from textual.widgets import Static

from gamenight_client import sentences
from gamenight_client.session.actions import Actions, RoomSettings
from gamenight_client.session.auto_watch import join_line
from gamenight_client.session.model import Model
from gamenight_client.tui.drawing import lists
from gamenight_client.tui.drawing.layout import BLANK, MUTED, bullets, fit, pressing, window
from gamenight_client.tui.drawing.scoreboard import scoreboard
from gamenight_client.tui.drawing.tournament import listing_line
from gamenight_client.tui.keys import Key
from gamenight_client.tui.page import Canvas, Page
from gamenight_client.tui.pages.dialogs import Ask, Rules, TextDialog
from gamenight_client.tui.pages.new_room import NewRoom
from gamenight_client.tui.pages.new_tournament import NewTournament
from gamenight_client.tui.transcript import Line
from gamenight_client.tui.widgets import Log, TopBar
from gamenight_protocol.messages import GameInfo, RoomSummary, TournamentSummary
from gamenight_protocol.text import printable

LISTED_GAMES = 6


class LobbyPage(Page):
    def __init__(self, model: Model, actions: Actions, log: Sequence[Line]) -> None:
        super().__init__()
        self._model = model
        self._actions = actions
        self._solo = actions.launch.solo
        self._talk = Log("Chat", log, model.client.chat)
        self._picked = ""

    def compose(self) -> ComposeResult:
        yield TopBar()
        games = Canvas(self._paint_games, "games", "Pick a game")
        games.styles.height = min(len(self._model.titles), LISTED_GAMES) + 2
        yield games
        if self._solo:
            yield Canvas(self._paint_rules, "about", "How it is played")
        else:
            with Horizontal(id="main"):
                yield Vertical(Canvas(self._paint_rooms, "rooms", "Open rooms"), self._talk)
                with Vertical(id="side"):
                    yield Canvas(self._paint_scoreboard, "standings", "Tonight")
                    yield Canvas(self._paint_people, "people", "Here")
        yield Static(id="keys")

    def on_mount(self) -> None:
        if self._solo:
            return
        self.attempt(self._model.client.list_rooms(follow=True))
        self.attempt(self._model.client.scoreboard(follow=True))

    def draw(self) -> None:
        model = self._model
        place = Content("" if self._solo else f"Invite friends: {join_line(model.client)}")
        self.query_one(TopBar).show(model, place, printable(model.client.name))
        if not self._solo:
            self._talk.show()
            self.query_one("#people").border_title = f"Here: {len(model.lobby.people)}"

    def _entries(self) -> dict[str, GameInfo | TournamentSummary | RoomSummary]:
        """What the cursor moves over, by names that stay the same as rooms come and go."""
        games = {f"game:{n}": game for n, game in enumerate(self._model.client.welcome.games)}
        lobby = self._model.lobby
        tournaments = {f"tournament:{each.tournament}": each for each in lobby.tournaments}
        return {**games, **tournaments, **{f"room:{room.room}": room for room in lobby.rooms}}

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
        games = self._model.client.welcome.games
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
        return [
            Content.styled(sentences.seat_range(game), MUTED),
            BLANK,
            *bullets(game.rules, columns),
        ]

    def _paint_rooms(self, columns: int, rows: int) -> list[Content]:
        titles = self._model.titles
        lines = {
            f"tournament:{each.tournament}": listing_line(each, titles, columns - 2)
            for each in self._model.lobby.tournaments
        } | {
            f"room:{room.room}": lists.room_line(room, titles.get(room.game, ""), columns - 2)
            for room in self._model.lobby.rooms
        }
        advice = Content.styled("None yet. Pick a game and press Enter.", MUTED)
        return self._menu(lines, columns, rows) or [advice]

    def _paint_scoreboard(self, columns: int, rows: int) -> list[Content]:
        lines = scoreboard(self._model.scoreboard, columns, rows, self._model.client.name)
        more = pressing("s", Content.styled("S shows the standings", MUTED))
        return [*lines, *[BLANK] * (rows - len(lines) - 1), more][:rows]

    def _people(self) -> Content:
        return Content(printable(", ".join(self._model.lobby.people)))

    def _paint_people(self, columns: int, rows: int) -> list[Content]:
        names = self._people()
        if names.cell_length <= columns * (rows - 1):
            return [names]
        return [fit(names, columns), pressing("h", Content.styled("H shows everyone", MUTED))]

    def _game(self) -> GameInfo:
        entry = self._entries()[self._cursor]
        return entry if isinstance(entry, GameInfo) else self._model.client.game(entry.game)

    def keys(self) -> list[Key]:
        if not self._solo and self._drawable and self._talk.typing:
            return self._talk.keys()
        game = self._game()
        rules = partial(Rules, game, "" if self._solo else "Ctrl-O moves you to another device.")
        form = partial(NewRoom, game, self._actions)
        if self._solo:
            own = [
                Key("enter", partial(self._play_alone, game), "play", once=True),
                Key("n o", lambda: self.app.push_screen(form()), "play with options"),
            ]
        else:
            own = [
                *self._ways_in(),
                Key("n", lambda: self.app.push_screen(form()), "new"),
                *self._tournament_keys(game),
                Key("j", partial(self._ask_for_code, "Join a room", self._actions.join), "code"),
                Key("s", self._show_standings),
                Key("h", self._show_people),
                *(self._talk.keys() if self._drawable else ()),
            ]
        return [
            *own,
            Key("question_mark", lambda: self.app.push_screen(rules()), "rules"),
            Key("q", self._actions.quit, "quit", once=True),
            Key("up", partial(self._step, -1)),
            Key("down tab", partial(self._step, 1)),
            *(Key(name, partial(self._clicked, name)) for name in self._entries()),
        ]

    def _tournament_keys(self, game: GameInfo) -> list[Key]:
        if not game.min_seats <= 2 <= game.max_seats:
            return []
        return [
            Key("t", lambda: self.app.push_screen(NewTournament(game, self._model)), "tournament")
        ]

    def _ways_in(self) -> list[Key]:
        actions, entry = self._actions, self._entries()[self._cursor]
        if isinstance(entry, TournamentSummary):
            return [Key("enter w", partial(actions.look_at, entry.tournament), "open", once=True)]
        if isinstance(entry, RoomSummary) and entry.tournament:
            return [Key("enter w", partial(actions.watch, entry.room), "watch", once=True)]
        if isinstance(entry, RoomSummary):
            full = not (entry.free_seats or entry.bots)
            return [
                Key(
                    "enter",
                    partial(actions.join, entry.room),
                    "queue" if full else "join",
                    once=True,
                ),
                Key("w", partial(actions.watch, entry.room), "watch", once=True),
            ]
        settings = RoomSettings(entry.name, actions.launch.level)
        return [
            Key("enter", partial(actions.quick_match, settings), "quick match", once=True),
            Key("b", partial(self._play_alone, entry), "bots", once=True),
            Key("w", partial(self._ask_for_code, "Watch a room", actions.watch), "watch"),
        ]

    async def _play_alone(self, game: GameInfo) -> None:
        await self._actions.play_alone(self._actions.usual_table(game))

    def _step(self, step: int) -> None:
        names = list(self._entries())
        self._picked = names[(names.index(self._cursor) + step) % len(names)]

    def _clicked(self, name: str) -> None:
        self.set_focus(None)
        again, self._picked = name == self._cursor, name
        if again:
            self.press("enter")

    def _ask_for_code(self, heading: str, enter: Callable[[str], object]) -> None:
        self.app.push_screen(Ask(heading, "What is its code?", enter))

    async def _show_standings(self) -> None:
        model = self._model
        standings, board = await model.client.standings(), model.scoreboard

        def paint(columns: int) -> list[Content]:
            all_time = lists.standings(standings, model.titles, columns)
            if not (board and board.rows):
                return all_time
            tonight = scoreboard(board, columns, len(board.rows) + 2, model.client.name)
            return [Content.styled("Tonight", "bold $text-primary"), *tonight, BLANK, *all_time]

        self.app.push_screen(TextDialog("Standings", paint))

    def _show_people(self) -> None:
        names = self._people()
        self.app.push_screen(TextDialog("Here", lambda _: [names]))

    def on_mouse_scroll_down(self) -> None:
        self.press("down")

    def on_mouse_scroll_up(self) -> None:
        self.press("up")

"""The lobby: games, tournaments, rooms, the scoreboard, people and chat. Alone, only the games."""

from functools import partial

from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.content import Content
from textual.widgets import Static

from gamenight_client.session.actions import Actions
from gamenight_client.session.screens import shelves
from gamenight_client.tui.drawing import lists
from gamenight_client.tui.drawing.layout import (
    BLANK,
    MUTED,
    bullets,
    fit,
    menu_line,
    pressing,
    spread,
    window,
)
from gamenight_client.tui.drawing.scoreboard import scoreboard
from gamenight_client.tui.keys import Key
from gamenight_client.tui.page import Canvas, Page
from gamenight_client.tui.pages.dialogs import Rules, TextDialog
from gamenight_client.tui.pages.offers import Look, offer_keys
from gamenight_client.tui.transcript import Transcript
from gamenight_client.tui.widgets import Log, TopBar
from gamenight_protocol.screens import GameCard, LobbyScreen, RoomRow, TournamentRow
from gamenight_protocol.text import printable

FEWEST_GAME_ROWS = 7
"""With their headings. The list scrolls to the rest, and grows in a taller window."""
_GAME_LOOKS = {"alone": Look("bots"), "create": Look("new"), "tournament": Look("tournament")}
_LOBBY_LOOKS = {"join": Look("code"), "watch": Look("watch"), "club": Look(""), "me": Look("")}
_SOLO_LOOKS = {"play": Look("play"), "create": Look("play with options", "n o")}


class LobbyPage(Page):
    shown: LobbyScreen

    def __init__(self, actions: Actions, transcript: Transcript) -> None:
        super().__init__()
        self._model, self._actions = actions.model, actions
        self._solo = actions.launch.solo
        self._talk = Log("Chat", transcript, self._model.client.chat)
        self._picked = ""

    def compose(self) -> ComposeResult:
        yield TopBar()
        yield Canvas(self._paint_games, "games", "Pick a game")
        if self._solo:
            yield Canvas(self._paint_rules, "about", "How it is played")
        else:
            with Horizontal(id="main"):
                yield Vertical(Canvas(self._paint_rooms, "rooms", "Open rooms"), self._talk)
                with Vertical(id="side"):
                    yield Canvas(self._paint_scoreboard, "standings", "Tonight")
                    yield Canvas(self._paint_people, "people", "Here")
        yield Static(id="keys")

    def draw(self) -> None:
        model = self._model
        place = Content("" if self._solo else f"Invite friends: {model.join_line}")
        self.query_one(TopBar).show(model, place, model.client.name)
        needed = sum(len(cards) + bool(heading) for heading, cards in shelves(self.shown))
        most = max(FEWEST_GAME_ROWS, self.size.height // 2 - (2 if self._solo else 5))
        self.query_one("#games").styles.height = min(needed, most) + 2
        if not self._solo:
            self._talk.show()
            count = len(self.shown.people) + self.shown.more_people
            self.query_one("#people").border_title = f"Here: {count}"

    def _entries(self) -> dict[str, GameCard | TournamentRow | RoomRow]:
        """What the cursor moves over, by names that stay the same as rooms come and go."""
        lobby = self.shown
        games = {f"game:{card.game}": card for _, cards in shelves(lobby) for card in cards}
        tournaments = {f"tournament:{each.tournament}": each for each in lobby.tournaments}
        return {**games, **tournaments, **{f"room:{room.room}": room for room in lobby.rooms}}

    @property
    def _cursor(self) -> str:
        entries = self._entries()
        return self._picked if self._picked in entries else next(iter(entries))

    def _menu(self, lines: dict[str, Content], columns: int, rows: int) -> list[Content]:
        cursor = self._cursor
        marked = [
            pressing(name, menu_line(line, columns, picked=name == cursor))
            for name, line in lines.items()
        ]
        return list(window(marked, list(lines).index(cursor) if cursor in lines else 0, rows))

    def _paint_games(self, columns: int, rows: int) -> list[Content]:
        games = [self._model.client.game(card.game) for card in self.shown.games]
        margin = min(20, max(Content(printable(game.title)).cell_length for game in games))
        lines: list[Content] = []
        cursor, cursor_row = self._cursor, 0
        for heading, cards in shelves(self.shown):
            lines += [Content.styled(heading, MUTED)] if heading else []
            for card in cards:
                name, line = f"game:{card.game}", self._game_line(card, margin, columns - 2)
                cursor_row = len(lines) if name == cursor else cursor_row
                lines.append(pressing(name, menu_line(line, columns, picked=name == cursor)))
        shown = list(window(lines, cursor_row, rows))
        if shown and shown[-1] is not lines[-1]:
            shown[-1] = pressing("down", Content.styled("  ↓ more", MUTED))
        return shown

    def _game_line(self, card: GameCard, margin: int, columns: int) -> Content:
        game = self._model.client.game(card.game)
        title = fit(printable(game.title), margin, "bold")
        length = card.length.removeprefix("about ").removesuffix("s").replace("minute", "min")
        about = Content.assemble(title, "  ", printable(game.summary))
        return spread(about, Content.styled(length, MUTED), columns) if length else about

    def _paint_rules(self, columns: int, rows: int) -> list[Content]:
        card = self._card()
        rules = bullets(self._model.client.game(card.game).rules, columns)
        return [
            Content.styled(", ".join(filter(None, [card.seats, card.length])), MUTED),
            BLANK,
            *rules,
        ]

    def _paint_rooms(self, columns: int, rows: int) -> list[Content]:
        lobby = self.shown
        lines = {
            f"tournament:{each.tournament}": lists.tournament_line(each, columns - 2)
            for each in lobby.tournaments
        } | {f"room:{room.room}": lists.room_line(room, columns - 2) for room in lobby.rooms}
        if lobby.more_rooms:
            lines["more"] = Content.styled(f"and {lobby.more_rooms} more", MUTED)
        advice = Content.styled("None yet. Pick a game and press Enter.", MUTED)
        return self._menu(lines, columns, rows) or [advice]

    def _paint_scoreboard(self, columns: int, rows: int) -> list[Content]:
        lines = scoreboard(self.shown.tonight, columns, max(rows - 1, 1), self.shown.last_evening)
        ways = [("s", "S standings"), ("m", "M my page")]
        more = Content("  ").join(pressing(key, Content.styled(text, MUTED)) for key, text in ways)
        return [*lines, *[BLANK] * (rows - len(lines) - 1), more][:rows]

    def _people(self) -> Content:
        more = [f"and {self.shown.more_people} more"] if self.shown.more_people else []
        return Content(", ".join([*self.shown.people, *more]))

    def _paint_people(self, columns: int, rows: int) -> list[Content]:
        names = self._people()
        if names.cell_length <= columns * (rows - 1):
            return [names]
        return [fit(names, columns), pressing("h", Content.styled("H shows everyone", MUTED))]

    def _card(self) -> GameCard:
        """Of the picked game, or of the game of the picked room or tournament."""
        game, cards = self._entries()[self._cursor].game, self.shown.games
        return next((card for card in cards if card.game == game), cards[0])

    def keys(self) -> list[Key]:
        if self._talk.typing:
            return self._talk.keys()
        card, keys_for = self._card(), partial(offer_keys, self.app, self._actions)
        postscript = "" if self._solo else "Ctrl-O moves you to another device."
        rules = partial(Rules, self._model.client.game(card.game), postscript)
        if self._solo:
            # With nobody else on the server, a quick match is already one against bots.
            offers = [each for each in card.offers if each.name not in ("alone", "tournament")]
            own = keys_for(offers, _SOLO_LOOKS)
        else:
            own = [
                *self._row_keys(),
                *sorted(keys_for(card.offers, _GAME_LOOKS), key=lambda key: key.first != "enter"),
                *keys_for(self.shown.offers, _LOBBY_LOOKS),
                Key("h", self._show_people),
                *self._talk.keys(),
            ]
        return [
            *own,
            Key("question_mark", lambda: self.app.push_screen(rules()), "rules"),
            Key("q", self._actions.quit, "quit", once=True),
            Key("up", partial(self._step, -1)),
            Key("down tab", partial(self._step, 1)),
            *(Key(name, partial(self._clicked, name)) for name in self._entries()),
        ]

    def _row_keys(self) -> list[Key]:
        """Where a room or a tournament has only one way in, both Enter and W take it."""
        if isinstance(row := self._entries()[self._cursor], GameCard):
            return []
        looks = {row.offers[0].name: Look(names="enter w")} if len(row.offers) == 1 else {}
        return offer_keys(self.app, self._actions, row.offers, looks)

    def _step(self, step: int) -> None:
        names = list(self._entries())
        self._picked = names[(names.index(self._cursor) + step) % len(names)]

    def _clicked(self, name: str) -> None:
        self.set_focus(None)
        again, self._picked = name == self._cursor, name
        if again:
            self.press("enter")

    def _show_people(self) -> None:
        names = self._people()
        self.app.push_screen(TextDialog("Here", lambda _: [names]))

    def on_mouse_scroll_down(self) -> None:
        self.press("down")

    def on_mouse_scroll_up(self) -> None:
        self.press("up")

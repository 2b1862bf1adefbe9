"""A tournament, for whoever is not at one of its tables: entering, waiting, or looking on."""

from collections.abc import Callable, Sequence
from functools import partial

from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.content import Content
from textual.widgets import Static

from gamenight_client import evening_sentences
from gamenight_client.session.actions import Actions
from gamenight_client.session.model import Model
from gamenight_client.tui.drawing.layout import MUTED, bullets, fit, pressing, window
from gamenight_client.tui.drawing.tournament import overview, pairing_line
from gamenight_client.tui.keys import Key
from gamenight_client.tui.page import Canvas, Page
from gamenight_client.tui.pages.dialogs import Choose, Confirm, Rules
from gamenight_client.tui.transcript import Line
from gamenight_client.tui.widgets import Log, Status, TopBar
from gamenight_protocol.messages import Pairing, Tournament
from gamenight_protocol.terms import LEVELS
from gamenight_protocol.text import printable


class TournamentPage(Page):
    def __init__(self, model: Model, actions: Actions, log: Sequence[Line]) -> None:
        super().__init__()
        assert model.tournament is not None
        self.number = model.tournament.tournament
        self._last_seen = model.tournament
        self._model, self._client, self._actions = model, model.client, actions
        self._talk = Log("Chat", log, model.client.chat)
        self._status = Status()
        self._picked = 0

    @property
    def _shown(self) -> Tournament:
        return self._model.tournaments.get(self.number, self._last_seen)

    def compose(self) -> ComposeResult:
        yield TopBar()
        with Horizontal(id="main"):
            yield (main := Canvas(self._paint_overview, "overview", "Entrants"))
            main.styles.width = "1fr"
            yield Vertical(Canvas(self._paint_tables, "tables", "Tables"), self._talk, id="side")
        yield self._status
        yield Static(id="keys")

    def on_mount(self) -> None:
        self.attempt(self._client.list_rooms(follow=True))  # which brings the lobby's chat

    def draw(self) -> None:
        shown, me = self._shown, self._client.name
        title = Content.styled(evening_sentences.title(shown, self._model.titles), "bold")
        self.query_one(TopBar).show(
            self._model, title + f"  tournament {self.number}", printable(me)
        )
        playing = "Bracket" if shown.format == "knockout" else "Table"
        self.query_one("#overview").border_title = playing if shown.rounds else "Entrants"
        self.query_one("#tables").border_title = "Tables" if shown.rounds else "Terms"
        self._talk.show()
        mood = "won" if me in shown.winners else "over" if shown.phase == "finished" else ""
        hint = f"{evening_sentences.prospects(shown, me)} {self._advice(shown)}".strip()
        self._status.show(self._model, evening_sentences.headline(shown), hint, mood)

    def _advice(self, shown: Tournament) -> str:
        if shown.phase != "entering":
            return "Enter watches a table." if self._watchable() else ""
        if shown.organiser == self._client.name:
            return "Friends find it in the lobby. Press S once everyone is in."
        if evening_sentences.entrant(shown, self._client.name):
            return f"Waiting for {printable(shown.organiser)} to start it."
        return "Press Enter to take part."

    def _paint_overview(self, columns: int, rows: int) -> list[Content]:
        return overview(self._shown, columns, rows, self._client.name)

    def _paint_tables(self, columns: int, rows: int) -> Sequence[Content]:
        if not (pairings := self._pairings()):
            terms = evening_sentences.terms(self._shown)
            return [line.stylize(MUTED) for line in bullets("\n".join(terms), columns)]
        lines = []
        for row, pairing in enumerate(pairings):
            line, here = pairing_line(pairing, columns - 2, self._client.name), row == self._cursor
            marked = fit("▶ " + line, columns, "on $primary 25%") if here else "  " + line
            lines.append(pressing(f"table:{row}", marked))
        return window(lines, self._cursor, rows)

    def _pairings(self) -> list[Pairing]:
        """Those that can be watched come first."""
        current = self._shown.rounds[-1] if self._shown.rounds else ()
        return sorted(current, key=lambda pairing: (pairing.decided, pairing.room is None))

    def _watchable(self) -> list[str]:
        playing = self._shown.phase == "playing"
        return [
            each.room for each in self._pairings() if playing and each.room and not each.decided
        ]

    @property
    def _cursor(self) -> int:
        return min(self._picked, len(self._watchable()) - 1)

    def keys(self) -> list[Key]:
        if not self._drawable:
            return []
        if self._talk.typing:
            return self._talk.keys()
        shown = self._shown
        rules = partial(Rules, self._client.game(shown.game))
        return [
            *self._watching_keys(),
            *(self._own_keys(shown) if shown.phase != "finished" else ()),
            *self._talk.keys(),
            Key("question_mark", lambda: self.app.push_screen(rules())),
            Key("escape", partial(self._actions.look_at, None), "lobby"),
            Key("q", self._actions.quit, "quit", once=True),
        ]

    def _watching_keys(self) -> list[Key]:
        if not (codes := self._watchable()):
            return []
        watch = self._actions.watch
        return [
            Key("enter w", partial(watch, codes[self._cursor]), "watch", once=True),
            Key("up", partial(self._pick, (self._cursor - 1) % len(codes))),
            Key("down tab", partial(self._pick, (self._cursor + 1) % len(codes))),
            *(Key(f"table:{row}", partial(watch, code)) for row, code in enumerate(codes)),
        ]

    def _pick(self, row: int) -> None:
        self._picked = row

    def _own_keys(self, shown: Tournament) -> list[Key]:
        client, id, entering = self._client, self.number, shown.phase == "entering"
        me, keys = evening_sentences.entrant(shown, client.name), []
        enter, leave = partial(client.enter_tournament, id), partial(client.leave_tournament, id)
        if me is None and entering:
            keys.append(Key("enter e", enter, "take part", once=True))
        elif me and me.out and shown.format != "knockout":
            keys.append(Key("e", enter, "come back"))
        elif me and entering:
            keys.append(Key("l", leave, "withdraw"))
        elif me and not me.out:
            keys.append(
                Key("l", partial(self._if_sure, "Leave the tournament?", leave), "withdraw")
            )
        return self._organiser_keys(shown) + keys if shown.organiser == client.name else keys

    def _organiser_keys(self, shown: Tournament) -> list[Key]:
        client, id = self._client, self.number
        cancel = partial(
            self._if_sure, "Call it off, for everyone?", partial(client.cancel_tournament, id)
        )
        if shown.phase == "playing":
            toggle, label = (client.resume, "resume") if shown.paused else (client.pause, "pause")
            return [Key("z", partial(toggle, tournament=id), label), Key("k", cancel, "cancel")]
        names = [each.name for each in shown.standings]
        bot = partial(Choose, "How well does it play?", LEVELS, self._add_bot)
        removal = partial(Choose, "Remove whom?", names, partial(client.remove_entrant, id))
        return [
            Key("s", partial(client.start_tournament, id), "start", once=True),
            Key("b", lambda: self.app.push_screen(bot()), "add bot"),
            *([Key("x", lambda: self.app.push_screen(removal()), "remove")] if names else []),
            Key("k", cancel, "cancel"),
        ]

    async def _add_bot(self, chosen: str) -> None:
        await self._client.add_entrant(self.number, next(each for each in LEVELS if each == chosen))

    def _if_sure(self, question: str, deed: Callable[[], object]) -> None:
        heading = f"Tournament {self.number}"
        self.app.push_screen(Confirm(heading, question, lambda sure: sure and deed()))

"""A tournament, for whoever is not at one of its tables: entering, waiting, or looking on."""

from collections.abc import Iterable, Sequence
from functools import partial

from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.content import Content
from textual.widgets import Static

from gamenight_client.session.actions import Actions
from gamenight_client.session.screens import offers_in
from gamenight_client.tui.drawing.layout import MUTED, bullets, menu_line, pressing, window
from gamenight_client.tui.drawing.tournament import overview, pair_line, paired_rounds
from gamenight_client.tui.keys import Key
from gamenight_client.tui.page import Canvas, Page
from gamenight_client.tui.pages.dialogs import Rules
from gamenight_client.tui.pages.offers import Look, offer_keys
from gamenight_client.tui.status import Status
from gamenight_client.tui.transcript import Transcript
from gamenight_client.tui.widgets import Log, TopBar
from gamenight_protocol.commands import Open
from gamenight_protocol.screens import Pair, TournamentScreen
from gamenight_protocol.wording import capitalised

LOOKS = {
    "award": Look("award"),
    "bot": Look("add bot"),
    "cancel": Look("cancel"),
    "draw": Look("draw"),
    "hold": Look("hold round"),
    "release": Look("release round"),
    "replay": Look("replay"),
}


class TournamentPage(Page):
    shown: TournamentScreen

    def __init__(self, actions: Actions, transcript: Transcript) -> None:
        super().__init__()
        self._model, self._actions = actions.model, actions
        self._talk = Log("Chat", transcript, self._model.client.chat)
        self._status = Status()
        self._picked = 0

    def compose(self) -> ComposeResult:
        yield TopBar()
        with Horizontal(id="main"):
            yield Canvas(lambda *space: overview(self.shown, *space), "overview", "Entrants")
            yield Vertical(Canvas(self._paint_tables, "tables", "Tables"), self._talk, id="side")
        yield self._status
        yield Static(id="keys")

    def draw(self) -> None:
        shown = self.shown
        title = Content.assemble((shown.title, "bold"), f"  tournament {shown.tournament}")
        self.query_one(TopBar).show(self._model, title, self._model.client.name)
        playing = "Bracket" if shown.bracket else "Table"
        self.query_one("#overview").border_title = playing if shown.rounds else "Entrants"
        self.query_one("#tables").border_title = "Tables" if shown.rounds else "Terms"
        self._talk.show()
        self._status.show(shown.banner, "↑ and ↓ pick a table." if self._pickable()[1:] else "")

    def _paint_tables(self, columns: int, rows: int) -> Sequence[Content]:
        """The newest round comes first, and in it the tables that can be picked."""
        if not self.shown.rounds:
            terms = "\n".join(map(capitalised, self.shown.terms))
            return [line.stylize(MUTED) for line in bullets(terms, columns)]
        lines, pickable = [], self._pickable()
        for round in reversed(paired_rounds(self.shown)):
            lines.append(Content.styled(round.name, MUTED))
            for pair in _in_order(round.pairs):
                line, row = pair_line(pair, columns - 2), len(lines) - 1
                line = menu_line(line, columns, picked=row == self._cursor)
                if pair.rivals:
                    lines.append(pressing(f"table:{row}", line) if pair in pickable else line)
        return window(lines, self._cursor + 1, rows)

    def _pickable(self) -> list[Pair]:
        pairs = (pair for round in self.shown.rounds for pair in round.pairs)
        return _in_order(pair for pair in pairs if pair.offers)

    @property
    def _cursor(self) -> int:
        return min(self._picked, len(self._pickable()) - 1)

    def keys(self) -> list[Key]:
        if self._talk.typing:
            return self._talk.keys()
        shown, actions, looks = self.shown, self._actions, LOOKS
        if shown.phase == "entering":
            looks = looks | {"enter": Look("take part", "enter e")}
        rules = partial(Rules, self._model.client.game(shown.game))
        return [
            *self._table_keys(),
            *offer_keys(self.app, actions, offers_in([shown.offers, shown.ranking]), looks),
            *self._talk.keys(),
            Key("question_mark", lambda: self.app.push_screen(rules())),
            Key("escape", partial(actions.send, Open()), "lobby"),
            Key("q", actions.quit, "quit", once=True),
        ]

    def _table_keys(self) -> list[Key]:
        if not (pairs := self._pickable()):
            return []
        keys = [
            Key("up", partial(self._pick, (self._cursor - 1) % len(pairs))),
            Key("down tab", partial(self._pick, (self._cursor + 1) % len(pairs))),
        ]
        looks = LOOKS | {"watch": Look("watch", "enter w")}
        keys += offer_keys(self.app, self._actions, pairs[self._cursor].offers, looks)
        # A click watches a table, unless there is more to do with it. Then it picks the table.
        for row, pair in enumerate(pairs):
            if [offer.name for offer in pair.offers] == ["watch"]:
                keys.append(
                    Key(f"table:{row}", partial(self._actions.take, *pair.offers), once=True)
                )
            else:
                keys.append(Key(f"table:{row}", partial(self._pick, row)))
        return keys

    def _pick(self, row: int) -> None:
        self._picked = row


def _in_order(pairs: Iterable[Pair]) -> list[Pair]:
    return sorted(pairs, key=lambda pair: (not pair.offers, not pair.live))

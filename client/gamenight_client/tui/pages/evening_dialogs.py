"""The podium, and a tournament seen from one of its tables."""

from collections.abc import Callable, Iterable, Sequence

from textual.content import Content
from textual.widget import Widget

from gamenight_client import evening_sentences
from gamenight_client.session.model import Model
from gamenight_client.tui.drawing.scoreboard import podium
from gamenight_client.tui.drawing.tournament import tournament
from gamenight_client.tui.keys import Key
from gamenight_client.tui.page import Canvas
from gamenight_client.tui.pages.dialogs import Dialog
from gamenight_protocol.messages import Podium

FRAME_ROWS = 5


class _Picture(Dialog):
    columns = 78

    def __init__(self, heading: str, paint: Callable[[int, int], Sequence[Content]]) -> None:
        super().__init__(heading)
        self._paint = paint
        self._canvas = Canvas(paint, "picture")

    def body(self) -> Iterable[Widget]:
        yield self._canvas

    def draw(self) -> None:
        columns, rows = self.app.size
        lines = self._paint(min(columns, self.columns) - 6, max(rows - FRAME_ROWS - 2, 1))
        self._canvas.styles.height = len(lines)

    def keys(self) -> list[Key]:
        return [Key("escape enter t q", self.close, "close", once=True)]


def podium_dialog(news: Podium) -> Dialog:
    return _Picture(
        evening_sentences.crowning(news.rows),
        lambda columns, rows: podium(news.rows, columns, rows),
    )


def tournament_dialog(model: Model, id: int) -> Dialog:
    def paint(columns: int, rows: int) -> list[Content]:
        shown = model.tournaments.get(id)
        return tournament(shown, columns, rows, model.client.name) if shown else []

    return _Picture(f"Tournament {id}", paint)

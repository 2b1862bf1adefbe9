"""The parts that several pages are made of."""

import math
from collections.abc import Awaitable, Callable, Sequence

from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical, VerticalScroll
from textual.content import Content
from textual.geometry import Region
from textual.widgets import Input, Static

from gamenight_client.scenes.position import Position
from gamenight_client.session.model import Model
from gamenight_client.tui.drawing.layout import (
    CURSOR,
    MUTED,
    Picture,
    Pointer,
    Space,
    spread,
    stacked,
)
from gamenight_client.tui.drawing.scene import draw_scene
from gamenight_client.tui.keys import Key
from gamenight_client.tui.page import Page, put
from gamenight_client.tui.transcript import Line
from gamenight_protocol.errors import GamenightError
from gamenight_protocol.limits import MAX_CHAT_CHARACTERS

TICK_SECONDS = 0.25
HURRY_SECONDS = 10
TIMER_COLUMNS = 10

Say = Callable[[str], Awaitable[None]]


class TopBar(Static):
    """The top line, which turns into a banner during a pause, or with no connection."""

    def show(self, model: Model, left: Content, right: str) -> None:
        self.set_class(model.reconnecting or bool(model.paused), "alert")
        if model.reconnecting:
            kept = " Your seat is kept." if model.playing else ""
            put(self, Content(f"Reconnecting to {model.client.address}…{kept}"))
            return
        mark = Content.styled("♠ gamenight", "bold $text-accent")
        name = Content.assemble(f"‖ {model.paused}" if model.paused else mark, "  ", left)
        columns = self.screen.size.width - 2
        spare = max(columns - name.cell_length - 1, columns // 8, 1)
        put(self, spread(name, Content(right).truncate(spare, ellipsis=True), columns))


class Board(VerticalScroll, can_focus=False):
    def compose(self) -> ComposeResult:
        yield Static()

    def on_resize(self) -> None:
        if isinstance(self.screen, Page):
            self.screen.redraw()

    def show_match(
        self,
        position: Position,
        pointer: Pointer | None = None,
        best_score: int | None = None,
        footer: Sequence[Content] = (),
    ) -> Picture:
        space = Space(*self.size, not self.app.no_color, pointer or Pointer())
        picture = draw_scene(position.scene, space, best_score=best_score, footer=footer)
        self.show(picture)
        return picture

    def show(self, picture: Picture) -> None:
        self.set_class(picture.felt, "felt")
        self.set_class(picture.prose, "prose")
        if self.size:  # otherwise the picture was made for no room at all
            put(self.query_one(Static), stacked(picture.lines))
            for row, line in enumerate(picture.lines):
                if any(span.style is CURSOR for span in line.spans):
                    self.scroll_to_region(Region(0, row - 1, 1, 3), animate=False)


class Status(Static):
    """Whose turn it is or how the match ended, the time left, and what to do."""

    def show(self, model: Model, headline: str, hint: str, mood: str = "") -> None:
        seconds = model.seconds_left
        hurry = mood == "turn" and seconds is not None and seconds <= HURRY_SECONDS
        self.set_classes("hurry" if hurry else mood)
        first = Content.styled(headline, "bold")
        if seconds is not None and model.in_match and model.room:
            first = spread(first, _timer(seconds, model.room.turn_seconds), self.size.width)
        put(self, stacked([first, Content(hint)] if hint else [first]))


def _timer(seconds: float, whole: float) -> Content:
    full = min(TIMER_COLUMNS, math.ceil(TIMER_COLUMNS * seconds / (whole or 1)))
    return Content(f"{'━' * full:─<{TIMER_COLUMNS}} {math.ceil(seconds):>2} s left")


class Log(Vertical):
    """What has happened and been said, with a line to chat on if `say` is given."""

    def __init__(self, title: str, lines: Sequence[Line], say: Say | None = None) -> None:
        super().__init__(classes="panel")
        self.border_title = title
        self._lines = lines
        self._say = say
        self._newest: Line | None = None
        self._text = Static()
        self._scroll = VerticalScroll(self._text, can_focus=False)
        self._line = Input(placeholder="C to chat", max_length=MAX_CHAT_CHARACTERS, compact=True)

    @property
    def typing(self) -> bool:
        return self.is_attached and self.screen.focused is self._line

    def compose(self) -> ComposeResult:
        yield self._scroll
        if self._say:
            yield self._line

    def on_mount(self) -> None:
        self._scroll.anchor()

    def show(self) -> None:
        self._line.placeholder = "Say something" if self.typing else "C to chat"
        newest = self._lines[-1] if self._lines else None
        if newest is not self._newest:
            self._newest = newest
            self._text.update(stacked([_styled(line) for line in self._lines]))

    def keys(self) -> list[Key]:
        paging = [
            Key("pageup", self._scroll.scroll_page_up),
            Key("pagedown", self._scroll.scroll_page_down),
        ]
        if self.typing:
            send = Key("enter", lambda: self._line.call_later(self._line.action_submit), "send")
            return [
                send,
                Key("escape", lambda: self.screen.set_focus(None), "stop typing"),
                *paging,
            ]
        chat = [Key("c", lambda: self.screen.set_focus(self._line), "chat")] if self._say else []
        return chat + paging

    def on_input_submitted(self, event: Input.Submitted) -> None:
        # The line keeps the keyboard after sending: a second sentence must not become moves.
        if self._say and event.value.strip():
            self.query_ancestor(Page).attempt(self._send(self._say, event.value))
            self._line.value = self._line.value.removeprefix(event.value)

    async def _send(self, say: Say, text: str) -> None:
        try:
            await say(text)
        except GamenightError:
            if self.is_attached and not self._line.value:
                self._line.insert_text_at_cursor(text)
            raise


def _styled(line: Line) -> Content:
    if line.kind == "chat":
        return Content.assemble((f"{line.speaker}: ", "bold $text-primary"), line.text)
    if line.kind == "host":
        return Content.assemble(("HOST", "bold reverse $text-accent"), " ", line.text)
    return Content.styled(line.text, "bold" if line.kind == "result" else MUTED)


def table_layout(board: Board, aside: Static, talk: Log, status: Status) -> ComposeResult:
    """A room's screen, for players and spectators alike."""
    yield TopBar()
    yield Horizontal(board, Vertical(aside, talk, id="side"), id="main")
    yield status
    yield Static(id="keys")

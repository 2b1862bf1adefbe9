"""The parts that several pages are made of."""

from collections.abc import Awaitable, Callable, Sequence
from functools import partial

from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical, VerticalScroll
from textual.content import Content
from textual.geometry import Region
from textual.widget import Widget
from textual.widgets import Input, Static

from gamenight_client.scenes.position import Position
from gamenight_client.session.model import Model
from gamenight_client.tui.drawing.layout import (
    CURSOR,
    Picture,
    Pointer,
    Space,
    spread,
)
from gamenight_client.tui.drawing.scene import draw_scene, needs_more_width
from gamenight_client.tui.keys import Key
from gamenight_client.tui.page import Page
from gamenight_client.tui.rows import Rows, put
from gamenight_client.tui.transcript import Transcript
from gamenight_protocol.errors import GamenightError
from gamenight_protocol.limits import MAX_CHAT_CHARACTERS
from gamenight_protocol.messages import Notice
from gamenight_protocol.text import printable

SIDE_COLUMNS = 29
"""Of `#side` in the style sheet."""

Say = Callable[[str], Awaitable[None]]


class TopBar(Static):
    """The top line, which turns into a banner during a pause, or with no connection."""

    def show(self, model: Model, left: Content, right: str) -> None:
        paused = model.room.paused if model.room else ""
        self.set_class(model.reconnecting or bool(paused), "alert")
        if model.reconnecting:
            clock = model.banner and model.banner.clock
            is_kept = model.playing and not (clock and clock.seconds_left == 0)
            kept = " Your seat is kept." if is_kept else ""
            put(self, Content(f"Reconnecting to {model.client.address}…{kept}"))
            return
        mark = Content.styled("♠ gamenight", "bold $text-accent")
        name = Content.assemble(f"‖ {paused}" if paused else mark, "  ", left)
        columns = self.screen.size.width - 2
        spare = max(columns - name.cell_length - 1, columns // 8, 1)
        put(self, spread(name, Content(printable(right)).truncate(spare, ellipsis=True), columns))


class Board(VerticalScroll, can_focus=False):
    def compose(self) -> ComposeResult:
        yield Rows()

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

    def needs_the_side(self, position: Position) -> bool:
        """Whether the match can only be read if the panels beside it give way."""
        beside = Space(self.screen.size.width - SIDE_COLUMNS, self.size.height)
        return bool(self.size) and needs_more_width(position.scene, beside)

    def show(self, picture: Picture) -> None:
        self.set_class(picture.felt, "felt")
        self.set_class(picture.prose, "prose")
        if self.size:  # otherwise the picture was made for no room at all
            self.query_one(Rows).show(picture.lines)
            for row, line in enumerate(picture.lines):
                if any(span.style is CURSOR for span in line.spans):
                    self.scroll_to_region(Region(0, row - 1, 1, 3), animate=False)


class _Lines(VerticalScroll, can_focus=False):
    """It keeps its newest line in view, unless it has been scrolled back."""

    def compose(self) -> ComposeResult:
        yield Rows()

    def on_mount(self) -> None:
        self.anchor()

    def show(self, lines: Sequence[Content]) -> None:
        self.query_one(Rows).show(lines)


class Log(Vertical):
    """What has happened, and under it what has been said. With `say`, it has a line to chat on."""

    def __init__(self, title: str, transcript: Transcript, say: Say | None = None) -> None:
        super().__init__(classes="panel")
        self.border_title = title
        self._transcript = transcript
        self._say = say
        self._read: Notice | None = None
        """The newest line of chat that has been on the screen."""
        self._events, self._chat = _Lines(id="events"), _Lines(id="chat")
        self._line = Input(placeholder="C to chat", max_length=MAX_CHAT_CHARACTERS, compact=True)

    @property
    def typing(self) -> bool:
        return self.is_attached and self.screen.focused is self._line

    def compose(self) -> ComposeResult:
        yield self._events
        yield self._chat
        if self._say:
            yield self._line

    def show(self) -> None:
        self._line.placeholder = "Say something" if self.typing else "C to chat"
        events, chat = self._transcript.events, self._transcript.chat
        self._events.show(events)
        self._chat.show([_said(line) for line in chat])
        self._events.display, self._chat.display = bool(events) or not chat, bool(chat)
        self.set_class(bool(events and chat), "split")
        if chat and self.query_ancestor(Vertical).display:
            self._read = chat[-1]

    def _page(self, step: int) -> None:
        for lines in (self._events, self._chat):
            (lines.scroll_page_up if step < 0 else lines.scroll_page_down)()

    def keys(self) -> list[Key]:
        paging = [Key("pageup", partial(self._page, -1)), Key("pagedown", partial(self._page, 1))]
        if self.typing:
            send = Key("enter", lambda: self._line.call_later(self._line.action_submit), "send")
            return [
                send,
                Key("escape", lambda: self.screen.set_focus(None), "stop typing"),
                *paging,
            ]
        chat = self._transcript.chat
        label = "chat (new)" if chat and chat[-1] != self._read else "chat"
        start = Key("c", lambda: self.screen.set_focus(self._line), label)
        return [start, *paging] if self._say else paging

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


def _said(line: Notice) -> Content:
    if line.kind == "host":
        return Content.assemble(("HOST", "bold reverse $text-accent"), " ", line.text)
    return Content.assemble((f"{line.speaker}: ", "bold $text-primary"), line.text)


def table_layout(board: Board, aside: Static, talk: Log, *below: Widget) -> ComposeResult:
    """A room's screen, for players and spectators alike."""
    yield TopBar()
    yield Horizontal(board, Vertical(aside, talk, id="side"), id="main")
    yield from below
    yield Static(id="keys")

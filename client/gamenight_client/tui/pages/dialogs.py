"""Small pages that lie over another: the rules, a question, a line to type, a choice."""

import asyncio
from collections.abc import Callable, Iterable, Sequence
from functools import partial

from textual.app import ComposeResult
from textual.containers import Vertical, VerticalScroll
from textual.content import Content
from textual.widget import Widget
from textual.widgets import Input, Static

from gamenight_client.tui.drawing.layout import bullets, pressing, stacked
from gamenight_client.tui.keys import Key
from gamenight_client.tui.page import MAX_TYPED_CHARACTERS, Page
from gamenight_client.tui.rows import put
from gamenight_protocol.messages import GameInfo
from gamenight_protocol.screens import Confirmation
from gamenight_protocol.text import printable

FRAME_COLUMNS = 7  # border, padding and a scroll bar
FRAME_ROWS = 8  # border, padding, postscript and keys


class Dialog(Page):
    columns = 56
    covers_the_room = True

    def __init__(self, heading: str) -> None:
        super().__init__()
        self._heading = heading

    def body(self) -> Iterable[Widget]:
        raise NotImplementedError

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog") as box:
            box.styles.width = self.columns
            box.border_title = Content(printable(self._heading))
            yield from self.body()
            yield Static(id="keys")

    def close(self, then: Callable[[], object] = lambda: None) -> None:
        if self.app.screen is self:
            self.app.pop_screen()
            self.attempt(then())


class TextDialog(Dialog):
    """Lines to read, which scroll if they must."""

    def __init__(
        self, heading: str, paint: Callable[[int], Sequence[Content]], postscript: str = ""
    ) -> None:
        super().__init__(heading)
        self._paint = paint
        self._text = Static()
        self._scroll = VerticalScroll(self._text, can_focus=False)
        self._postscript = postscript

    def body(self) -> Iterable[Widget]:
        yield self._scroll
        if self._postscript:
            yield Static(Content(self._postscript), id="postscript")

    @property
    def rows(self) -> int:
        """What is left for the text, under the alerts."""
        alerts = sum(each.size.height for each in self.query("#alerts"))
        return max(1, self.app.size.height - alerts - FRAME_ROWS)

    def draw(self) -> None:
        columns = min(self.columns, self.app.size.width) - FRAME_COLUMNS
        self._scroll.styles.max_height = self.rows
        put(self._text, stacked(self._paint(columns)))

    def answers(self) -> list[Key]:
        return [Key("escape enter question_mark q", self.close, "close", once=True)]

    def keys(self) -> list[Key]:
        scrolling = [Key("up", self._scroll.scroll_up), Key("down", self._scroll.scroll_down)]
        return self.answers() + scrolling


class Rules(TextDialog):
    columns = 78

    def __init__(self, game: GameInfo, postscript: str = "") -> None:
        super().__init__(f"{game.title}: the rules", partial(bullets, game.rules), postscript)


class Consent(Rules):
    def __init__(
        self, game: GameInfo, accepted: Callable[[], object], declined: Callable[[], object]
    ) -> None:
        super().__init__(game, "Do you accept these rules?")
        self.game = game.name
        self._accepted = accepted
        self._declined = declined

    def answers(self) -> list[Key]:
        return [
            Key("y enter", partial(self.close, self._accepted), "accept and play", once=True),
            Key("n escape", partial(self.close, self._declined), "decline", once=True),
        ]


class Confirm(Dialog):
    def __init__(self, question: Confirmation) -> None:
        super().__init__(question.title)
        self._text = question.text
        self.answer: asyncio.Future[bool] = asyncio.Future()
        self._is_mid_word = False
        """The r of a typed "raise 250" asks to resign, and its Enter must not agree to that."""

    def body(self) -> Iterable[Widget]:
        yield Static(Content(self._text))

    def keys(self) -> list[Key]:
        yes, no = ("y", "n escape enter") if self._is_mid_word else ("y enter", "n escape")
        return [
            Key(yes, partial(self.close, partial(self._settle, True)), "yes", once=True),
            Key(no, partial(self.close, partial(self._settle, False)), "no", once=True),
        ]

    def press(self, name: str, *, doubled: bool = False) -> bool:
        is_answer = super().press(name, doubled=doubled)
        self._is_mid_word |= len(name) == 1 and not is_answer
        return is_answer

    def on_unmount(self) -> None:
        """Whatever closes it without a yes, such as a move to another room, means no."""
        self._settle(False)

    def _settle(self, yes: bool) -> None:
        if not self.answer.done():
            self.answer.set_result(yes)


class Ask(Dialog):
    """Asks for one line of text."""

    def __init__(
        self,
        heading: str,
        question: str,
        answered: Callable[[str], object],
        default: str = "",
        *,
        secret: bool = False,
        cancelled: Callable[[], object] = lambda: None,
    ) -> None:
        super().__init__(heading)
        self._question = question
        self._answered = answered
        self._cancelled = cancelled
        self._line = Input(default, password=secret, max_length=MAX_TYPED_CHARACTERS)

    def body(self) -> Iterable[Widget]:
        yield Static(Content(self._question))
        yield self._line

    async def on_mount(self) -> None:
        self.set_focus(self._line)

    def keys(self) -> list[Key]:
        return [
            Key("enter", self._line_entered, "go on"),
            Key("escape", partial(self.close, self._cancelled), "cancel"),
        ]

    def _line_entered(self) -> None:
        # Through the input's own queue, so that every letter typed before Enter is in it.
        self._line.call_later(self._line.action_submit)

    def on_input_submitted(self, event: Input.Submitted) -> None:
        if event.value.strip():
            self.close(partial(self._answered, event.value))


class Choose(Dialog):
    def __init__(self, heading: str, choices: Sequence[tuple[str, Callable[[], object]]]) -> None:
        super().__init__(heading)
        self._choices = dict(zip("123456789abcdefghijklmnopqrstuvwxyz", choices, strict=False))

    def body(self) -> Iterable[Widget]:
        lines = [
            pressing(key, Content.assemble((key, "bold $text-accent"), f"  {name}"))
            for key, (name, _) in self._choices.items()
        ]
        yield Static(stacked(lines))

    def keys(self) -> list[Key]:
        picks = [
            Key(key, partial(self.close, chosen), once=True)
            for key, (_, chosen) in self._choices.items()
        ]
        return [*picks, Key("escape", self.close, "cancel")]

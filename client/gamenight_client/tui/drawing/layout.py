"""What a drawing is given, what it gives back, and the strokes that all of them use."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from textwrap import wrap

from rich.cells import cell_len
from textual.content import Content
from textual.style import Style

from gamenight_protocol.scenes.scene import Piece
from gamenight_protocol.text import printable

ASIDE_COLUMNS = 25
BLANK = Content()
MUTED = "$foreground 65%"
PRESS = "press"
CURSOR = Style.from_meta({"cursor": True})
"""Marks what must not be scrolled out of sight."""

_NAMESAKES_NUMBER = re.compile(r" #[0-9]+$")  # all that tells two rows apart, so never cut off
TONES: Mapping[str | None, str] = {
    None: "",
    "good": "bold $text-success",
    "bad": "bold $text-error",
    "muted": MUTED,
    "accent": "bold $text-accent",
}
INKS: Mapping[str | None, str] = {
    **TONES,
    "red": "$text-error",
    "blue": "$text-primary",
    "green": "$text-success",
    "yellow": "$text-warning",
    "black": "",
    "white": "",
}
"""For words in any colour. A side's own paint would be too dark or too pale in one theme."""
FELT_TONES: Mapping[str | None, str] = {
    None: "#f4f1e6",
    "good": "bold #ffd75f",
    "bad": "bold #ffb3a7",
    "muted": "#a9cdb8",
    "accent": "bold #ffd75f",
}
"""On a card table, which is green in every theme."""


@dataclass(frozen=True)
class Pointer:
    """What the player can pick on the table, and is pointing at."""

    keys: Mapping[int, str] = field(default_factory=dict)
    """By the `id` of a piece: the key that a click on it presses."""
    piece: Piece | None = None
    column: int | None = None
    """Of a grid into which pieces drop."""
    passed_over: Collection[int] = ()
    """The pieces that cannot be picked, in a hand of which some can."""
    picked: Collection[int] = ()
    """Those that are picked for a move which is not yet made."""
    targets: Collection[int] = ()
    """The cells to which the picked piece may go."""

    def clickable(self, piece: Piece, content: Content, *, shows_pick: bool = False) -> Content:
        if id(piece) in self.picked and not shows_pick:
            content = content.stylize("reverse underline")
        if piece is self.piece:
            content = content.stylize(CURSOR)
        return pressing(self.keys[id(piece)], content) if id(piece) in self.keys else content


@dataclass(frozen=True)
class Space:
    width: int
    height: int
    colour: bool = True
    pointer: Pointer = field(default_factory=Pointer)


@dataclass(frozen=True)
class Picture:
    lines: Sequence[Content]
    aside: Sequence[Content] = ()
    """Scores and legends, `ASIDE_COLUMNS` wide."""
    felt: bool = False
    """Whether it lies on a card table."""
    prose: bool = False
    """Whether the lines are text to be wrapped, rather than a figure to be centred."""
    cramped: bool = False
    """Whether it is larger than the space that it was drawn for."""


def fit(text: str | Content, columns: int, style: str = "") -> Content:
    """Exactly this many columns wide, however wide the characters are."""
    content = Content(text) if isinstance(text, str) else text
    number = _NAMESAKES_NUMBER.search(content.plain) if content.cell_length > columns else None
    if number and len(number[0]) < columns:
        content = (
            fit(content[: number.start()], columns - len(number[0])) + content[number.start() :]
        )
    fitted = content.truncate(max(columns, 1), ellipsis=True, pad=True)
    return fitted.stylize_before(style) if style else fitted


def spread(left: str | Content, right: str | Content, columns: int) -> Content:
    """One text at each end of a line. The left one gives way."""
    end = Content.assemble(right)
    return Content.assemble(fit(left, columns - end.cell_length - 1), " ", end)


def centred(text: str, columns: int) -> str:
    spare = max(0, columns - cell_len(text))
    return " " * (spare // 2) + text + " " * (spare - spare // 2)


def in_middle(content: Content, columns: int) -> Content:
    return fit(content.pad_left(max(0, columns - content.cell_length) // 2), columns)


def widest(lines: Sequence[Content]) -> int:
    return max((line.cell_length for line in lines), default=0)


def pressing(key: str, content: Content) -> Content:
    """The same content, on which a click is a press of this key."""
    return content.stylize(Style.from_meta({PRESS: key}))


def menu_line(line: Content, columns: int, *, picked: bool) -> Content:
    return fit("▶ " + line, columns, "on $primary 25%") if picked else fit("  " + line, columns)


def window(lines: Sequence[Content], cursor: int, rows: int) -> Sequence[Content]:
    """As many of the lines as fit, the cursor's among them."""
    first = max(0, min(cursor - rows // 2, len(lines) - rows))
    return lines[first : first + rows]


def bullets(text: str, columns: int) -> list[Content]:
    """Each line of the text as a point of its own."""
    points = (wrap(printable(line), max(columns - 2, 10)) for line in text.splitlines())
    return [
        Content.assemble(("  " if row else "• ", "$text-accent"), line)
        for point in points
        for row, line in enumerate(point)
    ]


def stacked(lines: Sequence[Content]) -> Content:
    return Content("\n").join(lines)

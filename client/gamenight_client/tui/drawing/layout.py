"""What a game's drawing is given, what it gives back, and the strokes that all of them use."""

from collections.abc import Sequence
from dataclasses import dataclass
from textwrap import wrap

from textual.content import Content
from textual.style import Style

from gamenight_protocol.messages import State
from gamenight_protocol.terms import Seat
from gamenight_protocol.text import printable

ASIDE_COLUMNS = 25
BLANK = Content()
MUTED = "$foreground 65%"
PRESS = "press"


@dataclass(frozen=True)
class Scene:
    state: State
    width: int
    height: int
    colour: bool = True
    cursor: int | None = None
    """The column, or the move in a list, that the player is pointing at."""
    best_score: int | None = None

    def name(self, seat: Seat) -> str:
        return printable(self.state.players[seat])


@dataclass(frozen=True)
class Picture:
    lines: Sequence[Content]
    aside: Sequence[Content] = ()
    """Scores and legends, `ASIDE_COLUMNS` wide."""
    felt: bool = False
    """Whether it lies on a card table."""
    prose: bool = False
    """Whether the lines are text to be wrapped, rather than a figure to be centred."""


def fit(text: str | Content, columns: int, style: str = "") -> Content:
    """Exactly this many columns wide, however wide the characters are."""
    content = Content(text) if isinstance(text, str) else text
    fitted = content.truncate(max(columns, 1), ellipsis=True, pad=True)
    return fitted.stylize_before(style) if style else fitted


def spread(left: str | Content, right: str | Content, columns: int) -> Content:
    """One text at each end of a line. The left one gives way."""
    end = Content.assemble(right)
    return Content.assemble(fit(left, columns - end.cell_length - 1), " ", end)


def pressing(key: str, content: Content) -> Content:
    """The same content, on which a click is a press of this key."""
    return content.stylize(Style.from_meta({PRESS: key}))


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

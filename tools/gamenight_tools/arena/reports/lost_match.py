"""A lost match for the page: what `gamenight replay` would show, with CSS for its colours."""

import re
from collections.abc import Sequence
from typing import Final, NamedTuple

from rich.console import Console
from rich.style import Style
from rich.terminal_theme import DIMMED_MONOKAI
from rich.text import Text

from gamenight_tools.arena.contest import Contest
from gamenight_tools.arena.ranking import Loss
from gamenight_tools.replay.playback import Playback

MAX_POSITIONS: Final = 100
"""Of a longer match, the page holds the end."""
COLUMNS: Final = 56
_DRAWING: Final = re.compile("[\u2500-\u25ff]|   ")


class Row(NamedTuple):
    pieces: Sequence[tuple[str, str]]
    """Of its text, each with its CSS."""
    drawn: bool
    """Whether it is part of a picture, which wrapping would tear."""


class Position(NamedTuple):
    number: int
    rows: Sequence[Row]


def positions_of(loss: Loss, contest: Contest) -> list[Position]:
    playback, console = Playback(contest.game.rules, loss.record, loss.seat), Console()
    positions = []
    for number in range(playback.last + 1)[-MAX_POSITIONS:]:
        lines = playback.screen(number, width=COLUMNS).split("\n")
        positions.append(Position(number, [_row(line, console) for line in lines]))
    return positions


def _row(line: Text, console: Console) -> Row:
    pieces = [(part.text, _css(part.style or Style())) for part in line.render(console)]
    return Row(pieces, drawn=_DRAWING.search(line.plain) is not None)


def _css(style: Style) -> str:
    rules = ["font-weight:700"] * bool(style.bold) + ["opacity:.65"] * bool(style.dim)
    ink = style.color.get_truecolor(DIMMED_MONOKAI).hex if style.color else None
    if style.bgcolor:
        rules.append(f"background:{style.bgcolor.get_truecolor(DIMMED_MONOKAI).hex}")
        rules += [f"color:{ink}"] if ink else []
    elif ink:  # drawn towards the page's own, so that it shows on light and on dark
        rules.append(f"color:color-mix(in srgb,{ink} 65%,var(--ink))")
    return ";".join(rules)

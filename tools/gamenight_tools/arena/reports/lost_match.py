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
"""The page holds only the end of a longer match."""
COLUMNS: Final = 56
_DRAWING: Final = re.compile("[\u2500-\u25ff]|   ")


class Row(NamedTuple):
    pieces: Sequence[tuple[str, str]]
    """Each piece is a text and its CSS."""
    drawn: bool
    """A row of a picture must not be wrapped."""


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
    rules = []
    if style.bold:
        rules.append("font-weight:700")
    if style.dim:
        rules.append("opacity:.65")
    ink = style.color.get_truecolor(DIMMED_MONOKAI).hex if style.color else None
    if style.bgcolor:
        rules.append(f"background:{style.bgcolor.get_truecolor(DIMMED_MONOKAI).hex}")
        if ink:
            rules.append(f"color:{ink}")
    elif ink:  # It is mixed with the page's text colour, so that it shows in both themes.
        rules.append(f"color:color-mix(in srgb,{ink} 65%,var(--ink))")
    return ";".join(rules)

"""Connect 4 on the table: a grid into which discs drop."""

from collections.abc import Mapping, Sequence
from functools import cache
from itertools import product
from operator import getitem
from typing import Literal, TypeAlias

from gamenight_protocol.games.connect4 import COLOURS, COLUMNS, ROWS, Action, View
from gamenight_protocol.records import Move
from gamenight_protocol.wording import counted
from gamenight_server.games import Cell, Facts, Figure, Grid, News, Scene, Seat, Text
from gamenight_server.games.scenes import pre_encoded, shared_by_viewers

MOVES_TOLD = 2
"""A player can miss no more than that, since the match then waits for them."""

Emphasis: TypeAlias = Literal["last", "win"] | None
Column: TypeAlias = Mapping[tuple[Seat, ...], Sequence[Cell]]
"""A column's cells from the top, for each of the 127 stacks of chips that it can hold."""

_HOLE, _RED, _BLACK = Cell(), Cell(colour="red"), Cell(colour="black")
_DROPS = [
    [f" drops a chip in column {column + 1}, row {ROWS - height}." for height in range(ROWS)]
    for column in range(COLUMNS)
]

COVER = Grid([[_HOLE, _HOLE, _RED], [_HOLE, _RED, _BLACK], [_RED, _BLACK, _BLACK]], "discs")


def scene(view: View, facts: Facts[Action]) -> Scene:
    status = _status(facts.seat, view.turns_left)
    legend, news = _legend_and_news(view, facts.names, facts.to_act, facts.history)
    headline = _headline(view, facts) if facts.outcomes else ""
    grid = _grid(view, bool(facts.legal))
    return Scene([grid], legend, [status], news, hint=status, headline=headline, summary=[])


@cache
def _status(seat: Seat | None, left: int) -> str:
    own = "" if seat is None else f"You are {COLOURS[seat]}. "
    return f"{own}{left} of {ROWS * COLUMNS} turns {'is' if left == 1 else 'are'} left."


def _grid(view: View, is_open: bool) -> Grid:
    columns = map(getitem, _columns(is_open, view.last and view.last.column), view.columns)
    rows: list[Sequence[Cell]] = list(zip(*columns))  # noqa: B905
    for at in view.line:
        row = rows[at.row] = list(rows[at.row])
        row[at.column] = _cell(view.columns[at.column][ROWS - 1 - at.row], "win")
    return Grid(rows, "discs", drop=True)


@cache
def _columns(is_open: bool, last: int | None) -> Sequence[Column]:
    return [_column(Action(at) if is_open else None, at == last) for at in range(COLUMNS)]


@cache
def _column(drop: Action | None, is_last: bool) -> Column:
    holes = [_cell(None)] * ROWS + ([pre_encoded(Cell(action=drop))] if drop else [])

    def cells(stack: tuple[Seat, ...]) -> Sequence[Cell]:
        top = [_cell(seat, "last" if is_last else None) for seat in stack[-1:]]
        return (*holes, *top, *map(_cell, reversed(stack[:-1])))[-ROWS:]

    stacks = (stack for height in range(ROWS + 1) for stack in product((0, 1), repeat=height))
    return {stack: cells(stack) for stack in stacks}


@cache
def _cell(seat: Seat | None, emphasis: Emphasis = None) -> Cell:
    return pre_encoded(_HOLE if seat is None else Cell(colour=COLOURS[seat], emphasis=emphasis))


@shared_by_viewers
def _legend_and_news(
    view: View, names: Sequence[str], to_act: Sequence[Seat], history: Sequence[Move]
) -> tuple[Sequence[Figure | Text], Sequence[News]]:
    legend = [
        Figure(names[0], "red", colour="red", active=0 in to_act),
        Figure(names[1], "black", colour="black", active=1 in to_act),
        *_progress(view.turns_left, view.last.column if view.last else None),
    ]
    # The moves are worked out backwards, by taking the latest chips out again.
    news, number, taken = [], len(history), []
    for move in reversed(history[-MOVES_TOLD:]):
        taken.append(column := move.action.column)
        drop = _DROPS[column][len(view.columns[column]) - taken.count(column)]
        news.append(News(number, _coloured(names, move.seat) + drop))
        number -= 1
    return legend, news[::-1]


@cache
def _progress(turns_left: int, last_column: int | None) -> Sequence[Figure | Text]:
    last = [] if last_column is None else [Figure("Last move", f"column {last_column + 1}")]
    turns = Figure("Turns left", f"{turns_left} of {ROWS * COLUMNS}")
    return [pre_encoded(Text("")), *map(pre_encoded, [turns, *last])]


def _headline(view: View, facts: Facts[Action]) -> str:
    if "win" not in facts.outcomes:
        return "It is a draw: the board is full, and nobody has four in a line."
    winner = facts.outcomes.index("win")
    if not view.line:
        why = f"{facts.names[1 - winner]} {facts.withdrawn[1 - winner]}"
        return f"{_coloured(facts.names, winner)} wins, because {why}."
    rows, columns = {cell.row + 1 for cell in view.line}, {cell.column + 1 for cell in view.line}
    if len(rows) == 1:
        where = f"in row {min(rows)}"
    elif len(columns) == 1:
        where = f"in column {min(columns)}"
    elif len(rows) == len(columns) == len(view.line):
        where = "on a diagonal"
    else:
        where = "in crossing lines"
    return f"{_coloured(facts.names, winner)} wins with {counted(len(view.line), 'chip')} {where}."


def _coloured(names: Sequence[str], seat: Seat) -> str:
    return f"{names[seat]} ({COLOURS[seat]})"

"""Connect 4 on the table: a grid into which discs drop."""

from collections.abc import Sequence
from functools import cache
from operator import getitem
from typing import Literal, TypeAlias

from gamenight_protocol.games.connect4 import COLOURS, COLUMNS, ROWS, Action, View
from gamenight_protocol.records import Move
from gamenight_protocol.wording import counted
from gamenight_server.games import Cell, Facts, Figure, Grid, News, Scene, Seat, Text
from gamenight_server.games.scenes import pre_encoded, shared_by_viewers

MOVES_TOLD = 6

Emphasis: TypeAlias = Literal["last", "win"] | None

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
    grid = _grid(view, _OPEN_COLUMNS if facts.legal else _CLOSED_COLUMNS)
    return Scene([grid], legend, [status], news, hint=status, headline=headline, summary=[])


@cache
def _status(seat: Seat | None, left: int) -> str:
    own = "" if seat is None else f"You are {COLOURS[seat]}. "
    return f"{own}{left} of {ROWS * COLUMNS} turns {'is' if left == 1 else 'are'} left."


class _Column(dict[tuple[Seat, ...], Sequence[Cell]]):
    """A column's cells from the top, for each of the 127 stacks of chips that it can hold."""

    def __init__(self, drop: Action | None = None) -> None:
        self._landing = [pre_encoded(Cell(action=drop))] if drop else []

    def __missing__(self, stack: tuple[Seat, ...]) -> Sequence[Cell]:
        cells = (*[_cell(None)] * ROWS, *self._landing, *map(_cell, reversed(stack)))
        return self.setdefault(stack, cells[-ROWS:])


_OPEN_COLUMNS = [_Column(Action(column)) for column in range(COLUMNS)]
_CLOSED_COLUMNS = [_Column()] * COLUMNS


def _grid(view: View, tables: Sequence[_Column]) -> Grid:
    columns = list(map(getitem, tables, view.columns))
    for at in view.line or ((view.last,) if view.last else ()):
        cells = columns[at.column] = list(columns[at.column])
        cells[at.row] = _cell(
            view.columns[at.column][ROWS - 1 - at.row], "win" if view.line else "last"
        )
    return Grid(list(zip(*columns)), "discs", drop=True)  # noqa: B905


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
    heights, news, number = list(map(len, view.columns)), [], len(history)
    players = _coloured(names, 0), _coloured(names, 1)
    for move in reversed(history[-MOVES_TOLD:]):
        column = move.action.column
        heights[column] -= 1
        news.append(News(number, players[move.seat] + _DROPS[column][heights[column]]))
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

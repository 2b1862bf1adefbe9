"""A grid for a field of a view that seems to be a board, with the moves on it if they fit."""

import re
from collections.abc import Sequence
from math import isqrt
from typing import Any, TypeAlias

from gamenight_protocol.scenes.scene import MAX_GRID_SIDE, MAX_MARK_CHARACTERS, SIDES, Cell, Grid
from gamenight_protocol.wording import in_words

_Place: TypeAlias = tuple[int, int]

_BOARD = re.compile(r"board|grid|cells|squares")
_BLANKS = ("", ".", "-", "_", "none")


def board_of(name: str, value: Any, legal: Sequence[Any], seats: int) -> Grid | None:
    if name == "columns":
        return _stacks(value, legal)
    if not _BOARD.search(name) or (rows := _rows(value)) is None:
        return None
    marks = {(r, c): mark for r, row in enumerate(rows) for c, mark in enumerate(row)}
    numbers = [int(mark) for mark in marks.values() if mark.isdecimal()]
    # Where nothing else is blank, 0 is; unless the board is full of seats' numbers.
    zero_is_blank = len(numbers) == len(marks) and (
        bool(legal) or max(numbers) >= seats or not any(numbers)
    )
    blank_marks = (*_BLANKS, "0") if zero_is_blank else _BLANKS
    blanks = {at for at, mark in marks.items() if mark in blank_marks}
    moves = _moves_on(blanks, legal, len(rows[0]))
    return Grid(
        [
            [
                Cell("" if (r, c) in blanks else mark, action=moves.get((r, c)))
                for c, mark in enumerate(row)
            ]
            for r, row in enumerate(rows)
        ]
    )


def _rows(value: Any) -> list[list[str]] | None:
    """Read a list of rows, a list of strings, or a square number of cells."""
    if not (isinstance(value, list | str) and len(value) > 1):
        return None
    even = all(isinstance(row, list | str) and len(row) == len(value[0]) for row in value)
    if even and len(value[0]) > 1:
        rows = value
    elif (side := isqrt(len(value))) ** 2 == len(value):
        rows = [value[start : start + side] for start in range(0, len(value), side)]
    else:
        return None
    marks = [[in_words(cell) for cell in row] for row in rows]
    fits = all(len(mark) <= MAX_MARK_CHARACTERS for row in marks for mark in row)
    return marks if fits and max(len(marks), len(marks[0])) <= MAX_GRID_SIDE else None


def _moves_on(blanks: set[_Place], legal: Sequence[Any], width: int) -> dict[Any, Any]:
    """Place the moves if each names its own blank cell. Counting from 1 must cover every blank."""
    for first in (1, 0):
        moves = {_place(action, width, first): action for action in legal}
        if len(moves) == len(legal) and (
            moves.keys() == blanks if first else moves.keys() <= blanks
        ):
            return moves
    return {}


def _place(action: Any, width: int, first: int) -> _Place | None:
    match action:
        case {"row": int(row), "column": int(column)} | {"row": int(row), "col": int(column)}:
            return row - first, column - first
        case {"cell": int(at)} | {"square": int(at)} | {"index": int(at)} | {"position": int(at)}:
            return divmod(at - first, width)
    return None


def _stacks(columns: Any, legal: Sequence[Any]) -> Grid | None:
    """Lists of seats' numbers, from the bottom up, into which a `column` drops another."""
    if not (isinstance(columns, list) and all(isinstance(each, list) for each in columns)):
        return None
    if not all(type(seat) is int and 0 <= seat < len(SIDES) for each in columns for seat in each):
        return None
    moves = {n: action for n in range(len(columns)) for action in legal if action == {"column": n}}
    heights = [len(each) + 1 if n in moves else len(each) for n, each in enumerate(columns)]
    height = max([*heights, len(columns) - 1])
    if height < 1 or max(height, len(columns)) > MAX_GRID_SIDE:
        return None
    filled = [
        [
            *(Cell(colour=SIDES[seat]) for seat in each),
            Cell(action=moves.get(n)),
            *[Cell()] * height,
        ]
        for n, each in enumerate(columns)
    ]
    return Grid([[each[row] for each in filled] for row in reversed(range(height))], "discs", True)

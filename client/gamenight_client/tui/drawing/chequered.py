"""A board of light and dark squares, with its pieces standing on them."""

from collections.abc import Iterator
from typing import NamedTuple

from rich.cells import cell_len
from textual.content import Content

from gamenight_client.scenes.signs import SIDES, SOLID_CHESSMEN
from gamenight_client.tui.drawing.layout import MUTED, Pointer, Space, centred, pressing
from gamenight_protocol.scenes.scene import Cell, Grid, column_labels, row_labels

# Each is a light square's and a dark one's. All are middling, so that black and white both show.
_WOOD = "#c2a073", "#96693f"
_LAST = "#b5b04f", "#94902f"
_TARGET = "#7fae7a", "#5a8f58"
_PICKED, _POINTED = "#3f8fc4", "#e8892b"
_INKS = {"white": "#ffffff", "black": "#000000"}


class _Square(NamedTuple):
    cell: Cell
    paint: str


def chequered_sizes(grid: Grid, space: Space) -> Iterator[list[Content]]:
    least = max(cell_len(cell.text) for row in grid.rows for cell in row)
    for columns, strokes in [(9, "▀ # "), (7, " # "), (5, "▀#"), (3, "#"), (2, "#")]:
        yield _board(grid, space.pointer, max(columns, least), strokes)


def _board(grid: Grid, pointer: Pointer, columns: int, strokes: str) -> list[Content]:
    """Each stroke is a line of a row: `#` has its pieces, and `▀` is shared with the row above."""
    margin = max(map(cell_len, row_labels(grid))) + 1
    squares = [
        [_Square(cell, _paint(cell, pointer, (row + n) % 2)) for n, cell in enumerate(cells)]
        for row, cells in enumerate(grid.rows)
    ]
    lines = []
    for label, row, above in zip(row_labels(grid), squares, [None, *squares], strict=False):
        for stroke in strokes:
            if stroke == "▀":
                parts = [
                    _border(each, above[n] if above else None, pointer, columns)
                    for n, each in enumerate(row)
                ]
            else:
                parts = [_face(each, pointer, columns, is_bare=stroke != "#") for each in row]
            name = centred(label if stroke == "#" else "", margin)
            lines.append(Content.assemble((name, MUTED), *parts))
    if "▀" in strokes:
        lines.append(
            Content.assemble(" " * margin, *(("▀" * columns, s.paint) for s in squares[-1]))
        )
    names = "".join(centred(label, columns) for label in column_labels(grid))
    return [*lines, Content.styled(" " * margin + names, MUTED)]


def _border(below: _Square, above: _Square | None, pointer: Pointer, columns: int) -> Content:
    """A click on it counts only if just one of its two squares can be picked."""
    line = Content.styled(
        "▄" * columns, f"{below.paint} on {above.paint}" if above else below.paint
    )
    keys = [pointer.keys[id(s.cell)] for s in (below, above) if s and id(s.cell) in pointer.keys]
    return pressing(keys[0], line) if len(keys) == 1 else line


def _face(square: _Square, pointer: Pointer, columns: int, *, is_bare: bool) -> Content:
    cell, look = square.cell, SIDES.get(square.cell.colour or "")
    blank = "•" if id(cell) in pointer.targets else cell.key
    mark = "" if is_bare else cell.text.translate(SOLID_CHESSMEN) or ("●" if look else blank)
    ink = _INKS.get(cell.colour or "", look.paint if look else "#20301f")
    line = Content.styled(centred(mark, columns), f"bold {ink} on {square.paint}")
    return pointer.clickable(cell, line, shows_pick=True)


def _paint(cell: Cell, pointer: Pointer, darkness: int) -> str:
    if cell is pointer.piece:
        return _POINTED
    if id(cell) in pointer.picked:
        return _PICKED
    return (_TARGET if id(cell) in pointer.targets else _LAST if cell.emphasis else _WOOD)[darkness]

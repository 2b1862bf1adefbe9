"""A grid of words. One whose colour is public is filled in, and stands in brackets."""

from collections.abc import Iterator

from rich.cells import cell_len
from textual.content import Content

from gamenight_client.scenes.signs import SIDES, marked_word
from gamenight_client.tui.drawing.layout import BLANK, INKS, MUTED, Space, in_middle
from gamenight_protocol.scenes.scene import Cell, Grid, pieces
from gamenight_protocol.wording import folded

WIDEST_CELL_COLUMNS = 20
MARK_COLUMNS = 3
"""A sign and two brackets. They are kept free from the start, so that the grid never moves."""
_FILLED = "#101014 on #b9b2a0"


def word_sizes(grid: Grid, space: Space) -> Iterator[list[Content]]:
    least = max(cell_len(cell.text) for cell in pieces(grid) if isinstance(cell, Cell))
    most = min(WIDEST_CELL_COLUMNS, (space.width + 1) // len(grid.rows[0]) - 1)
    columns = max(least + MARK_COLUMNS, most)
    cells = [[_cell(cell, space, columns) for cell in row] for row in grid.rows]
    rows = [[Content(" ").join(parts) for parts in zip(*row, strict=True)] for row in cells]
    yield [line for row in rows for line in (BLANK, *row)][1:]
    yield [line for row in rows for line in row]
    yield [row[0] for row in rows]


def _cell(cell: Cell, space: Space, columns: int) -> list[Content]:
    word, style = marked_word(cell), _style(cell, space)
    if cell is space.pointer.piece:
        word = f"▸{word}◂" if cell_len(word) + 2 <= columns else f"▸{word}"
        style = "bold reverse $text-accent"
    if cell.note:
        below = Content.styled(f"↑ {cell.note}", "italic")
    else:
        below = Content.styled(_meaning(cell), "not bold")
    above = Content.styled(word, "underline" if cell.emphasis else "")
    lines = (in_middle(line, columns).stylize_before(style) for line in (above, below))
    return [space.pointer.clickable(cell, line) for line in lines]


def _meaning(cell: Cell) -> str:
    """What the colour stands for: the first thing that the cell's words add to its text."""
    added = (part for part in cell.words.split(", ") if folded(part) != folded(cell.text))
    return next(added, "") if cell.colour else ""


def _style(cell: Cell, space: Space) -> str:
    if cell.colour and not cell.secret:
        if not space.colour:
            return "reverse"
        look = SIDES.get(cell.colour)
        return f"bold {look.ink} on {look.paint}" if look else _FILLED
    ink = MUTED if cell.colour == "muted" else f"bold {INKS[cell.colour]}"
    return f"{ink} on $panel" if space.colour else ink

"""A grid of marks, discs, tiles or words, in the largest of its sizes that fits."""

from collections.abc import Callable, Iterator
from functools import partial

from rich.cells import cell_len
from textual.content import Content

from gamenight_client.scenes.signs import SIDES, tile_colours
from gamenight_client.tui.drawing.chequered import chequered_sizes
from gamenight_client.tui.drawing.layout import MUTED, TONES, Space, centred, pressing, widest
from gamenight_client.tui.drawing.word_grids import word_sizes
from gamenight_protocol.scenes.scene import Cell, Grid, column_labels, pieces, row_labels

_RACK, _HOLE, _LANDING = "#3b78e7", "#2d62c6", "#8fb4f7"
_CLOTH, _SQUARE, _OFFERED = "#1f7a4d", "#1a6841", "#5fb98a"
_WINNING = "#ffd23f"
_TRAY, _EMPTY = "#a39485", "#cdc1b4"
_POINTED = "bold reverse $text-accent"

_Size = Callable[[Cell], list[Content]]
"""Draws one cell, in lines of equal length."""


def draw_grid(grid: Grid, space: Space) -> list[Content]:
    sizes = {"marks": _mark_sizes, "discs": _disc_sizes, "tiles": _tile_sizes, "words": word_sizes}
    draw = chequered_sizes if grid.chequered and space.colour else sizes[grid.look]
    for lines in draw(grid, space):
        if len(lines) <= space.height and widest(lines) <= space.width:
            break
    return lines


def _mark_sizes(grid: Grid, space: Space) -> Iterator[list[Content]]:
    least = _widest_text(grid)
    for columns, rows in [(9, 3), (7, 3), (5, 1), (3, 1)]:
        yield _ruled(grid, space, max(columns, least + 2), rows)
    for columns, rows in [(least + 3, 2), (least + 2, 1), (least + 1, 1)]:
        yield _lined_up(grid, space, partial(_mark, space=space, columns=columns, rows=rows))


def _disc_sizes(grid: Grid, space: Space) -> Iterator[list[Content]]:
    sizes = [(7, 3), *[(5, 2)] * (space.colour and not grid.drop), (7, 1), (5, 1), (3, 1), (2, 1)]
    if (least := _widest_text(grid)) > 3:
        sizes = [(least + 4, 1), (least + 2, 1)]
    for columns, rows in sizes:
        yield _lined_up(grid, space, partial(_disc, grid, space=space, columns=columns, rows=rows))


def _tile_sizes(grid: Grid, space: Space) -> Iterator[list[Content]]:
    count, digits = len(grid.rows[0]), _widest_text(grid)
    for pitch in (4, 3, 2):
        columns = max(digits, min(max(2 * pitch, 5), (space.width - 1) // count - 1))
        if space.colour:
            gap = "  " if count * (columns + 2) + 2 <= space.width and pitch > 2 else " "
            yield _tray(grid, space, columns, gap, {2: "#▀", 3: "▄#▀", 4: "█#█ "}[pitch])
        else:
            yield _ruled(grid, space, columns, 3 if pitch == 4 else 1)
    if space.colour:
        yield _tray(grid, space, max(digits, 3), " ", "#▀")[1:]
    yield [Content.assemble(*(_tile(cell, space, digits + 1) for cell in row)) for row in grid.rows]


def _widest_text(grid: Grid) -> int:
    return max(1, *(cell_len(cell.text) for row in grid.rows for cell in row))


def _lined_up(grid: Grid, space: Space, draw: _Size, *, rule: str = "") -> list[Content]:
    """The cells under their columns' names, beside their rows' numbers, with a rule between."""
    cells = [[draw(cell) for cell in row] for row in grid.rows]
    columns, edge = cells[0][0][0].cell_length, Content.styled(rule, MUTED)
    plain = grid.look == "tiles" and all(cell.action is None for cell in pieces(grid))
    margin = 0 if grid.drop or plain else max(map(len, row_labels(grid))) + 1

    def across(label: str, parts: list[Content], between: Content) -> Content:
        if grid.drop:
            parts = [pressing(str(n), part) for n, part in enumerate(parts, start=1)]
        number = Content.styled(f"{label:>{margin - 1}} " if margin else "", MUTED)
        return Content.assemble(number, between, between.join(parts), between)

    def ruling(left: str, cross: str, right: str) -> list[Content]:
        line = " " * margin + left + cross.join(["─" * columns] * len(cells[0])) + right
        return [Content.styled(line, MUTED)] if rule else []

    names = [_column_name(grid, space, n, columns) for n in range(len(cells[0]))]
    lines = [] if plain else [across("", names, Content(" " * len(rule)))]
    for number, (row, drawn) in enumerate(zip(grid.rows, cells, strict=True), start=1):
        lines += ruling(*"├┼┤") if number > 1 else ruling(*"╭┬╮")
        label = row_labels(grid)[number - 1]
        for part in range(height := len(drawn[0])):
            parts = [space.pointer.clickable(c, d[part]) for c, d in zip(row, drawn, strict=True)]
            lines.append(across(label if part == (height - 1) // 2 else "", parts, edge))
    return lines + ruling(*"╰┴╯")


def _column_name(grid: Grid, space: Space, column: int, columns: int) -> Content:
    name = str(column + 1) if grid.drop else column_labels(grid)[column]
    if grid.drop and column == space.pointer.column:
        pointed = f"▼ {name} ▼" if columns >= len(name) + 4 else f"▼{name}"
        return Content.styled(centred(pointed, columns), TONES["accent"])
    return Content.styled(centred(name, columns), MUTED)


def _ruled(grid: Grid, space: Space, columns: int, rows: int) -> list[Content]:
    shown = grid.look != "tiles"  # a new tile needs no pointing out
    return _lined_up(grid, space, lambda c: _mark(c, space, columns, rows, shown), rule="│")


def _sign(cell: Cell, space: Space, columns: int, emphasised: bool = True) -> str:
    """A cell's text or sign, between whatever says that it is special."""
    look = SIDES.get(cell.colour or "")
    offered = id(cell) in space.pointer.keys
    text = cell.text or (
        look.sign if look else cell.key or "·*"[not space.colour] if offered else " "
    )
    sides = {"win": "★★", "last": "[]", None: ""}[cell.emphasis if emphasised else None]
    if cell is space.pointer.piece:
        sides = "▸◂"
    if cell is space.pointer.piece and cell_len(text) + 1 == columns:
        return "▸" + text
    fits = sides and cell_len(text) + 2 <= columns
    return centred(sides[0] + text + sides[1] if fits else text, columns)


def _mark(
    cell: Cell, space: Space, columns: int, rows: int, emphasised: bool = True
) -> list[Content]:
    text, look = _sign(cell, space, columns, emphasised), SIDES.get(cell.colour or "")
    if cell is space.pointer.piece:
        style = _POINTED
    elif cell.emphasis == "win" and space.colour:
        style = f"bold #101014 on {_WINNING}"
    elif look and space.colour:
        style = f"bold {look.ink} on {look.paint}"
    else:
        style = TONES.get(cell.colour, "") or ("bold" if cell.text or look else MUTED)
    if columns < 3 and cell.emphasis:
        style += " underline"
    if not text.strip() and rows < 3 and columns < 5:
        text = centred(".", columns)
    lines = [text if row == (rows - 1) // 2 else " " * columns for row in range(rows)]
    return [Content.styled(line, style) for line in lines]


def _disc(grid: Grid, cell: Cell, space: Space, columns: int, rows: int) -> list[Content]:
    look, pointer = SIDES.get(cell.colour or ""), space.pointer
    frame, paint, aimed = (_RACK, _HOLE, _LANDING) if grid.drop else (_CLOTH, _SQUARE, _OFFERED)
    mark = _sign(cell, space, min(columns, max(3, cell_len(cell.text))))
    if cell is pointer.piece:
        mark, paint = centred("▾", min(columns, 3)) if grid.drop else mark, aimed
    elif grid.drop and not (look or cell.text):
        mark = " " * min(columns, 3)
    if not space.colour:
        return _outline(cell, mark, columns, rows)
    ink, paint = (look.ink, look.paint) if look else ("#ffffff", paint)
    frame = _WINNING if cell.emphasis == "win" else frame
    rim, margin = f"{paint} on {frame}", " " if columns > 3 else ""
    face = centred(mark, columns - 2 * len(margin))
    middle = Content.assemble((margin, rim), (face, f"bold {ink} on {paint}"), (margin, rim))
    if rows < 3:
        return [middle, Content.styled(" ▀▀▀ ", rim)][:rows]
    # There are no upper eighths of a block, so the frame is drawn over the disc instead.
    below = Content.assemble((" ", rim), ("▆▃▂▃▆", f"{frame} on {paint}"), (" ", rim))
    return [Content.styled(" ▂▅▆▅▂ ", rim), middle, below]


def _outline(cell: Cell, mark: str, columns: int, rows: int) -> list[Content]:
    if cell.colour not in SIDES:
        shape = ["", mark.strip() or ".", ""]
    elif columns < 5:
        shape = ["", mark, ""]
    elif cell.colour == "black":
        shape = ["╭───╮", f"│{mark}│", "╰───╯"]
    else:
        shape = ["▄▄▄", f"█{mark}█", "▀▀▀"]
    return [Content(centred(line, columns)) for line in (shape if rows == 3 else shape[1:2])]


def _tray(grid: Grid, space: Space, columns: int, gap: str, shape: str) -> list[Content]:
    """Each letter of the shape is one line of a tile: `#` that with its text, `█` a plain one."""

    def stripe(row: int, stroke: str) -> Content:
        parts = [between := Content.styled(gap, f"on {_TRAY}")]
        for cell in grid.rows[row]:
            paint = _paints(cell, space)[1]
            if stroke == "#":
                part = _tile(cell, space, columns)
            else:
                style = f"on {paint}" if stroke == "█" else f"{paint} on {_TRAY}"
                part = Content.styled(stroke.replace("█", " ") * columns, style)
            parts += [space.pointer.clickable(cell, part), between]
        return Content.assemble(*parts)

    top = [] if shape.startswith("▄") else [stripe(0, " ")]
    return top + [stripe(row, stroke) for row in range(len(grid.rows)) for stroke in shape]


def _tile(cell: Cell, space: Space, columns: int) -> Content:
    text = _sign(cell, space, columns, emphasised=False)
    if not space.colour:
        return Content(text if text.strip() else centred("·", columns))
    return Content.styled(text, "bold {} on {}".format(*_paints(cell, space)))


def _paints(cell: Cell, space: Space) -> tuple[str, str]:
    if cell is space.pointer.piece:
        return "#101014", _LANDING
    if look := SIDES.get(cell.colour or ""):
        return look.ink, look.paint
    return tile_colours(cell.rank) if cell.text else ("#3c3a32", _EMPTY)

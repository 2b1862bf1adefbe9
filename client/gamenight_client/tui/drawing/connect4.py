"""Connect 4: a blue grid. Each chip bears a mark, so that colour is never the only difference."""

from textual.content import Content

from gamenight_client.games.connect4 import chip_at
from gamenight_client.tui.drawing.layout import (
    ASIDE_COLUMNS,
    BLANK,
    MUTED,
    Picture,
    Scene,
    pressing,
    spread,
)
from gamenight_protocol.games.connect4 import COLOURS, COLUMNS, ROWS, SPEC, Cell, View
from gamenight_protocol.terms import Seat

_MARKS = ("●", "○")
_CHIPS = ("#e5383b", "#101014")
_FRAME = "#3b78e7"
_HOLE = "#2d62c6"
_LANDING = "#8fb4f7"
_WINNING = "#ffd23f"
_CELL_COLUMNS = 7


def draw(scene: Scene) -> Picture:
    view = SPEC.read_view(scene.state.view)
    tall = scene.height > 3 * ROWS
    lines = [_numbers(scene)]
    for row in range(ROWS):
        cells = [_cell(scene, view, Cell(row, column)) for column in range(COLUMNS)]
        for part in (0, 1, 2) if tall else (1,):
            lines.append(_across([cell[part] for cell in cells]))
    return Picture(lines, _legend(scene, view))


def _across(cells: list[Content]) -> Content:
    return Content.assemble(*(pressing(str(n), cell) for n, cell in enumerate(cells, start=1)))


def _numbers(scene: Scene) -> Content:
    return _across(
        [
            Content.styled(f" ▼ {column + 1} ▼ ", "bold $text-accent")
            if column == scene.cursor
            else Content.styled(f"{column + 1:^{_CELL_COLUMNS}}", MUTED)
            for column in range(COLUMNS)
        ]
    )


def _cell(scene: Scene, view: View, cell: Cell) -> list[Content]:
    seat = chip_at(view, cell)
    landing = cell.column == scene.cursor and ROWS - 1 - cell.row == len(view.columns[cell.column])
    if seat is None:
        mark, paint = " ▾ " if landing else "   ", _LANDING if landing else _HOLE
    else:
        sides = "★★" if cell in view.line else "[]" if cell == view.last else "  "
        mark, paint = sides[0] + _MARKS[seat] + sides[1], _CHIPS[seat]
    if not scene.colour:
        return _outline(mark, seat)
    frame = _WINNING if cell in view.line else _FRAME
    rim = f"{paint} on {frame}"
    return [
        Content.styled(" ▂▅▆▅▂ ", rim),
        Content.assemble((" ", rim), (f" {mark} ", f"bold #ffffff on {paint}"), (" ", rim)),
        # There are no upper eighths of a block, so the frame is drawn over the chip instead.
        Content.assemble((" ", rim), ("▆▃▂▃▆", f"{frame} on {paint}"), (" ", rim)),
    ]


def _outline(mark: str, seat: Seat | None) -> list[Content]:
    if seat is None:
        shape = ["", mark.strip() or "·", ""]
    else:
        shape = [["▄▄▄", f"█{mark}█", "▀▀▀"], ["╭───╮", f"│{mark}│", "╰───╯"]][seat]
    return [Content(line.center(_CELL_COLUMNS)) for line in shape]


def _legend(scene: Scene, view: View) -> list[Content]:
    lines = [
        spread(
            Content.assemble(
                "▶ " if seat in scene.state.to_act else "  ", (scene.name(seat), "bold")
            ),
            Content.styled(f" {_MARKS[seat]} {colour:<5} ", f"#ffffff on {_CHIPS[seat]}"),
            ASIDE_COLUMNS,
        )
        for seat, colour in enumerate(COLOURS)
    ]
    lines += [BLANK, spread("Turns left", f"{view.turns_left} of {ROWS * COLUMNS}", ASIDE_COLUMNS)]
    if view.last:
        lines.append(spread("Last move [ ]", f"column {view.last.column + 1}", ASIDE_COLUMNS))
    return lines

"""2048: the board in its own colours, as large as the screen allows, and the scores beside it."""

from textual.content import Content

from gamenight_client.games.game2048 import tile_colours
from gamenight_client.tui.drawing.layout import (
    ASIDE_COLUMNS,
    BLANK,
    MUTED,
    Picture,
    Scene,
    fit,
    spread,
)
from gamenight_protocol.games.game2048 import SPEC, Board, View
from gamenight_protocol.terms import Seat

_EMPTY = "#cdc1b4"
_FRAME = "#a39485"
_ENDINGS = {None: "", "stuck": "no move left", "out_of_moves": "finished", "withdrew": "withdrew"}


def draw(scene: Scene) -> Picture:
    view = SPEC.read_view(scene.state.view)
    board = view.board
    if board is None and view.boards:
        leader = _ranking(view)[0]
        title = fit(f"{scene.name(leader)}'s board", 36, "bold")
        return Picture([title, *_grid(view.boards[leader], scene)], _aside(scene, view))
    if board is None:
        return Picture(_race(scene, view))
    return Picture(_grid(board, scene), _aside(scene, view))


def _grid(board: Board, scene: Scene) -> list[Content]:
    size = len(board)
    pitch = max(2, min(4, (scene.height - 1) // size))
    digits = len(str(max(map(max, board))))
    columns = max(digits, min(max(2 * pitch, 5), (scene.width - 1) // size - 1))
    if not scene.colour:
        return _ruled(board, columns, 3 if pitch == 4 else 1)
    gap = "  " if size * (columns + 2) + 2 <= scene.width and pitch > 2 else " "
    shape = {2: "#▀", 3: "▄#▀", 4: "█#█ "}[pitch]
    lines = [] if pitch == 3 else [_stripe(board[0], " ", columns, gap)]
    return lines + [_stripe(row, stroke, columns, gap) for row in board for stroke in shape]


def _stripe(row: tuple[int, ...], stroke: str, columns: int, gap: str) -> Content:
    """One line across a row of tiles: `#` is the line with the numbers, `█` a plain one."""
    parts = [(gap, f"on {_FRAME}")]
    for tile in row:
        ink, paint = tile_colours(tile) if tile else (_EMPTY, _EMPTY)
        if stroke in "#█":
            number = str(tile) if tile and stroke == "#" else ""
            parts.append((number.center(columns), f"bold {ink} on {paint}"))
        else:
            parts.append((stroke * columns, f"{paint} on {_FRAME}"))
        parts.append(parts[0])
    return Content.assemble(*parts)


def _ruled(board: Board, columns: int, rows: int) -> list[Content]:
    def rule(left: str, cross: str, right: str) -> str:
        return left + cross.join(["─" * columns] * len(board)) + right

    lines: list[str] = []
    for row in board:
        lines.append(rule(*"├┼┤") if lines else rule(*"╭┬╮"))
        for line in range(rows):
            numbers = (str(tile) if tile and line == rows // 2 else "" for tile in row)
            lines.append(f"│{'│'.join(number.center(columns) for number in numbers)}│")
    return [Content(line) for line in [*lines, rule(*"╰┴╯")]]


def _ranking(view: View) -> list[Seat]:
    return sorted(range(len(view.scores)), key=lambda seat: -view.scores[seat])


def _aside(scene: Scene, view: View) -> list[Content]:
    seat, racing = scene.state.seat, len(view.scores) > 1
    figures: dict[str, int] = {}
    if seat is not None or not racing:
        own = seat or 0
        if not racing:
            figures["Score"] = view.scores[own]
        if scene.best_score is not None:
            figures["Best score"] = max(scene.best_score, view.scores[own])
        if not racing:
            figures["Highest tile"] = view.highest[own]
        if view.moves_left:
            figures["Moves left"] = view.moves_left[own]
    lines = [
        spread(label, Content.styled(str(figure), "bold"), ASIDE_COLUMNS)
        for label, figure in figures.items()
    ]
    if racing:
        lines.append(spread("", Content.styled("score  tile", MUTED), ASIDE_COLUMNS))
        lines += [_rival(scene, view, rival) for rival in _ranking(view)]
    return lines


def _rival(scene: Scene, view: View, seat: Seat) -> Content:
    name = f"{'✓ ' if view.finished[seat] else ''}{scene.name(seat)}"
    line = spread(name, f"{view.scores[seat]} {view.highest[seat]:>5}", ASIDE_COLUMNS)
    return line.stylize("bold $text-accent") if seat == scene.state.seat else line


def _race(scene: Scene, view: View) -> list[Content]:
    """For spectators, who see no board until the end: a bar for each score."""
    width, top = min(scene.width - 2, 70), max(*view.scores, 1)
    lines = [Content.styled("The boards stay hidden until the race is over.", MUTED), BLANK]
    for seat in _ranking(view):
        left = f"{view.moves_left[seat]} moves left" if view.moves_left else ""
        facts = f"tile {view.highest[seat]} · {_ENDINGS[view.finished[seat]] or left}"
        bar = "━" * max(1, (width - 8) * view.scores[seat] // top)
        lines.append(spread(Content.styled(scene.name(seat), "bold"), facts, width))
        lines.append(Content.assemble((bar, "$accent"), f" {view.scores[seat]}"))
    return lines

"""Connect 4 on the table: a grid into which discs drop."""

from functools import cache

from msgspec.structs import replace

from gamenight_protocol.games.connect4 import COLOURS, COLUMNS, ROWS, Action, View
from gamenight_protocol.wording import counted
from gamenight_server.games import Cell, Facts, Figure, Grid, News, Scene, Seat, Text

MOVES_TOLD = 6

_HOLE = Cell()
_CHIPS = (Cell(colour="red"), Cell(colour="black"))
_RED, _BLACK = _CHIPS
_DROPS = [
    [f" drops a chip in column {column + 1}, row {ROWS - height}." for height in range(ROWS)]
    for column in range(COLUMNS)
]

COVER = Grid([[_HOLE, _HOLE, _RED], [_HOLE, _RED, _BLACK], [_RED, _BLACK, _BLACK]], "discs")


def scene(view: View, facts: Facts[Action]) -> Scene:
    own = "" if facts.seat is None else f"You are {COLOURS[facts.seat]}. "
    left = view.turns_left
    status = f"{own}{left} of {ROWS * COLUMNS} turns {'is' if left == 1 else 'are'} left."
    return Scene(
        [_grid(view, facts)],
        _legend(view, facts),
        status=[status],
        hint=status,
        news=_news(view, facts),
        headline=_headline(view, facts) if facts.outcomes else "",
        summary=[],
    )


def _grid(view: View, facts: Facts[Action]) -> Grid:
    columns = list(map(_column, view.columns))
    for action in facts.legal:
        columns[action.column] = _column(view.columns[action.column], action.column)
    rows = list(map(list, zip(*columns, strict=True)))
    for cell in view.line or filter(None, [view.last]):
        row = rows[cell.row]
        row[cell.column] = replace(row[cell.column], emphasis="win" if view.line else "last")
    return Grid(rows, "discs", drop=True)


@cache
def _column(chips: tuple[Seat, ...], to_drop_in: int | None = None) -> tuple[Cell, ...]:
    """A column's cells, from the top. There are only a few hundred different columns."""
    landing = [] if to_drop_in is None else [Cell(action=Action(to_drop_in))]
    cells = [*landing, *(_CHIPS[seat] for seat in reversed(chips))]
    return (*[_HOLE] * (ROWS - len(cells)), *cells)


def _legend(view: View, facts: Facts[Action]) -> list[Figure | Text]:
    players = [
        Figure(facts.names[seat], colour, colour=_CHIPS[seat].colour, active=seat in facts.to_act)
        for seat, colour in enumerate(COLOURS)
    ]
    last = [Figure("Last move", f"column {view.last.column + 1}")] if view.last else []
    turns = Figure("Turns left", f"{view.turns_left} of {ROWS * COLUMNS}")
    return [*players, Text(""), turns, *last]


def _news(view: View, facts: Facts[Action]) -> list[News]:
    """The moves are worked out backwards, by taking the latest chips out again."""
    heights, news, number = list(map(len, view.columns)), [], len(facts.history)
    players = _coloured(facts, 0), _coloured(facts, 1)
    for move in reversed(facts.history[-MOVES_TOLD:]):
        column = move.action.column
        heights[column] -= 1
        news.append(News(number, players[move.seat] + _DROPS[column][heights[column]]))
        number -= 1
    return news[::-1]


def _headline(view: View, facts: Facts[Action]) -> str:
    if "win" not in facts.outcomes:
        return "It is a draw: the board is full, and nobody has four in a line."
    winner = facts.outcomes.index("win")
    if not view.line:
        why = f"{facts.names[1 - winner]} {facts.withdrawn[1 - winner]}"
        return f"{_coloured(facts, winner)} wins, because {why}."
    rows, columns = {cell.row + 1 for cell in view.line}, {cell.column + 1 for cell in view.line}
    if len(rows) == 1:
        where = f"in row {min(rows)}"
    elif len(columns) == 1:
        where = f"in column {min(columns)}"
    elif len(rows) == len(columns) == len(view.line):
        where = "on a diagonal"
    else:
        where = "in crossing lines"
    return f"{_coloured(facts, winner)} wins with {counted(len(view.line), 'chip')} {where}."


def _coloured(facts: Facts[Action], seat: Seat) -> str:
    return f"{facts.names[seat]} ({COLOURS[seat]})"

"""Connect 4 in words and pictures."""

import re
from typing import Any

from rich.text import Text

from gamenight_client.games.presenter import IllegalMove, Move, Presenter, player
from gamenight_protocol.games.connect4 import COLOURS, COLUMNS, ROWS, SPEC, Cell, View
from gamenight_protocol.messages import State
from gamenight_protocol.records import Result
from gamenight_protocol.terms import Seat
from gamenight_protocol.wording import counted, folded

# Black takes the terminal's own ink, since black ink would vanish on a black background.
_STYLES = ("bold red", "bold")
_COLUMN = r"(?:column|col|c)? ?(?P<column>\d{1,3})"
_ROW = r"(?:row|r)? ?(?P<row>\d{1,3})"
_PLACES = [
    re.compile(pattern)
    for pattern in (_COLUMN, rf"{_ROW}(?: |(?=c)){_COLUMN}", rf"(?=c){_COLUMN} ?(?=r){_ROW}")
]


def chip_at(view: View, cell: Cell) -> Seat | None:
    column, height = view.columns[cell.column], ROWS - 1 - cell.row
    return column[height] if height < len(column) else None


def coloured(state: State, seat: Seat) -> str:
    """As in "Ann (red)"."""
    return f"{player(state, seat)} ({COLOURS[seat]})"


class Connect4(Presenter):
    def status(self, state: State) -> list[str]:
        left = SPEC.read_view(state.view).turns_left
        own = "" if state.seat is None else f"You are {COLOURS[state.seat]}. "
        return [f"{own}{left} of {ROWS * COLUMNS} turns {'is' if left == 1 else 'are'} left."]

    def moves(self, state: State) -> list[Move]:
        numbered = [(action, str(action["column"] + 1)) for action in state.legal]
        return [Move(action, f"Column {n}", (n,), (n,)) for action, n in numbered]

    def question(self, state: State) -> str:
        return f"Which column, 1 to {COLUMNS}?"

    def how_to_move(self, state: State) -> str:
        return f"Type a column from 1 to {COLUMNS}, or a row and a column, as in {ROWS} 4."

    def parse(self, state: State, typed: str) -> Any:
        text = folded(re.sub(r"[,;().]", " ", typed))
        place = next((found for each in _PLACES if (found := each.fullmatch(text))), None)
        if place is None:
            raise self._not_a_move(state, typed)
        column, row = int(place["column"]), place.groupdict().get("row")
        if not 1 <= column <= COLUMNS:
            raise IllegalMove(f"There is no column {column}. Choose from 1 to {COLUMNS}.")
        action = {"column": column - 1}
        if action not in state.legal:
            raise IllegalMove(f"Column {column} is full. Choose another.")
        landing = ROWS - len(SPEC.read_view(state.view).columns[column - 1])
        if row is not None and int(row) != landing:
            raise IllegalMove(
                f"A chip in column {column} would land in row {landing}, not row {int(row)}. "
                "Row 1 is the top."
            )
        return action

    def picture(self, state: State, *, unicode: bool = True, width: int = 80) -> Text:
        view = SPEC.read_view(state.view)
        chips, empty, side = ("●○", "·", "│") if unicode else ("RB", ".", "|")
        notes = [Text.assemble((chips[s], _STYLES[s]), " ", coloured(state, s)) for s in (0, 1)]
        if view.last:
            notes.append(Text("[ ] the winning line" if view.line else "( ) the last move"))
        lines = [Text("   " + "".join(f" {n + 1} " for n in range(COLUMNS)).rstrip())]
        for row in range(ROWS):
            cells = (_cell(view, Cell(row, column), chips, empty) for column in range(COLUMNS))
            note = [Text("  "), notes[row]] if row < len(notes) else []
            lines.append(Text.assemble(f"{row + 1} {side}", *cells, side, *note))
        lines.append(Text(f"  └{'───' * COLUMNS}┘" if unicode else f"  +{'---' * COLUMNS}+"))
        return Text("\n").join(lines)

    def _events(self, before: State | None, after: State) -> list[str]:
        view = SPEC.read_view(after.view)
        new = [view.last] if view.last else []
        if before is not None:
            earlier = SPEC.read_view(before.view)
            cells = (Cell(row, c) for row in reversed(range(ROWS)) for c in range(COLUMNS))
            new = [cell for cell in cells if chip_at(earlier, cell) is None]
        return [
            f"{coloured(after, seat)} drops a chip in column {cell.column + 1}, row {cell.row + 1}."
            for cell in sorted(new, key=lambda cell: cell == view.last)
            if (seat := chip_at(view, cell)) is not None
        ]

    def _headline(self, state: State, result: Result) -> str:
        if "win" not in result.outcomes:
            return "It is a draw: the board is full, and nobody has four in a line."
        winner = result.outcomes.index("win")
        line = SPEC.read_view(state.view).line
        if not line:
            return f"{coloured(state, winner)} wins, because {player(state, 1 - winner)} withdrew."
        rows, columns = {cell.row + 1 for cell in line}, {cell.column + 1 for cell in line}
        where = "on a diagonal" if len(rows) == len(columns) == len(line) else "in crossing lines"
        if len(rows) == 1 or len(columns) == 1:
            where = f"in row {min(rows)}" if len(rows) == 1 else f"in column {min(columns)}"
        return f"{coloured(state, winner)} wins with {counted(len(line), 'chip')} {where}."

    def _summary(self, state: State, result: Result) -> list[str]:
        return []


def _cell(view: View, cell: Cell, chips: str, empty: str) -> Text:
    seat = chip_at(view, cell)
    if seat is None:
        return Text(f" {empty} ", "dim")
    if cell in view.line:
        return Text(f"[{chips[seat]}]", f"{_STYLES[seat]} reverse")
    left, right = "()" if cell == view.last else "  "
    return Text.assemble(left, (chips[seat], _STYLES[seat]), right)

"""The cursor on a table: it goes from one playable piece to the next, or from column to column."""

from collections.abc import Callable
from functools import partial

from gamenight_client.scenes.moves import Moves, Spot
from gamenight_client.tui.drawing.layout import Pointer
from gamenight_client.tui.keys import Key


class Cursor:
    """It stays as near as it can to where it was, from one turn to the next."""

    def __init__(self) -> None:
        self._place: tuple[int, int] | None = None

    def column(self, moves: Moves) -> int:
        count = moves.drop_columns
        return self._place[1] % count if self._place and count else count // 2

    def spot(self, moves: Moves) -> Spot | None:
        spots = moves.spots
        if not spots or moves.drop_columns:
            return next((spot for spot in spots if spot.column == self.column(moves)), None)
        row, column = self._place or (spots[len(spots) // 2].row, spots[len(spots) // 2].column)
        return min(spots, key=lambda spot: abs(spot.row - row) + abs(spot.column - column))

    def pointer(self, moves: Moves, *, shown: bool) -> Pointer:
        piece = spot.piece if shown and (spot := self.spot(moves)) else None
        if moves.drop_columns:
            return Pointer(piece=piece, column=self.column(moves))
        return Pointer({id(each.piece): f"pick:{n}" for n, each in enumerate(moves.spots)}, piece)

    def go(self, to: Spot) -> None:
        self._place = (to.row, to.column)

    def aim(self, column: int) -> None:
        self._place = (0, column)

    def point_at(self, moves: Moves, key: str) -> bool:
        """The mouse is over something that presses this key. Whether that moved the cursor."""
        before, number = self._place, key.removeprefix("pick:")
        if key.isdecimal() and moves.drop_columns:
            self.aim(int(key) - 1)
        elif key != number and int(number) < len(moves.spots):
            self.go(moves.spots[int(number)])
        return self._place != before

    def column_keys(self, moves: Moves, drop: Callable[[int], object]) -> list[Key]:
        count, column = moves.drop_columns, self.column(moves)
        return [
            *(Key(str(n + 1), partial(drop, n), once=True) for n in range(count)),
            Key("columns", lambda: None, "column", f"1-{min(count, 9)}"),
            Key("left a", partial(self.aim, column - 1), "aim", "← →"),
            Key("right d", partial(self.aim, column + 1)),
            Key("enter space down", partial(drop, column), "drop", once=True),
        ]

    def spot_keys(self, moves: Moves, spot: Spot, play: Callable[[], object]) -> list[Key]:
        """Left and right go through every spot in turn, so that none is out of reach."""
        spots = moves.spots
        place, rows = spots.index(spot), sorted({each.row for each in spots})

        def in_row(step: int) -> Spot:
            row = rows[(rows.index(spot.row) + step) % len(rows)]
            there = (each for each in spots if each.row == row)
            return min(there, key=lambda each: abs(each.column - spot.column))

        arrows = "↑↓" if moves.numbered else "←↑↓→" if rows[1:] else "← →"
        return [
            Key("left", partial(self.go, spots[place - 1]), "aim", arrows),
            Key("right", partial(self.go, spots[(place + 1) % len(spots)])),
            Key("up", partial(self.go, in_row(-1))),
            Key("down", partial(self.go, in_row(1))),
            Key("space enter", play, "pick", "Space", once=True)
            if moves.selection
            else Key("enter space", play, "play", once=True),
        ]

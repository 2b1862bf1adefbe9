"""Looking ahead in Connect 4: alpha-beta on bitboards, deepened until its work runs out.

A set of cells is an int, laid out as in `rules`. Never trying a move that loses at once, and trying
first those that make most threats, are ideas from Pascal Pons's solver.
"""

from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from typing import Final, NamedTuple, TypeAlias

from gamenight_protocol.games.connect4 import COLUMNS, ROWS
from gamenight_protocol.terms import Outcome, Seat
from gamenight_server.games.connect4.rules import BITS_PER_COLUMN as STRIDE

Cells: TypeAlias = int

COLUMN: Final = tuple(((1 << ROWS) - 1) << STRIDE * column for column in range(COLUMNS))
BOARD: Final = sum(COLUMN)
BOTTOM: Final = sum(1 << STRIDE * column for column in range(COLUMNS))
ODD_ROWS: Final = BOTTOM * 0b010101
MIDDLE_THREE: Final = sum(COLUMN[2:5])
CENTRE_FIRST: Final = tuple(COLUMN[column] for column in (3, 2, 4, 1, 5, 0, 6))

WIN: Final = 1000
"""A win is worth this plus the cells that it leaves free. No estimate comes near it."""
INFINITY: Final = 2 * WIN


class Position(NamedTuple):
    mine: Cells
    """The chips of the player who is to move."""
    theirs: Cells

    @classmethod
    def of(cls, columns: Sequence[Sequence[Seat]], mover: Seat) -> "Position":
        chips = [0, 0]
        for column, seats in enumerate(columns):
            for height, seat in enumerate(seats):
                chips[seat] |= 1 << STRIDE * column + height
        return cls(chips[mover], chips[1 - mover])

    @property
    def playable(self) -> Cells:
        return ((self.mine | self.theirs) + BOTTOM) & BOARD

    def columns_completing(self, chips: Cells) -> list[int]:
        """Where one more of these chips would make four."""
        cells = threats(chips) & self.playable
        return [column for column in range(COLUMNS) if cells & COLUMN[column]]


class Finding(NamedTuple):
    column: int
    outcome: Outcome | None
    """The mover's outcome under perfect play, if the search proved it."""


def threats(chips: Cells) -> Cells:
    """The cells, free or not, that make four in a line with these chips."""
    cells = (chips << 1) & (chips << 2) & (chips << 3)
    for step in (STRIDE - 1, STRIDE, STRIDE + 1):
        one_back, one_on = chips << step, chips >> step
        cells |= one_back & (one_back << step) & (one_on | chips << 3 * step)
        cells |= one_on & (one_on >> step) & (one_back | chips >> 3 * step)
    return cells & BOARD


def analyse(
    position: Position, preference: Sequence[int], *, max_positions: int, max_depth: int = 42
) -> Finding:
    """The best column found. Of equally good ones, an early one in `preference`."""
    if wins := position.columns_completing(position.mine):
        return Finding(wins[0], "win")
    # With two lines to block the match is lost, but a person may see only one of them.
    columns = position.columns_completing(position.theirs) or [
        column for column in preference if position.playable & COLUMN[column]
    ]
    free = (BOARD ^ position.mine ^ position.theirs).bit_count()
    search = _Search(max_positions)
    with suppress(_OutOfWork):
        for depth in range(min(2, max_depth), max_depth + 1, 2):
            value = search.promote_best(position, columns, depth)
            if abs(value) >= WIN:
                return Finding(columns[0], "win" if value > 0 else "loss")
            if depth >= free - 2:
                return Finding(columns[0], "draw")
    return Finding(columns[0], None)


class _OutOfWork(Exception):
    pass


class _Search:
    """All that is remembered belongs to one move, so that the same move is found every time."""

    def __init__(self, max_positions: int) -> None:
        self._work_left = max_positions
        self._threats = cache(threats)
        self._known: dict[int, tuple[int, int, int, Cells]] = {}
        """By position: the depth searched, the least and most it is worth, and the best move."""

    def promote_best(self, position: Position, columns: list[int], depth: int) -> int:
        """Move the best column to the front, as soon as it is found, and give its value."""
        best = -INFINITY
        for column in columns.copy():
            after = position.mine | position.playable & COLUMN[column]
            if self._threats(position.theirs) & Position(position.theirs, after).playable:
                value = -WIN - (BOARD ^ after ^ position.theirs).bit_count() + 1
            else:
                value = -self._value(position.theirs, after, depth - 1, -INFINITY, -best)
            if value > best:
                best = value
                columns.remove(column)
                columns.insert(0, column)
        return best

    def _value(self, mine: Cells, theirs: Cells, depth: int, alpha: int, beta: int) -> int:
        """Negamax, for a mover who cannot win at once. Exact only between alpha and beta."""
        self._work_left -= 1
        if self._work_left < 0:
            raise _OutOfWork
        filled = mine | theirs
        free = (BOARD ^ filled).bit_count()
        moves = _safe_moves(filled, self._threats(theirs))
        if not moves and free:
            return -WIN - (free - 2)
        if free <= 2:
            return 0
        if not moves & (moves - 1):  # a forced move is followed at no cost in depth
            return -self._value(theirs, mine | moves, depth, -beta, -alpha)
        if depth <= 0:
            return self._estimate(mine, theirs, free)

        key = mine + filled
        searched, least, most, hint = self._known.get(key, (-1, 0, 0, 0))
        if searched < depth:
            least, most = -WIN - (free - 4), WIN + (free - 3)
        if least >= beta or least == most:
            return least
        if most <= alpha:
            return most

        best = -INFINITY
        floor = alpha
        for move in self._in_order(moves, mine, filled, hint):
            value = -self._value(theirs, mine | move, depth - 1, -beta, -floor)
            if value > best:
                best = value
                if value > floor:
                    floor, hint = value, move
                if value >= beta:
                    break
        self._known[key] = (
            depth,
            best if best > alpha else least,
            best if best < beta else most,
            hint,
        )
        return best

    def _in_order(self, moves: Cells, mine: Cells, filled: Cells, hint: Cells) -> list[Cells]:
        ordered = [move for column in CENTRE_FIRST if (move := moves & column) and move != hint]
        threats_of, empty = self._threats, ~filled
        ordered.sort(key=lambda move: -(threats_of(mine | move) & empty).bit_count())
        return [hint, *ordered] if hint else ordered

    def _estimate(self, mine: Cells, theirs: Cells, free: int) -> int:
        # As the board fills up, odd rows fall to whoever started and even rows to the other.
        my_rows = ~ODD_ROWS if free % 2 else ODD_ROWS
        empty = ~(mine | theirs)
        return _prospects(mine, self._threats(mine) & empty, my_rows) - _prospects(
            theirs, self._threats(theirs) & empty, ~my_rows
        )


def _safe_moves(filled: Cells, their_threats: Cells) -> Cells:
    """The moves after which the other player cannot win at once."""
    moves = (filled + BOTTOM) & BOARD
    if blocks := moves & their_threats:
        moves = 0 if blocks & (blocks - 1) else blocks
    return moves & ~(their_threats >> 1)


def _prospects(chips: Cells, open_threats: Cells, own_rows: Cells) -> int:
    return (
        3 * open_threats.bit_count()
        + 6 * (open_threats & own_rows).bit_count()
        + 2 * (chips & COLUMN[3]).bit_count()
        + (chips & MIDDLE_THREE).bit_count()
    )

"""House bots for 2048."""

from collections.abc import Callable
from functools import lru_cache
from itertools import groupby, pairwise
from math import inf, isqrt
from typing import Final, TypeAlias

from gamenight_protocol.games.game2048 import DIRECTIONS, Action, Board, Options, View
from gamenight_server.games.game2048.rules import (
    MAX_REMEMBERED_LINES,
    Line,
    free_places,
    put,
    slide,
)
from gamenight_server.games.rules import BaseTurn

Turn: TypeAlias = BaseTurn[Options, Action, View]
Judge: TypeAlias = Callable[[Line], int]
"""What one row or column is worth. A board is worth the sum of them all."""

HARD_CELLS: Final = 60_000
"""About how much work a hard move may take, as cells of the boards that it judges."""
MAX_DEPTH: Final = 4
SPRINT_MOVES_PER_CELL: Final = 3
"""This near to the move limit, the board will last, and points matter more than order."""
CROWDED_FREE_CELLS: Final = 3
ROOMY_FREE_CELLS: Final = 9
STUCK_PENALTY: Final = 1_600_000


def easy(turn: Turn) -> Action:
    """Grabs the most points half of the time, and otherwise moves at random."""
    if turn.luck.below(2, "careless"):
        return turn.luck.choice(turn.legal)
    return _best(turn, lambda board, points: points)


def normal(turn: Turn) -> Action:
    """Grabs the most points in two moves, with no thought for the tile between them."""

    def in_two_moves(board: Board, points: int) -> int:
        return 10 * points + 9 * max(slide(board, direction)[1] for direction in DIRECTIONS)

    return _best(turn, in_two_moves)


def hard(turn: Turn) -> Action:
    """Expectimax: looks past as many new tiles as its work allows."""
    cells = turn.options.size**2
    moves_left = turn.view.moves_left[turn.seat] if turn.view.moves_left else inf
    search = _Search(_judge_for(moves_left, cells))
    action = search.best(turn, depth=0)
    for depth in range(1, int(min(MAX_DEPTH, moves_left - 1)) + 1):
        judged_before = search.boards_judged
        action = search.best(turn, depth)
        growth = search.boards_judged / judged_before
        if search.boards_judged * growth * cells > HARD_CELLS:
            break
    return action


def _best(turn: Turn, worth: Callable[[Board, int], int]) -> Action:
    """The move that leaves the board and the points of most worth. Luck settles a tie."""
    board = turn.view.board
    assert board, "a player always sees their own board"
    return max(turn.luck.shuffled(turn.legal), key=lambda action: worth(*slide(board, action.move)))


class _Search:
    """Values are whole numbers, so that every Python adds them up alike."""

    def __init__(self, judge: Judge) -> None:
        self._judge = judge
        self._known: dict[tuple[Board, int], int] = {}
        self.boards_judged = 0

    def best(self, turn: Turn, depth: int) -> Action:
        return _best(turn, lambda board, points: self._before_tile(board, depth))

    def _before_tile(self, board: Board, depth: int) -> int:
        if depth == 0:
            self.boards_judged += 1
            return sum(map(self._judge, (*board, *zip(*board, strict=True))))
        if (board, depth) not in self._known:
            value = self._with_tile(board, 2, depth)
            # A 4 is rare, and worth the work only where it may block the board.
            if sum(line.count(0) for line in board) <= CROWDED_FREE_CELLS:
                value = (9 * value + self._with_tile(board, 4, depth)) // 10
            self._known[board, depth] = value
        return self._known[board, depth]

    def _with_tile(self, board: Board, tile: int, depth: int) -> int:
        values = [self._before_move(after, depth - 1) for after in _placings(board, tile)]
        return sum(values) // len(values)

    def _before_move(self, board: Board, depth: int) -> int:
        boards = [slide(board, direction)[0] for direction in DIRECTIONS]
        values = [self._before_tile(after, depth) for after in boards if after != board]
        return max(values) if values else self._before_tile(board, 0) - STUCK_PENALTY


def _placings(board: Board, tile: int) -> list[Board]:
    free = free_places(board)
    if len(free) >= ROOMY_FREE_CELLS:  # where it lands matters little, so two places stand for all
        free = [free[len(free) // 3], free[2 * len(free) // 3]]
    return [put(board, tile, place) for place in free]


def _judge_for(moves_left: float, cells: int) -> Judge:
    if moves_left <= MAX_DEPTH:
        return _points
    return _promise if moves_left <= SPRINT_MOVES_PER_CELL * cells else _tidiness


@lru_cache(MAX_REMEMBERED_LINES)
def _tidiness(line: Line) -> int:
    """Room and merges are good; big tiles out of order, or not yet merged, are bad.

    The terms and their weights follow nneonneo/2048-ai.
    """
    ranks = [tile.bit_length() - 1 if tile else 0 for tile in line]
    runs = [len(list(run)) for _, run in groupby(filter(None, ranks))]
    steps = [after**4 - before**4 for before, after in pairwise(ranks)]
    disorder = min(
        sum(step for step in steps if step > 0), -sum(step for step in steps if step < 0)
    )
    return (
        270 * line.count(0)
        + 700 * sum(run for run in runs if run > 1)
        - 47 * disorder
        - 11 * sum(isqrt(rank**7) for rank in ranks)
    )


@lru_cache(MAX_REMEMBERED_LINES)
def _promise(line: Line) -> int:
    """Points, and some credit for neighbours that are a merge or two away from more."""
    neighbours = [sorted(pair) for pair in pairwise(filter(None, line))]
    equal = sum(small for small, big in neighbours if big == small)
    next_in_line = sum(small for small, big in neighbours if big == 2 * small)
    return _points(line) + 60 * equal + 15 * next_in_line


@lru_cache(MAX_REMEMBERED_LINES)
def _points(line: Line) -> int:
    """Rises in step with the score, since a tile was paid its value at each doubling."""
    return 50 * sum(tile * (tile.bit_length() - 2) for tile in line)

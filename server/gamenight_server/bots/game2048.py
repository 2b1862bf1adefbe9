"""House bots for 2048."""

from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import groupby, pairwise
from math import isqrt
from typing import Final, TypeAlias

from gamenight_protocol.games.game2048 import DIRECTIONS, Action, Board, Options, View
from gamenight_server.bots.strategy import Situation, Strategies, Strategy
from gamenight_server.games.game2048 import MAX_REMEMBERED_LINES, Line, slide

Turn: TypeAlias = Situation[Options, Action, View]
Judge: TypeAlias = Callable[[Board], int]

HARD_CELLS: Final = 40_000
"""About how much work a hard move may take, as cells of the boards that it judges."""
MAX_DEPTH: Final = 3
SPRINT_MOVES: Final = 6
"""With so few moves left, points matter more than a tidy board."""
CROWDED_FREE_CELLS: Final = 3
STUCK_PENALTY: Final = 1_600_000


def easy(turn: Turn) -> Action:
    """Grabs the most points half of the time, and otherwise moves at random."""
    moves = turn.luck.shuffled(turn.legal)
    if turn.luck.below(2, "careless"):
        return moves[0]
    return max(moves, key=lambda action: slide(_board(turn), action.move)[1])


def normal(turn: Turn) -> Action:
    """Leaves the tidiest board, with no thought for the next tile."""
    return _Search(_tidiness).best(turn, depth=0)


def hard(turn: Turn) -> Action:
    """Expectimax: looks past as many new tiles as its work allows."""
    limits = turn.view.moves_left
    moves_left = limits[turn.seat] if limits else MAX_DEPTH + SPRINT_MOVES
    search = _Search(_points if moves_left <= SPRINT_MOVES else _tidiness)
    action = search.best(turn, depth=0)
    for depth in range(1, min(MAX_DEPTH + 1, moves_left)):
        judged = search.boards_judged
        action = search.best(turn, depth)
        if search.boards_judged**2 // judged * turn.options.size**2 > HARD_CELLS:
            break  # at this rate of growth, one more level would be too much
    return action


class _Search:
    """Values are whole numbers, so that every Python adds them up alike."""

    def __init__(self, judge: Judge) -> None:
        self._judge = judge
        self._known: dict[tuple[Board, int], int] = {}
        self.boards_judged = 0

    def best(self, turn: Turn, depth: int) -> Action:
        def value(action: Action) -> int:
            return self._before_tile(slide(_board(turn), action.move)[0], depth)

        return max(turn.luck.shuffled(turn.legal), key=value)

    def _before_tile(self, board: Board, depth: int) -> int:
        if depth == 0:
            self.boards_judged += 1
            return self._judge(board)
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
        return max(values) if values else self._judge(board) - STUCK_PENALTY


def _placings(board: Board, tile: int) -> Iterator[Board]:
    for row, line in enumerate(board):
        for column, there in enumerate(line):
            if not there:
                filled = (*line[:column], tile, *line[column + 1 :])
                yield (*board[:row], filled, *board[row + 1 :])


def _tidiness(board: Board) -> int:
    return sum(map(_line_tidiness, (*board, *zip(*board, strict=True))))


@lru_cache(MAX_REMEMBERED_LINES)
def _line_tidiness(line: Line) -> int:
    """Room and merges are good; big tiles out of order, or not yet merged, are bad.

    The terms and their weights are those of Robert Xiao's 2048-ai.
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


def _points(board: Board) -> int:
    """Rises just as the score does, since a tile was paid its value at each doubling."""
    return 100 * sum(tile * (tile.bit_length() - 2) for line in board for tile in line)


def _board(turn: Turn) -> Board:
    assert turn.view.board, "a player always sees their own board"
    return turn.view.board


STRATEGIES: Final[Strategies] = {
    "easy": Strategy(easy),
    "normal": Strategy(normal),
    "hard": Strategy(hard, slow=True),
}

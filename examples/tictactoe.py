"""Tic-tac-toe, a game that hides nothing. Try it: gamenight play tictactoe --plugin tictactoe.py"""

from msgspec.structs import replace

from gamenight_server.games import BaseAction, BaseOptions, BaseView, Rules, Seed, Spec, Verdict

LINES = (0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)


class Mark(BaseAction, frozen=True):
    square: int


class Board(BaseView, frozen=True):
    """With nothing to hide, one type serves as both the state and the view."""

    turn: int
    squares: tuple[int | None, ...] = (None,) * 9  # the seat that marked each, row by row
    last: int | None = None
    winner: int | None = None


class TicTacToe(Rules[BaseOptions, Board, Mark, Board]):
    spec = Spec(
        name="tictactoe",
        title="Tic-tac-toe",
        summary="Get three in a row.",
        rules="Take turns to mark a square. Three in a row, column or diagonal wins.",
        min_seats=2,
        max_seats=2,
        options=BaseOptions,
        action=Mark,
        view=Board,
        hides_nothing=True,
    )

    def start(self, options: BaseOptions, seats: int, seed: Seed, round: int) -> Board:
        return Board(turn=round % 2)

    def to_act(self, board: Board) -> tuple[int, ...]:
        return (board.turn,) if board.winner is None and None in board.squares else ()

    def view(self, board: Board, viewer: int | None) -> Board:
        return board

    def legal_actions(self, board: Board) -> list[Mark]:
        return [Mark(square) for square, seat in enumerate(board.squares) if seat is None]

    def apply(self, board: Board, seat: int, mark: Mark) -> Board:
        squares = (*board.squares[: mark.square], seat, *board.squares[mark.square + 1 :])
        won = any(squares[a] == squares[b] == squares[c] == seat for a, b, c in LINES)
        return Board(1 - seat, squares, last=mark.square, winner=seat if won else None)

    def withdraw(self, board: Board, seat: int) -> Board:
        return replace(board, winner=1 - seat) if self.to_act(board) else board

    def result(self, board: Board) -> Verdict:
        if board.winner is None:
            return Verdict(["draw", "draw"], scores=[0, 0])
        scores = [int(seat == board.winner) for seat in (0, 1)]
        return Verdict(["win" if score else "loss" for score in scores], scores)

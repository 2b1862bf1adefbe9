"""Tic-tac-toe, a game that hides nothing. Try it: gamenight play tictactoe --plugin tictactoe.py"""

from msgspec.structs import replace

from gamenight_server import games
from gamenight_server.games import Cell, Facts, Figure, Grid, Rules, Scene, Seed, Spec, Verdict

LINES = (0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)
MARKS = Cell("X", "red"), Cell("O", "blue")


class Mark(games.BaseAction, frozen=True):
    square: int


class Board(games.BaseView, frozen=True):
    """With nothing to hide, one type serves as both the state and the view."""

    turn: int
    squares: tuple[int | None, ...] = (None,) * 9  # the seat that marked each, row by row
    winner: int | None = None


class TicTacToe(Rules[games.BaseOptions, Board, Mark, Board]):
    spec = Spec(
        name="tictactoe",
        title="Tic-tac-toe",
        summary="Get three in a row.",
        rules="Take turns to mark a square. Three in a row, column or diagonal wins.",
        min_seats=2,
        max_seats=2,
        options=games.BaseOptions,
        action=Mark,
        view=Board,
        hides_nothing=True,
    )
    cover = Grid([[MARKS[0], MARKS[1]], [Cell(), MARKS[0]]])

    def start(self, options: games.BaseOptions, seats: int, seed: Seed, round: int) -> Board:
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
        return Board(1 - seat, squares, winner=seat if won else None)

    def withdraw(self, board: Board, seat: int) -> Board:
        return replace(board, winner=1 - seat) if self.to_act(board) else board

    def result(self, board: Board) -> Verdict:
        if board.winner is None:
            return Verdict(["draw", "draw"], scores=[0, 0])
        scores = [int(seat == board.winner) for seat in (0, 1)]
        return Verdict(["win" if score else "loss" for score in scores], scores)

    def scene(self, board: Board, facts: Facts[Mark]) -> Scene:
        cells = [
            Cell(action=facts.if_legal(Mark(n)), key=str(n + 1)) if seat is None else MARKS[seat]
            for n, seat in enumerate(board.squares)
        ]
        for line in LINES:
            if board.winner is not None and {board.squares[n] for n in line} == {board.winner}:
                for n in line:
                    cells[n] = replace(cells[n], emphasis="win")
        players = [f"{name} ({mark.text})" for name, mark in zip(facts.names, MARKS, strict=True)]
        return Scene(
            table=[Grid([cells[0:3], cells[3:6], cells[6:9]])],
            aside=[Figure(facts.names[n], MARKS[n].text, active=n in facts.to_act) for n in (0, 1)],
            status=[f"{players[0]} plays {players[1]}."],
            news=[f"{players[m.seat]} marks square {m.action.square + 1}." for m in facts.history],
            question="Which square?",
            summary=[],
        )

"""Chess with clocks, on python-chess. Try it: gamenight play chess --plugin chess_game.py"""

from typing import Annotated

from msgspec import Meta
from msgspec.structs import replace

from gamenight_server import games
from gamenight_server.games import Cell, Choice, Deadline, Facts, Figure, Grid, Scene, Verdict

try:
    import chess
except ImportError:
    HOW = "`uv tool install --with chess .` in gamenight's folder, or else `pip install chess`"
    raise ImportError(f"this game needs the package `chess`. Run {HOW}") from None

DEPTHS = {"easy": 1, "normal": 2, "hard": 3}
WORTH = (0, 100, 300, 320, 500, 900, 0)  # by piece type, in hundredths of a pawn
MATE = 100_000


class Options(games.BaseOptions, frozen=True):
    minutes: Annotated[int, Meta(ge=1, le=120, description="On each player's clock.")] = 10
    increment: Annotated[int, Meta(ge=0, le=60, description="Seconds added for a move.")] = 5


class Action(games.BaseAction, frozen=True):
    move: str  # "e2e4", "e7e8q", or "draw" to offer or accept one


class Game(games.BaseView, frozen=True):
    """With nothing to hide, one type serves as both the state and the view."""

    white: int
    clocks: tuple[float, ...]  # each seat's seconds, as of the last move
    increment: int
    fens: tuple[str, ...] = (chess.STARTING_FEN,)  # the positions that could still be repeated
    last: tuple[str, ...] = ()  # the squares of the last move
    news: tuple[tuple[int, str], ...] = ()  # who did what
    offer: int | None = None  # the seat that offers a draw
    ending: str = ""
    winner: int | None = None

    @property
    def board(self) -> chess.Board:
        return chess.Board(self.fens[-1])

    @property
    def turn(self) -> int:
        return self.white if " w " in self.fens[-1] else 1 - self.white


DRAW = Action("draw")


class Chess(games.Rules[Options, Game, Action, Game]):
    spec = games.Spec(
        name="chess",
        title="Chess",
        summary="The royal game, with clocks.",
        rules="Checkmate the other king before your time runs out.\n"
        "To castle, move the king two squares.\n"
        "A third repetition, or fifty moves without a capture or a pawn's move, is a draw.",
        min_seats=2,
        max_seats=2,
        options=Options,
        action=Action,
        view=Game,
        hides_nothing=True,
        minutes=20,
    )
    cover = Grid([[Cell("♚", "black"), Cell()], [Cell(), Cell("♘", "white")]], chequered=True)

    def start(self, options: Options, seats: int, seed: games.Seed, round: int) -> Game:
        return Game(round % 2, (60.0 * options.minutes,) * 2, options.increment)

    def to_act(self, game: Game) -> tuple[int, ...]:
        return () if game.ending else (game.turn,)

    def view(self, game: Game, viewer: int | None) -> Game:
        return game

    def legal_actions(self, game: Game) -> list[Action]:
        return [Action(move.uci()) for move in game.board.legal_moves]

    def open_move(self, game: Game, action: Action) -> Action:
        if action != DRAW or game.ending:
            raise games.Illegal("That move is not possible now.")
        return action

    def apply(self, game: Game, seat: int, action: Action) -> Game:
        return self.apply_timed(game, seat, action, 0)

    def apply_timed(self, game: Game, seat: int, action: Action, seconds: float) -> Game:
        if action == DRAW and game.offer is None:
            return replace(game, offer=seat, news=(*game.news, (seat, "offers a draw")))
        if action == DRAW:
            return game if game.offer == seat else replace(game, ending="agreement")
        board, move = game.board, chess.Move.from_uci(action.move)
        earlier = () if board.is_irreversible(move) else game.fens
        news = (*game.news, (seat, f"plays {board.san_and_push(move)}"))
        left = round(game.clocks[seat] - seconds + game.increment, 3)
        ending = ending_of(board, earlier)
        return replace(
            game,
            clocks=games.with_seat(game.clocks, seat, max(left, 0.001)),
            fens=(*earlier, board.fen()),
            last=(action.move[:2], action.move[2:4]),
            news=news,
            offer=seat if game.offer == seat else None,  # To move is to decline.
            ending=ending,
            winner=seat if ending == "checkmate" else None,
        )

    def deadline(self, game: Game) -> Deadline | None:
        # The phase is the position with its move number, so an offer does not restart the clock.
        flag = Deadline(game.fens[-1], game.clocks[game.turn], "Then the flag falls.")
        return None if game.ending else flag

    def time_up(self, game: Game) -> Game:
        game = replace(game, clocks=games.with_seat(game.clocks, game.turn, 0.0))
        if game.board.has_insufficient_material(not game.board.turn):
            return replace(game, ending="time-out against insufficient material")
        return replace(game, ending="time-out", winner=1 - game.turn)

    def withdraw(self, game: Game, seat: int) -> Game:
        return game if game.ending else replace(game, ending="resignation", winner=1 - seat)

    def result(self, game: Game) -> Verdict:
        return Verdict.by_score([int(seat == game.winner) for seat in (0, 1)])

    def choose_for_bot(self, turn: games.BotTurn[Options, Action, Game]) -> Action:
        board, chosen, best = turn.view.board, turn.legal[0], -2 * MATE
        for action in turn.luck.shuffled(turn.legal):
            board.push_uci(action.move)
            drawn = ending_of(board, turn.view.fens) not in ("", "checkmate")
            score = 0 if drawn else -search(board, DEPTHS[turn.level] - 1, -2 * MATE, -best)
            board.pop()
            if score > best:
                chosen, best = action, score
        return chosen

    def scene(self, game: Game, facts: Facts[Action]) -> Scene:
        board, names = game.board, facts.names
        near = game.white if facts.seat is None else facts.seat
        step = 1 if near == game.white else -1
        files, ranks = chess.FILE_NAMES[::step], chess.RANK_NAMES[::-step]
        rows = [[cell(board, file + rank, game.last) for file in files] for rank in ranks]
        choices = [choice(board, action) for action in facts.legal]
        if facts.seat not in (None, game.offer) and not game.ending:
            label, key = ("Offer a draw", "o") if game.offer is None else ("Accept the draw", "y")
            choices.append(Choice(DRAW, label, ["draw"], [key]))
        clocks = [clock(game, facts, seat) for seat in (1 - near, near)]
        verdict = "A draw" if game.winner is None else f"{names[game.winner]} wins"
        offer = "" if game.offer is None else f"{names[game.offer]} offers a draw. "
        check = "You are in check. " if board.is_check() else ""
        return Scene(
            table=[Grid(rows, column_labels=files, row_labels=ranks, chequered=True)],
            aside=clocks,
            status=[", ".join(f"{each.label} ({each.colour}) {each.value}" for each in clocks)],
            news=[f"{names[seat]} {deed}." for seat, deed in game.news],
            choices=choices,
            banner="" if facts.legal or game.ending else f"{names[game.turn]} to move",
            question=f"{offer}{check}Your move?" if facts.legal else offer.strip(),
            headline=f"{verdict} by {game.ending}." if game.ending else "",
            summary=[],
        )


def ending_of(board: chess.Board, earlier: tuple[str, ...]) -> str:
    if outcome := board.outcome():
        return outcome.termination.name.lower().replace("_", " ")
    if [fen.rsplit(" ", 2)[0] for fen in earlier].count(board.epd()) >= 2:
        return "repetition"
    return "the fifty-move rule" if board.is_fifty_moves() else ""


def search(board: chess.Board, depth: int, alpha: int, beta: int) -> int:
    """How well the side to move stands. At its depth it goes on only to take the last piece."""
    if not any(board.legal_moves):
        return -MATE - depth if board.is_check() else 0
    if depth > 0:
        moves = sorted(board.legal_moves, key=board.is_capture, reverse=True)
    else:
        alpha = max(alpha, worth(board, board.turn) - worth(board, not board.turn))
        moves = list(board.generate_legal_moves(to_mask=chess.BB_SQUARES[board.peek().to_square]))
    for move in moves:
        if alpha >= beta:
            break
        board.push(move)
        alpha = max(alpha, -search(board, depth - 1, -beta, -alpha))
        board.pop()
    return alpha


def worth(board: chess.Board, side: chess.Color) -> int:
    """Material, with a little for holding the centre and for bringing pieces out."""
    own, minor = board.occupied_co[side], board.knights | board.bishops
    material = sum(WORTH[kind] * len(board.pieces(kind, side)) for kind in chess.PIECE_TYPES)
    centre, at_home = own & board.pawns & chess.BB_CENTER, own & minor & chess.BB_BACKRANKS
    return material + 20 * centre.bit_count() - 15 * at_home.bit_count()


def cell(board: chess.Board, name: str, last: tuple[str, ...]) -> Cell:
    square = Cell(emphasis="last" if name in last else None)
    if not (piece := board.piece_at(chess.parse_square(name))):
        return square
    side = chess.COLOR_NAMES[piece.color]
    words = f"{side} {chess.piece_name(piece.piece_type)}"
    return replace(square, text=piece.unicode_symbol(), colour=side, words=words)


def choice(board: chess.Board, action: Action) -> Choice:
    move = chess.Move.from_uci(action.move)
    fields: dict[str, int | str] = {"from": action.move[:2], "to": action.move[2:4]}
    if move.promotion:
        fields["piece"] = chess.piece_name(move.promotion)
    words = [board.san(move).rstrip("+#"), action.move]
    return Choice(action, "Promote" if move.promotion else "Move", words, fields=fields)


def clock(game: Game, facts: Facts[Action], seat: int) -> Figure:
    minutes, seconds = divmod(int(game.clocks[seat]), 60)
    side = chess.COLOR_NAMES[seat == game.white]
    return Figure(facts.names[seat], f"{minutes}:{seconds:02}", "", side, seat in facts.to_act)

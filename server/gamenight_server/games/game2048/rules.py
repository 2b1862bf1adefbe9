"""2048, Gabriele Cirulli's sliding puzzle, alone or as a race."""

from collections.abc import Collection, Sequence
from functools import lru_cache
from itertools import chain, pairwise, repeat
from typing import Final, TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from gamenight_protocol.games.game2048 import (
    DIRECTIONS,
    GOAL,
    RACE_MOVE_LIMIT,
    SPEC,
    Action,
    Board,
    Direction,
    Ending,
    Options,
    Slide,
    View,
)
from gamenight_server.games import Cell, Facts, Grid, Rules, Scene, Seat, Seed, Verdict
from gamenight_server.games.game2048.scene import scene
from gamenight_server.games.seats import outcomes_for, with_seat

Line: TypeAlias = tuple[int, ...]
Place: TypeAlias = tuple[int, int]
"""Row and column."""

TILES: Final = (2,) * 9 + (4,)
FIRST_TILES: Final = 2
MAX_REMEMBERED_LINES: Final = 2**14

_ACTIONS: Final = tuple(Action(direction) for direction in DIRECTIONS)


class Player(Struct, frozen=True):
    board: Board
    highest: int
    score: int = 0
    moves: int = 0
    last: Slide | None = None
    finished: Ending | None = None


class State(Struct, frozen=True):
    seed: Seed
    hard: bool
    move_limit: int | None
    players: tuple[Player, ...]


def slide(board: Board, direction: Direction) -> tuple[Board, int]:
    """The board after a move, before a new tile appears, and the points gained."""
    across = direction in ("left", "right")
    backwards = direction in ("right", "down")
    lines = board if across else zip(*board, strict=True)
    slid, gains = zip(*[_slide_line(line, backwards) for line in lines], strict=True)
    return (slid if across else tuple(zip(*slid, strict=True))), sum(gains)


def spawn(board: Board, seed: Seed, number: int, *, hard: bool) -> tuple[int, Place]:
    """A board's n-th tile and its place. The seat plays no part, so racers have the same luck."""
    tile = seed.choice(TILES, "tile", number)
    places = free_places(board)
    if hard:
        replies = {place: _best_reply(put(board, tile, place)) for place in places}
        worst = min(replies.values())
        places = [place for place in places if replies[place] == worst]
    return tile, seed.choice(places, "place", number)


def free_places(board: Board) -> list[Place]:
    return [(y, x) for y, line in enumerate(board) for x, tile in enumerate(line) if not tile]


class Game2048(Rules[Options, State, Action, View]):
    spec = SPEC
    timeout_words = "your score is final"
    earlier_versions = (1,)
    cover = Grid([[Cell(str(2**n), rank=n) for n in row] for row in ((1, 3), (7, 11))], "tiles")

    def start(self, options: Options, seats: int, seed: Seed, round: int) -> State:
        hard = options.spawn == "hard"
        board: Board = ((0,) * options.size,) * options.size
        for number in range(FIRST_TILES):
            board = put(board, *spawn(board, seed, number, hard=hard))
        move_limit = options.move_limit or (RACE_MOVE_LIMIT if seats > 1 else None)
        return State(seed, hard, move_limit, (Player(board, _highest(board)),) * seats)

    def to_act(self, state: State) -> tuple[Seat, ...]:
        return tuple([seat for seat, player in enumerate(state.players) if not player.finished])

    def apply(self, state: State, seat: Seat, action: Action) -> State:
        before = state.players[seat]
        board, gained = slide(before.board, action.move)
        tile, place = spawn(board, state.seed, FIRST_TILES + before.moves, hard=state.hard)
        board = put(board, tile, place)
        highest, moves = _highest(board), before.moves + 1
        last = Slide(action.move, gained, tile, *place, before.highest < GOAL <= highest)
        finished = _ending(board, moves, state.move_limit)
        after = Player(board, highest, before.score + gained, moves, last, finished)
        return replace(state, players=with_seat(state.players, seat, after))

    def withdraw(self, state: State, seat: Seat) -> State:
        player = state.players[seat]
        frozen = replace(player, finished=player.finished or "withdrew")
        return replace(state, players=with_seat(state.players, seat, frozen))

    def result(self, state: State) -> Verdict:
        scores = [player.score for player in state.players]
        if len(scores) == 1:
            return Verdict(["win" if state.players[0].highest >= GOAL else "loss"], scores)
        return Verdict(outcomes_for(scores), scores)

    def result_without(self, state: State, resigners: Collection[Seat]) -> Verdict:
        scores = [player.score for player in state.players]
        return Verdict(outcomes_for(scores, without=resigners), scores)

    def view(self, state: State, viewer: Seat | None) -> View:
        players, limit = state.players, state.move_limit
        seat = _seat_shown(state, viewer)
        own = None if seat is None else players[seat]
        finished = tuple([player.finished for player in players])
        return View(
            board=own.board if own else None,
            last=own.last if own else None,
            must_merge=own is not None and not own.finished and _is_full(own.board),
            scores=tuple([player.score for player in players]),
            highest=tuple([player.highest for player in players]),
            moves_left=tuple([limit - player.moves for player in players]) if limit else None,
            finished=finished,
            boards=tuple([player.board for player in players]) if all(finished) else None,
        )

    def scene(self, view: View, facts: Facts[Action]) -> Scene:
        return scene(view, facts)

    def legal_actions(self, view: View) -> Sequence[Action]:
        possible = _possible_moves(view.board or ())
        return [action for action in _ACTIONS if action.move in possible]

    def redeal(self, state: State, viewer: Seat | None, seed: Seed) -> State:
        players = tuple(
            player if seat == _seat_shown(state, viewer) else _disguised(player, seed.derive(seat))
            for seat, player in enumerate(state.players)
        )
        return replace(state, seed=seed, players=players)


@lru_cache(MAX_REMEMBERED_LINES)
def _slide_line(line: Line, backwards: bool) -> tuple[Line, int]:
    step = -1 if backwards else 1
    waiting = [tile for tile in line[::step] if tile]
    slid, gained = [], 0
    while waiting:
        tile = waiting.pop(0)
        if waiting and waiting[0] == tile:
            tile += waiting.pop(0)
            gained += tile
        slid.append(tile)
    return (*slid, *[0] * (len(line) - len(slid)))[::step], gained


def _possible_moves(board: Board) -> set[Direction]:
    across = map(_moves_of_line, board, repeat(("left", "right")))
    down = map(_moves_of_line, zip(*board, strict=True), repeat(("up", "down")))
    return set(chain(*across, *down))


@lru_cache(MAX_REMEMBERED_LINES)
def _moves_of_line(line: Line, directions: tuple[Direction, Direction]) -> list[Direction]:
    """Of the directions towards the line's start and its end, list those that would change it."""
    return [way for way in directions if _slide_line(line, way == directions[1])[0] != line]


def _best_reply(board: Board) -> tuple[int, ...]:
    """What the player's best move is worth: its points, and then how smooth it leaves the board.

    Having no move gives (), which compares below any other value.
    """
    slides = (slide(board, direction) for direction in DIRECTIONS)
    worths = ((gained, -_roughness(after)) for after, gained in slides if after != board)
    return max(worths, default=())


def _roughness(board: Board) -> int:
    return sum(map(_line_roughness, chain(board, zip(*board, strict=True))))


@lru_cache(MAX_REMEMBERED_LINES)
def _line_roughness(line: Line) -> int:
    """How many doublings lie between neighbouring tiles."""
    sizes = [tile.bit_length() for tile in line if tile]
    return sum(abs(one - other) for one, other in pairwise(sizes))


def _ending(board: Board, moves: int, move_limit: int | None) -> Ending | None:
    if _is_full(board) and not _possible_moves(board):
        return "stuck"
    return "out_of_moves" if moves == move_limit else None


def put(board: Board, tile: int, place: Place) -> Board:
    row, column = place
    line = (*board[row][:column], tile, *board[row][column + 1 :])
    return (*board[:row], line, *board[row + 1 :])


def _highest(board: Board) -> int:
    return max(map(max, board))


def _is_full(board: Board) -> bool:
    return all(map(all, board))


def _seat_shown(state: State, viewer: Seat | None) -> Seat | None:
    return 0 if len(state.players) == 1 else viewer


def _disguised(player: Player, seed: Seed) -> Player:
    """Another board with the same highest tile, which is all that a rival knows of it."""
    size = len(player.board)
    twos = seed.below(2 ** (size * size), "twos")  # a bit for each cell
    cells = [2 * (twos >> cell & 1) for cell in range(size * size)]
    cells[seed.below(len(cells), "highest")] = player.highest
    board = tuple(tuple(cells[row * size : (row + 1) * size]) for row in range(size))
    return replace(player, board=board, last=None)

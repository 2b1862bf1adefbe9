"""2048 on the wire."""

from math import inf
from typing import Annotated, Final, Literal, TypeAlias, get_args

from msgspec import Meta, Struct

from gamenight_protocol.games.spec import BaseAction, BaseOptions, BaseView, Spec

GOAL: Final = 2048
RACE_MOVE_LIMIT: Final = 300

Board: TypeAlias = tuple[tuple[int, ...], ...]
"""Rows from the top, with 0 for an empty cell."""

Direction: TypeAlias = Literal["up", "down", "left", "right"]
Ending: TypeAlias = Literal["stuck", "out_of_moves", "withdrew"]
"""`stuck`: no move changes the board. `out_of_moves`: the move limit is reached."""

DIRECTIONS: Final[tuple[Direction, ...]] = get_args(Direction)


class Options(BaseOptions, frozen=True):
    size: Annotated[int, Meta(ge=3, le=8, description="Cells along each side of the board.")] = 4
    spawn: Annotated[
        Literal["random", "hard"],
        Meta(description="Where new tiles appear: anywhere, or where they hurt most."),
    ] = "random"
    move_limit: Annotated[
        Annotated[int, Meta(ge=1, le=1_000_000)] | None,
        Meta(description="Moves for each player. With none: no limit alone, and 300 in a race."),
    ] = None


class Action(BaseAction, frozen=True, gc=False):
    move: Direction


class Slide(Struct, frozen=True):
    """A move, and the tile that appeared after it."""

    move: Direction
    gained: int
    tile: int
    row: int
    column: int
    reached_goal: bool
    """Whether this very move made the board's first 2048."""


class View(BaseView, frozen=True):
    board: Board | None
    """The viewer's own. A spectator sees that of someone who plays alone, and none in a race."""
    last: Slide | None
    """The latest move on `board`."""
    must_merge: bool
    """`board` is full, but a merge is left."""
    scores: tuple[int, ...]
    highest: tuple[int, ...]
    """Each seat's highest tile."""
    moves_left: tuple[int, ...] | None
    """Nil without a limit."""
    finished: tuple[Ending | None, ...]
    """Why each seat has finished, or nil while it plays on."""
    boards: tuple[Board, ...] | None
    """Everyone's, once the match is over."""


SPEC: Final = Spec(
    name="2048",
    title="2048",
    version=2,
    minutes=10,
    usual_options={"size": 4, "move_limit": RACE_MOVE_LIMIT},
    ranks_scores_up_to=inf,
    summary="Slide and merge tiles to reach 2048, alone or in a race.",
    rules=(
        "Slide all the tiles up, down, left or right. Two equal tiles that meet merge into their "
        "sum, which is added to your score.\n"
        "After each move a 2, or now and then a 4, appears on a free cell.\n"
        "You have finished when no move is left, or when you reach the move limit.\n"
        "Alone, you win by making a 2048 tile, and may play on for a higher score.\n"
        "In a race everyone plays at once with the same luck, for 300 moves unless the option "
        "move_limit says otherwise. Boards stay hidden until the end, and the highest score wins."
    ),
    min_seats=1,
    max_seats=8,
    options=Options,
    action=Action,
    view=View,
    bot_pause_seconds=0.25,
    keeps_best_scores=True,
)

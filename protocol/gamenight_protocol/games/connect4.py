"""Connect 4 on the wire."""

from typing import Annotated, Final, Literal

from msgspec import Meta, Struct

from gamenight_protocol.games.spec import BaseAction, BaseOptions, BaseView, Spec
from gamenight_protocol.terms import Seat

ROWS: Final = 6
COLUMNS: Final = 7
COLOURS: Final = ("red", "black")
"""By seat."""


class Options(BaseOptions, frozen=True):
    first: Annotated[
        Literal["red", "black", "random"],
        Meta(description="Who starts. Rematches alternate."),
    ] = "red"


class Action(BaseAction, frozen=True, gc=False):
    column: int


class Cell(Struct, frozen=True):
    row: int
    """0 is the top."""
    column: int


class View(BaseView, frozen=True, gc=False):
    columns: tuple[tuple[Seat, ...], ...]
    """Whose chips lie in each column, bottom first."""
    turns_left: int
    last: Cell | None
    """Where the latest chip landed."""
    line: tuple[Cell, ...]
    """The chips that won. Empty if none has: the board filled up, or the loser withdrew."""


SPEC: Final = Spec(
    name="connect4",
    title="Connect 4",
    minutes=5,
    summary="Drop chips into the grid and be the first with four in a line.",
    rules=(
        "Red and black take turns to drop a chip into a grid of 6 rows and 7 columns.\n"
        "A chip falls to the lowest free row of its column.\n"
        "Four of your chips in a row, a column or a diagonal win.\n"
        "If all 42 places are filled without such a line, the match is a draw."
    ),
    min_seats=2,
    max_seats=2,
    options=Options,
    action=Action,
    view=View,
    one_view=True,
    hides_nothing=True,
)

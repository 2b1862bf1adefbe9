"""Connect 4, on bitboards.

A seat's chips are the bits of one integer: seven to a column, bottom first. The seventh is always
empty, so that no line can run off the top of one column into the next.
"""

from collections.abc import Sequence
from functools import lru_cache
from itertools import compress, product
from typing import Final

from msgspec import Struct
from msgspec.structs import replace

from gamenight_protocol.games.connect4 import (
    COLOURS,
    COLUMNS,
    ROWS,
    SPEC,
    Action,
    Cell,
    Options,
    View,
)
from gamenight_server.games import Facts, Rules, Scene, Seat, Seed, Verdict
from gamenight_server.games.connect4.scene import COVER, scene

BITS_PER_COLUMN: Final = ROWS + 1
STEPS: Final = (1, BITS_PER_COLUMN - 1, BITS_PER_COLUMN, BITS_PER_COLUMN + 1)
"""From a bit to its neighbour: upwards, down the diagonal, across, and up the diagonal."""
MAX_REMEMBERED_LINES: Final = 1024


class Place(Struct, frozen=True):
    cell: Cell
    chip: int
    within_reach: int
    """The chips that could be in one line of four with this one."""


def _place(column: int, height: int) -> Place:
    bit = column * BITS_PER_COLUMN + height
    reach = {bit + distance * step for step in STEPS for distance in range(-3, 4)}
    return Place(Cell(ROWS - 1 - height, column), 1 << bit, sum(1 << n for n in reach if n >= 0))


# Whatever a move would otherwise have to build is built once, and shared by every match.
_PLACES: Final = [[_place(column, height) for height in range(ROWS)] for column in range(COLUMNS)]
_STACKS: Final = {
    stack: ((*stack, 0), (*stack, 1))
    for height in range(ROWS)
    for stack in product((0, 1), repeat=height)
}
"""What a column becomes with one more chip, by seat."""
_DROPS: Final = tuple(Action(column) for column in range(COLUMNS))
_LEGAL: Final = {
    has_room: tuple(compress(_DROPS, has_room))
    for has_room in product((False, True), repeat=COLUMNS)
}
_RIVAL_OF: Final = ((1,), (0,))
_EMPTY: Final = View(((),) * COLUMNS, turns_left=ROWS * COLUMNS, last=None, line=())
_VERDICTS: Final = {
    0: Verdict(("win", "loss"), (1, 0)),
    1: Verdict(("loss", "win"), (0, 1)),
    None: Verdict(("draw", "draw"), (0, 0)),
}


class State(Struct, frozen=True, gc=False):
    view: View
    """Nothing is hidden, so this one serves every viewer."""
    to_act: tuple[Seat, ...]
    own_chips: int = 0
    """The chips of the seat whose turn it is."""
    rival_chips: int = 0
    winner: Seat | None = None


def in_lines(chips: int) -> int:
    """Those of the chips that lie in a line of four or more."""
    lined_up = 0
    for step in STEPS:
        pairs = chips & chips >> step
        if starts := pairs & pairs >> 2 * step:
            lined_up |= starts | starts << step | starts << 2 * step | starts << 3 * step
    return lined_up


class Connect4(Rules[Options, State, Action, View]):
    spec = SPEC
    cover = COVER

    def start(self, options: Options, seats: int, seed: Seed, round: int) -> State:
        first = self.rematch_options(options, seed).first
        return State(_EMPTY, to_act=((COLOURS.index(first) + round) % 2,))

    def rematch_options(self, options: Options, seed: Seed) -> Options:
        """The coin is tossed once for a room, so that rematches alternate."""
        return Options(seed.choice(COLOURS, "first")) if options.first == "random" else options

    def to_act(self, state: State) -> tuple[Seat, ...]:
        return state.to_act

    def apply(self, state: State, seat: Seat, action: Action) -> State:
        view, column = state.view, action.column
        columns = [*view.columns]
        stack = columns[column]
        columns[column] = _STACKS[stack][seat]
        place = _PLACES[column][len(stack)]
        chips, turns_left = state.own_chips | place.chip, view.turns_left - 1
        if (chips & place.within_reach).bit_count() >= 4 and (won := in_lines(chips)):
            view = View(tuple(columns), turns_left, place.cell, _cells_of(won))
            return State(view, (), state.rival_chips, chips, winner=seat)
        view = View(tuple(columns), turns_left, place.cell, ())
        return State(view, _RIVAL_OF[seat] if turns_left else (), state.rival_chips, chips)

    def withdraw(self, state: State, seat: Seat) -> State:
        return replace(state, to_act=(), winner=1 - seat) if state.to_act else state

    def result(self, state: State) -> Verdict:
        return _VERDICTS[state.winner]

    def view(self, state: State, viewer: Seat | None) -> View:
        return state.view

    def scene(self, view: View, facts: Facts[Action]) -> Scene:
        return scene(view, facts)

    def legal_actions(self, view: View) -> Sequence[Action]:
        for stack in view.columns:
            if len(stack) == ROWS:
                return _LEGAL[tuple([len(column) < ROWS for column in view.columns])]
        return _DROPS


@lru_cache(MAX_REMEMBERED_LINES)
def _cells_of(chips: int) -> tuple[Cell, ...]:
    return tuple([place.cell for column in _PLACES for place in column if chips & place.chip])

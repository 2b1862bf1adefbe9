"""What Liar's Dice puts on the wire."""

from typing import Annotated, Final, Literal, TypeAlias

from msgspec import Meta, Struct

from gamenight_server.games import BaseAction, BaseOptions, BaseView, Seat, Spec

Cup: TypeAlias = tuple[int, ...]

MOST_SEATS: Final = 6
MOST_DICE: Final = 5
FACES: Final = (1, 2, 3, 4, 5, 6)


class Options(BaseOptions, frozen=True):
    dice: Annotated[int, Meta(ge=1, le=MOST_DICE, description="How many each player gets.")] = 5


class Action(BaseAction, frozen=True):
    move: Literal["bid", "call"]
    count: int | None = None
    face: int | None = None


CALL: Final = Action("call")


class Bid(Struct, frozen=True):
    seat: Seat
    count: int
    face: int


class Showdown(Struct, frozen=True):
    """How a round ended: the last of its bids was called, and the cups were lifted."""

    round: int
    bids: tuple[Bid, ...]
    caller: Seat
    cups: tuple[Cup, ...]
    found: int
    loser: Seat


class View(BaseView, frozen=True):
    round: int
    your_dice: Cup
    dice_left: tuple[int, ...]
    bids: tuple[Bid, ...]
    last_showdown: Showdown | None


SPEC: Final = Spec(
    name="liars-dice",
    title="Liar's Dice",
    summary="Bluff about the dice under the cups.",
    rules=(
        "Everyone rolls their dice, and sees only their own. No face is wild.\n"
        "A bid says that the whole table holds at least so many dice of one face.\n"
        "In turn, bid more dice, or as many of a higher face, or call the last bidder a liar.\n"
        "After a call the cups are lifted. Whoever was wrong loses a die and opens the next "
        "round.\nThe last player with dice wins."
    ),
    min_seats=2,
    max_seats=MOST_SEATS,
    options=Options,
    action=Action,
    view=View,
    house_bots=3,
    bot_pause_seconds=1.5,
    minutes=15,
    usual_options={"dice": 5},
)


def first_with_dice(dice_left: tuple[int, ...], seat: Seat) -> Seat:
    """That seat, or else the next one round the table that is still playing."""
    while not dice_left[seat % len(dice_left)]:
        seat += 1
    return seat % len(dice_left)

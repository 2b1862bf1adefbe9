"""Simple 21 on the wire."""

from typing import Final, Literal

from msgspec import Struct

from gamenight_protocol.games.spec import BaseAction, BaseOptions, BaseView, Spec
from gamenight_protocol.terms import Seat

TARGET: Final = 21


class Action(BaseAction, frozen=True, gc=False):
    move: Literal["take", "pass"]


TAKE: Final = Action("take")
PASS: Final = Action("pass")


class Event(Struct, frozen=True):
    seat: Seat
    move: Literal["take", "pass", "over"]
    """`over`: passed automatically, because the face-up cards alone reached 21."""
    visible_total: int


class View(BaseView, frozen=True):
    hand: tuple[int, ...]
    """The viewer's cards, the hidden one first. Empty for a spectator."""
    total: int | None
    """Of `hand`."""
    visible_totals: tuple[int, ...]
    passed: tuple[bool, ...]
    hands: tuple[tuple[int, ...], ...] | None
    """Everyone's cards, once the match is over."""
    events: tuple[Event, ...]
    """Every move so far, oldest first."""


SPEC: Final = Spec(
    name="simple21",
    title="Simple 21",
    version=2,
    minutes=2,
    ranks_scores_up_to=TARGET,
    summary="Get closest to 21 without going over, with one card hidden.",
    rules=(
        "Get closer to 21 than anyone else without going over.\n"
        "Cards run from 1 to 10, and a 10 is four times as likely as any other value.\n"
        "You start with one hidden card and one face up. Of the others you see only the total of "
        "their face-up cards.\n"
        "On your turn, take one more face-up card or pass. A pass is final.\n"
        "Nobody is told if you go over. When all have passed, the cards are shown.\n"
        "Nobody wins if the best total is shared or everyone is over."
    ),
    min_seats=2,
    max_seats=8,
    options=BaseOptions,
    action=Action,
    view=View,
    house_bots=3,
)

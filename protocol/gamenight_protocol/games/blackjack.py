"""Blackjack on the wire."""

from typing import Annotated, Final, Literal, TypeAlias

from msgspec import Meta, Struct

from gamenight_protocol.games.spec import BaseAction, BaseOptions, BaseView, Spec
from gamenight_protocol.terms import Seat

TARGET: Final = 21
RANKS: Final = "A23456789TJQK"
SUITS: Final = "SHDC"

Card: TypeAlias = str
"""Rank and suit, as in `AS`, `TD` or `7H`."""

Stage: TypeAlias = Literal["drawing", "choosing_aces", "done"]
Reason: TypeAlias = Literal["over", "dealer_over", "higher", "equal", "lower"]
"""Why a seat won, drew or lost. The last three compare its total with the dealer's."""


class Options(BaseOptions, frozen=True):
    dealer_stands_on: Annotated[
        Literal[17, 18], Meta(description="The dealer stops at this total; casinos use 17.")
    ] = 18


class Action(BaseAction, frozen=True, gc=False):
    move: Literal["hit", "stand", "aces"]
    high: int | None = None
    """With `aces`: how many of them count 11."""


HIT: Final = Action("hit")
STAND: Final = Action("stand")


class Count(Struct, frozen=True):
    """How one seat's hand adds up."""

    total: int
    """With every ace as 1 until the seat has chosen."""
    over: bool
    aces: int
    best_high: int
    """How many aces are best counted as 11."""
    best_total: int
    """The total with that choice."""
    stage: Stage


class Event(Struct, frozen=True, omit_defaults=True):
    seat: Seat | None
    """Nil for the dealer."""
    move: Literal["hit", "stand", "aces", "reveal"]
    total: int
    """After the move."""
    card: Card | None = None
    """The one drawn or revealed."""
    high: int | None = None


class View(BaseView, frozen=True):
    hands: tuple[tuple[Card, ...], ...]
    counts: tuple[Count, ...]
    dealer: tuple[Card, ...]
    """The face-up cards only. One more lies face down until the match is over."""
    dealer_total: int
    """Of `dealer`."""
    dealer_stands_on: int
    turn: Seat | None
    """Nil once the match is over."""
    reasons: tuple[Reason, ...] | None
    """One for each seat, once the match is over."""
    events: tuple[Event, ...]
    """Every move so far, the dealer's too, oldest first."""


SPEC: Final = Spec(
    name="blackjack",
    title="Blackjack",
    version=2,
    minutes=1,
    summary="Beat the dealer's hand without going over 21.",
    rules=(
        "Get closer to 21 than the dealer without going over.\n"
        "One 52-card deck is shuffled for each match. J, Q and K count 10, and an ace counts 1 "
        "until you promote it to 11.\n"
        "Everyone gets two cards. One of the dealer's stays hidden until the dealer plays.\n"
        "On your turn, hit for another card as often as you like, then stand and choose how many "
        "of your aces count 11.\n"
        "The dealer plays last, counts an ace as 11 whenever that does not pass 21, and draws "
        "until the total is 18 or more (17 with the option dealer_stands_on=17).\n"
        "Over 21 you lose, even if the dealer is over too. Otherwise you win if the dealer is "
        "over or lower, draw if equal, and lose if the dealer is higher.\n"
        "There are no bets, splits or doubles, and a two-card 21 is a plain 21."
    ),
    min_seats=1,
    max_seats=7,
    options=Options,
    action=Action,
    view=View,
    one_view=True,
    needs_consent=True,
)

"""What Casino Blackjack puts on the wire."""

from typing import Annotated, Final, Literal, TypeAlias

from msgspec import Meta, Struct

from gamenight_server.games import BaseAction, BaseOptions, BaseView, Seat, Spec
from gamenight_server.games.casino_blackjack.hands import Hand

LEAST_BET: Final = 10
_SHARES: Final = {"Tenth": 10, "Quarter": 4, "Half": 2}

Phase: TypeAlias = Literal["bet", "play", "dealer", "paid", "over"]
Move: TypeAlias = Literal["bet", "hit", "stand", "double", "split"]


class Options(BaseOptions, frozen=True):
    hands: Annotated[int, Meta(ge=1, le=200, description="How many hands are played.")] = 10
    chips: Annotated[int, Meta(ge=10, le=10**9, description="What each player starts with.")] = 1000


class Action(BaseAction, frozen=True):
    move: Move
    chips: int | None = None
    """Of a bet."""


HIT: Final = Action("hit")
STAND: Final = Action("stand")
DOUBLE: Final = Action("double")
SPLIT: Final = Action("split")


def usual_bets(chips: int) -> dict[str, int]:
    """By name, from the least to all in."""
    shares = {name: chips // parts // LEAST_BET * LEAST_BET for name, parts in _SHARES.items()}
    names = {bet: name for name, bet in shares.items() if bet > LEAST_BET}
    return {name: bet for bet, name in ({LEAST_BET: "Least"} | names | {chips: "All in"}).items()}


class Event(Struct, frozen=True, omit_defaults=True):
    what: Literal[Move, "deal", "reveal", "paid"]
    seat: Seat | None = None
    """None for the dealer."""
    cards: tuple[str, ...] = ()
    """The whole hand afterwards."""
    chips: int = 0


class View(BaseView, frozen=True):
    phase: Phase
    number: int
    """Of the hand, from 0."""
    seat: Seat | None
    """The viewer's."""
    to_act: tuple[Seat, ...]
    bet: int
    """The viewer's latest. The others' are not shown until the cards are dealt."""
    stacks: tuple[int, ...]
    """Without the chips that lie on hands."""
    hands: tuple[tuple[Hand, ...], ...]
    """Each seat's. It plays the first that is not done."""
    dealer: tuple[str, ...]
    """The face-up cards."""
    out: tuple[Seat, ...]
    events: tuple[Event, ...]
    """The latest few, of `events_so_far`."""
    events_so_far: int


SPEC: Final = Spec(
    name="casino-blackjack",
    title="Casino Blackjack",
    summary="Bet, double and split against the dealer. The most chips wins.",
    rules=(
        "Bet, then get closer to 21 than the dealer without going over.\n"
        "Pictures count 10, and an ace 1 or 11. The dealer stands on every 17.\n"
        "Hit to take a card, or stand. Double to bet as much again on just one more card. "
        "Split a pair to play two hands.\n"
        "A win pays what you bet. A blackjack, 21 with your first two cards, pays 3 to 2.\n"
        "The most chips at the end wins. Alone, you win by ending with more than you began with."
    ),
    min_seats=1,
    max_seats=7,
    options=Options,
    action=Action,
    view=View,
    bot_pause_seconds=1.2,
    minutes=5,
    usual_options={"hands": 10},
)

"""What Texas hold'em puts on the wire."""

from typing import Annotated, Final, Literal, TypeAlias

from msgspec import Meta, Struct

from gamenight_server.games import BaseAction, BaseOptions, BaseView, Seat, Spec

Phase: TypeAlias = Literal["betting", "runout", "paid", "over"]
"""In a runout nobody can bet any more, so the rest of the board is dealt to open hands."""
Play: TypeAlias = Literal["fold", "check", "call", "bet", "raise"]
Happening: TypeAlias = Literal[Play, "deal", "board", "show", "win", "side_pot", "out"]


class Options(BaseOptions, frozen=True):
    chips: Annotated[int, Meta(ge=20, le=10**9, description="What each player starts with.")] = 1000
    hands: Annotated[int, Meta(ge=1, le=500, description="The most hands that are played.")] = 25


class Action(BaseAction, frozen=True):
    move: Literal["fold", "call", "raise"]
    to: int | None = None
    """Of a raise: all that the seat will then have bet in this round."""


FOLD: Final = Action("fold")
CALL: Final = Action("call")


class Event(Struct, frozen=True, omit_defaults=True):
    what: Happening
    seat: Seat | None = None
    chips: int = 0
    cards: tuple[str, ...] = ()
    all_in: bool = False


class Tally(Struct, frozen=True, array_like=True):
    """How often a seat has made each move. A bet counts as a raise."""

    folds: int = 0
    checks: int = 0
    calls: int = 0
    raises: int = 0

    def after(self, play: Happening) -> "Tally":
        return Tally(
            self.folds + (play == "fold"),
            self.checks + (play == "check"),
            self.calls + (play == "call"),
            self.raises + (play in ("bet", "raise")),
        )


class Price(Struct, frozen=True):
    """What it costs the seat that is to act to go on."""

    call: int
    raises: dict[str, int]
    """The usual amounts to raise to, by name, from the least to all in. Empty if it may not."""


class View(BaseView, frozen=True):
    phase: Phase
    number: int
    """Of the hand, from 0."""
    big_blind: int
    button: Seat
    turn: Seat | None
    price: Price | None
    """Only the seat that is to act has one."""
    hole: tuple[str, ...]
    board: tuple[str, ...]
    shown: tuple[tuple[str, ...], ...]
    stacks: tuple[int, ...]
    bets: tuple[int, ...]
    """In this round of betting."""
    staked: tuple[int, ...]
    """In the whole hand, so these add up to the pot."""
    won: tuple[int, ...]
    live: tuple[Seat, ...]
    """The seats that were dealt in and have not folded."""
    out: tuple[Seat, ...]
    plays: tuple[Play | None, ...]
    """Each seat's last move in this round."""
    preflop: tuple[Tally, ...]
    postflop: tuple[Tally, ...]
    habits: tuple[Tally, ...]
    """Over the whole match, where `preflop` and `postflop` are of this hand."""
    events: tuple[Event, ...]
    """The latest few, of `events_so_far`."""
    events_so_far: int


SPEC: Final = Spec(
    name="holdem",
    title="Texas hold'em",
    summary="No-limit poker for chips: two cards of your own, and five for everyone.",
    rules=(
        "Make the best five cards from your own two and the five on the table.\n"
        "Before the table's cards, and after 3, 4 and 5 of them: fold, call the bet, or raise it.\n"
        "The best hand wins the pot, and so does the last player who has not folded.\n"
        "From the best: straight flush, four of a kind, full house, flush, straight, "
        "three of a kind, two pair, pair, high card.\n"
        "The forced bets, or blinds, rise every five hands. The most chips at the end wins."
    ),
    min_seats=2,
    max_seats=9,
    options=Options,
    action=Action,
    view=View,
    house_bots=3,
    bot_pause_seconds=1.5,
    minutes=15,
    usual_options={"hands": 25},
)

"""What Hearts puts on the wire, and what any player can work out from it."""

from collections.abc import Iterable, Sequence
from typing import Annotated, Final, Literal, TypeAlias

from msgspec import Meta, Struct

from gamenight_server.games import RANKS, SUITS, BaseAction, BaseOptions, BaseView, Seat, Spec

Hand: TypeAlias = tuple[str, ...]
Phase: TypeAlias = Literal["pass", "play", "trick", "tally", "over"]
"""Nobody is to act while a full `trick`, or a hand's `tally`, is on show."""

SEATS: Final = range(4)
TRICKS: Final = 13
PASSED: Final = 3
ALL_POINTS: Final = 26
OPENING_LEAD: Final = "2C"
QUEEN: Final = "QS"


class Options(BaseOptions, frozen=True):
    limit: Annotated[
        int, Meta(ge=1, le=200, description="It ends once someone has this many points.")
    ] = 50


class Action(BaseAction, frozen=True):
    cards: Hand
    """Three to pass, or one to play."""


class Trick(Struct, frozen=True):
    leader: Seat
    cards: Hand = ()
    """In the order in which they were played."""

    @property
    def plays(self) -> dict[Seat, str]:
        return {(self.leader + n) % len(SEATS): card for n, card in enumerate(self.cards)}

    @property
    def turn(self) -> Seat:
        return (self.leader + len(self.cards)) % len(SEATS)

    @property
    def winner(self) -> Seat:
        best = max((card for card in self.cards if card[1] == self.cards[0][1]), key=height)
        return (self.leader + self.cards.index(best)) % len(SEATS)


class View(BaseView, frozen=True):
    phase: Phase
    number: int
    """Of the hand, from 0."""
    limit: int
    pass_to: int
    """How many seats to the left the cards are passed. With 0 they are kept."""
    seat: Seat | None
    hand: Hand
    passed: Hand
    received: Hand
    held: tuple[int, ...]
    """How many cards each seat has."""
    trick: Trick | None
    """The one under way, during `play`."""
    tricks: tuple[Trick, ...]
    """This hand's full ones."""
    taken: tuple[int, ...]
    """The points in those tricks, by seat."""
    scores: tuple[int, ...]
    """From the hands that are over."""
    gains: tuple[int, ...]
    """What this hand has added to them. Empty until it is over."""
    gone: tuple[Seat, ...]
    """The seats that house bots have taken over."""


SPEC: Final = Spec(
    name="hearts",
    title="Hearts",
    summary="Duck the tricks with hearts and the queen of spades in them.",
    rules=(
        "Each heart that you take costs 1 point, and the queen of spades 13. The fewest wins.\n"
        "First pass three cards: left, then right, then across, then not at all.\n"
        "The 2 of clubs leads. Follow suit if you can. The highest card of that suit takes the "
        "trick and leads the next.\n"
        "Unless you have no choice, play no points on the first trick, and lead no heart until "
        "points have fallen.\n"
        "Take all 26 to shoot the moon: then each of the others gets 26."
    ),
    min_seats=len(SEATS),
    max_seats=len(SEATS),
    options=Options,
    action=Action,
    view=View,
    stand_ins=True,
    minutes=15,
    usual_options={"limit": 50},
)


def height(card: str) -> int:
    return RANKS.index(card[0])


def in_order(cards: Iterable[str]) -> Hand:
    """As a player holds them: by suit, with black and red taking turns."""
    return tuple(sorted(cards, key=lambda card: ("CDSH".index(card[1]), height(card))))


def points_in(cards: Iterable[str]) -> int:
    return sum(13 if card == QUEEN else card[1] == "H" for card in cards)


def gains_for(taken: Sequence[int]) -> tuple[int, ...]:
    """What a hand adds to each score. Whoever took every point has shot the moon."""
    return tuple([ALL_POINTS - each for each in taken] if ALL_POINTS in taken else taken)


def playable(view: View) -> tuple[Hand, str]:
    """The cards that the viewer may add to the trick, and the rule that narrows them, if any."""
    assert view.trick
    hand, led = view.hand, view.trick.cards[:1]
    rules: list[tuple[Iterable[str], str]] = []
    if led:
        suit = led[0][1]
        following = [card for card in hand if card[1] == suit]
        rules.append((following, f"You must follow suit with {SUITS[suit]}."))
        if not view.tricks:
            harmless = [card for card in hand if not points_in([card])]
            rules.append((harmless, "No points may be played on the first trick."))
    elif not view.tricks:
        rules.append(([OPENING_LEAD], "The 2 of clubs leads."))
    elif not any(view.taken):
        others = [card for card in hand if card[1] != "H"]
        rules.append((others, "No heart may be led until points have fallen."))
    return next(((tuple(cards), rule) for cards, rule in rules if cards), (hand, ""))

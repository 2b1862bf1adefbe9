"""Liar's Dice: bid on the dice under everyone's cups, or call the last bidder a liar.

gamenight check examples/liars_dice.py
gamenight play liars-dice --plugin examples/liars_dice.py
"""

from typing import Annotated, Literal, TypeAlias

from msgspec import Meta, Struct
from msgspec.structs import replace

from gamenight_server.games import (
    BaseAction,
    BaseOptions,
    BaseView,
    Choice,
    Dice,
    Die,
    Facts,
    Figure,
    Group,
    News,
    Rules,
    Scene,
    Seat,
    Seed,
    Spec,
    Text,
    Verdict,
)

Cup: TypeAlias = tuple[int, ...]

MOST_SEATS = 6
MOST_DICE = 5
FACES = (1, 2, 3, 4, 5, 6)
FACE_NAMES = dict(zip(FACES, ("one", "two", "three", "four", "five", "six"), strict=True))


class Options(BaseOptions, frozen=True):
    dice: Annotated[int, Meta(ge=1, le=MOST_DICE, description="How many each player gets.")] = 5


class Action(BaseAction, frozen=True):
    move: Literal["bid", "call"]
    count: int | None = None
    face: int | None = None


CALL = Action("call")
BIDS = [Action("bid", count + 1, face) for count in range(MOST_SEATS * MOST_DICE) for face in FACES]
"""From the lowest to the highest."""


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


class State(Struct, frozen=True):
    seed: Seed
    round: int
    cups: tuple[Cup, ...]
    turn: Seat
    bids: tuple[Bid, ...] = ()
    last_showdown: Showdown | None = None

    @property
    def dice_left(self) -> list[int]:
        return [len(cup) for cup in self.cups]


class LiarsDice(Rules[Options, State, Action, View]):
    spec = Spec(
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
    )
    cover = Dice([Die(5), Die(), Die(2), Die(5)])

    def start(self, options: Options, seats: int, seed: Seed, round: int) -> State:
        return State(seed, 1, roll([options.dice] * seats, seed, 1), turn=round % seats)

    def to_act(self, state: State) -> tuple[Seat, ...]:
        players_left = len(state.cups) - state.cups.count(())
        return (state.turn,) if players_left > 1 else ()

    def view(self, state: State, viewer: Seat | None) -> View:
        your_dice = () if viewer is None else state.cups[viewer]
        return View(state.round, your_dice, tuple(state.dice_left), state.bids, state.last_showdown)

    def legal_actions(self, view: View) -> list[Action]:
        possible = BIDS[: sum(view.dice_left) * len(FACES)]
        if not view.bids:
            return possible
        last = view.bids[-1]
        return [CALL, *possible[(last.count - 1) * len(FACES) + last.face :]]

    def apply(self, state: State, seat: Seat, action: Action) -> State:
        if action.count and action.face:
            bids = (*state.bids, Bid(seat, action.count, action.face))
            return replace(state, bids=bids, turn=first_with_dice(state.cups, seat + 1))
        bid = state.bids[-1]
        found = sum(cup.count(bid.face) for cup in state.cups)
        loser = seat if found >= bid.count else bid.seat
        showdown = Showdown(state.round, state.bids, seat, state.cups, found, loser)
        return next_round(replace(state, last_showdown=showdown), loser, dice_lost=1)

    def withdraw(self, state: State, seat: Seat) -> State:
        if not (self.to_act(state) and state.cups[seat]):
            return state
        # The bids counted on the dice that are leaving, so the round is void.
        return next_round(state, seat, dice_lost=len(state.cups[seat]))

    def result(self, state: State) -> Verdict:
        return Verdict(["win" if cup else "loss" for cup in state.cups], scores=state.dice_left)

    def redeal(self, state: State, viewer: Seat | None, seed: Seed) -> State:
        rolled = roll(state.dice_left, seed, state.round)
        cups = tuple(cup if seat == viewer else rolled[seat] for seat, cup in enumerate(state.cups))
        return replace(state, cups=cups, seed=seed)  # the old seed would foretell every later roll

    def estimate_for_bot(self, state: State) -> list[int]:
        return state.dice_left

    def scene(self, view: View, facts: Facts[Action]) -> Scene:
        in_play = Figure("Dice in play", sum(view.dice_left))
        to_beat = [Figure("Bid to beat", told(bid.count, bid.face)) for bid in view.bids[-1:]]
        return Scene(
            table=[hand(view, facts, seat) for seat in range(len(facts.names))],
            aside=[in_play, *to_beat],
            news=news(view, facts),
            choices=[
                Choice(move, "Bid", fields={"count": move.count, "face": move.face})
                if move.count and move.face
                else Choice(move, "Call liar", words=["call", "liar", "call liar"], keys=["x"])
                for move in facts.legal
            ],
            summary=[],
        )


def hand(view: View, facts: Facts[Action], seat: Seat) -> Group:
    """A player's dice: your own, the backs of the others', and at the end the last showdown's."""
    mine, last = seat == facts.seat, view.last_showdown
    dice = [Die(face) for face in view.your_dice] if mine else [Die()] * view.dice_left[seat]
    if facts.outcomes and last and last.round + 1 == view.round:
        bid_on = last.bids[-1].face
        dice = [Die(face, emphasis="win" if face == bid_on else None) for face in last.cups[seat]]
    bids = [Text(f"bid {told(bid.count, bid.face)}") for bid in view.bids if bid.seat == seat]
    notes = bids[-1:] if view.dice_left[seat] else [Text("is out", "muted")]
    return Group(facts.names[seat], [Dice(dice), *notes], seat in facts.to_act, prominent=mine)


def news(view: View, facts: Facts[Action]) -> list[News]:
    """This round and the last, in sentences that are numbered by their round."""
    names, last = facts.names, view.last_showdown

    def bidding(bids: tuple[Bid, ...]) -> list[str]:
        return [f"{names[bid.seat]} bids {told(bid.count, bid.face)}." for bid in bids]

    rounds = {view.round: bidding(view.bids)}
    if last:
        held = (f"{names[n]} {' '.join(map(str, cup))}" for n, cup in enumerate(last.cups) if cup)
        found = told(last.found, last.bids[-1].face)
        rounds[last.round] = [
            *bidding(last.bids),
            f"{names[last.caller]} calls liar! The cups: {', '.join(held)}.",
            f"That makes {found}, so {names[last.loser]} loses a die.",
        ]
    return [
        News(1000 * round + place, sentence)
        for round, sentences in sorted(rounds.items())
        for place, sentence in enumerate(sentences)
    ]


def told(count: int, face: int) -> str:
    """As in "1 five" and "3 sixes"."""
    return f"{count} {FACE_NAMES[face]}{'' if count == 1 else 'es' if face == 6 else 's'}"


def next_round(state: State, loser: Seat, dice_lost: int) -> State:
    dice_left, round = state.dice_left, state.round + 1
    dice_left[loser] -= dice_lost
    cups = roll(dice_left, state.seed, round)
    return replace(state, round=round, cups=cups, turn=first_with_dice(cups, loser), bids=())


def roll(dice_left: list[int], seed: Seed, round: int) -> tuple[Cup, ...]:
    return tuple(
        tuple(sorted(seed.choice(FACES, "die", round, seat, die) for die in range(dice)))
        for seat, dice in enumerate(dice_left)
    )


def first_with_dice(cups: tuple[Cup, ...], seat: Seat) -> Seat:
    """That seat, or else the next one round the table that is still playing."""
    while not cups[seat % len(cups)]:
        seat += 1
    return seat % len(cups)

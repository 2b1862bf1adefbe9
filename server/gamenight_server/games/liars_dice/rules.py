"""Liar's Dice: bid on the dice under everyone's cups, or call the last bidder a liar."""

from collections.abc import Collection
from typing import Final

from msgspec import Struct
from msgspec.structs import replace

from gamenight_server.games import (
    BotTurn,
    Deadline,
    Facts,
    Rules,
    Scene,
    Seat,
    Seed,
    Verdict,
    with_seat,
)
from gamenight_server.games.liars_dice import bots
from gamenight_server.games.liars_dice.scene import COVER, scene
from gamenight_server.games.liars_dice.spec import (
    CALL,
    FACES,
    MOST_DICE,
    MOST_SEATS,
    SPEC,
    Action,
    Bid,
    Cup,
    Options,
    Showdown,
    View,
    first_with_dice,
)

SHOWDOWN_SECONDS: Final = 6
BIDS: Final = [Action("bid", n + 1, face) for n in range(MOST_SEATS * MOST_DICE) for face in FACES]
"""From the lowest to the highest."""


class State(Struct, frozen=True):
    seed: Seed
    round: int
    cups: tuple[Cup, ...]
    turn: Seat
    bids: tuple[Bid, ...] = ()
    last_showdown: Showdown | None = None
    lifted: bool = False
    """The last round's cups are still on show, so this round has not begun."""
    out: tuple[Seat, ...] = ()
    """The seats without dice, in the order in which they went out."""

    @property
    def dice_left(self) -> tuple[int, ...]:
        return tuple(map(len, self.cups))

    @property
    def is_over(self) -> bool:
        return len(self.cups) - len(self.out) == 1


class LiarsDice(Rules[Options, State, Action, View]):
    spec = SPEC
    cover = COVER
    timeout_words = "you bid or call by the odds"

    def start(self, options: Options, seats: int, seed: Seed, round: int) -> State:
        return State(seed, 1, _roll((options.dice,) * seats, seed, 1), turn=round % seats)

    def to_act(self, state: State) -> tuple[Seat, ...]:
        return () if state.lifted or state.is_over else (state.turn,)

    def view(self, state: State, viewer: Seat | None) -> View:
        your_dice = () if viewer is None else state.cups[viewer]
        return View(state.round, your_dice, state.dice_left, state.bids, state.last_showdown)

    def legal_actions(self, view: View) -> list[Action]:
        possible = BIDS[: sum(view.dice_left) * len(FACES)]
        if not view.bids:
            return possible
        last = view.bids[-1]
        return [CALL, *possible[(last.count - 1) * len(FACES) + last.face :]]

    def apply(self, state: State, seat: Seat, action: Action) -> State:
        if action.count and action.face:
            bids = (*state.bids, Bid(seat, action.count, action.face))
            return replace(state, bids=bids, turn=first_with_dice(state.dice_left, seat + 1))
        bid = state.bids[-1]
        found = sum(cup.count(bid.face) for cup in state.cups)
        loser = seat if found >= bid.count else bid.seat
        showdown = Showdown(state.round, state.bids, seat, state.cups, found, loser)
        state = _next_round(state, loser, dice_lost=1)
        return replace(state, last_showdown=showdown, lifted=not state.is_over)

    def move_on_timeout(self, view: View) -> Action:
        return bots.likeliest(view)

    def deadline(self, state: State) -> Deadline | None:
        if not state.lifted:
            return None
        return Deadline(state.round, SHOWDOWN_SECONDS, "Then the dice are rolled again.")

    def time_up(self, state: State) -> State:
        return replace(state, lifted=False)

    def withdraw(self, state: State, seat: Seat) -> State:
        if state.is_over or seat in state.out:
            return state
        # The bids counted on the dice that are leaving, so the round is void.
        return _next_round(state, seat, dice_lost=len(state.cups[seat]))

    def result(self, state: State) -> Verdict:
        return self.result_without(state, ())

    def result_without(self, state: State, resigners: Collection[Seat]) -> Verdict:
        seats = range(len(state.cups))
        outlasted = [state.out.index(seat) if seat in state.out else len(seats) for seat in seats]
        ranked = Verdict.by_score(outlasted, without=resigners)
        return Verdict(ranked.outcomes, state.dice_left, ranked.places)

    def redeal(self, state: State, viewer: Seat | None, seed: Seed) -> State:
        rolled = _roll(state.dice_left, seed, state.round)
        cups = tuple(cup if seat == viewer else rolled[seat] for seat, cup in enumerate(state.cups))
        return replace(state, cups=cups, seed=seed)  # The old seed would foretell every later roll.

    def scene(self, view: View, facts: Facts[Action]) -> Scene:
        return scene(view, facts)

    def choose_for_bot(self, turn: BotTurn[Options, Action, View]) -> Action:
        return bots.choose(turn)


def _next_round(state: State, loser: Seat, dice_lost: int) -> State:
    dice_left = with_seat(state.dice_left, loser, state.dice_left[loser] - dice_lost)
    return State(
        state.seed,
        state.round + 1,
        _roll(dice_left, state.seed, state.round + 1),
        first_with_dice(dice_left, loser),
        last_showdown=state.last_showdown,
        out=state.out if dice_left[loser] else (*state.out, loser),
    )


def _roll(dice_left: tuple[int, ...], seed: Seed, round: int) -> tuple[Cup, ...]:
    return tuple(
        tuple(sorted(seed.choice(FACES, "die", round, seat, die) for die in range(dice)))
        for seat, dice in enumerate(dice_left)
    )

"""Blackjack against the dealer, from one deck and without bets."""

from collections.abc import Collection, Sequence
from typing import Final

from msgspec import Struct
from msgspec.structs import replace

from gamenight_protocol.games.blackjack import (
    HIT,
    SPEC,
    STAND,
    TARGET,
    Action,
    Card,
    Count,
    Event,
    Options,
    Reason,
    Stage,
    View,
)
from gamenight_server.games import Facts, Outcome, Rules, Scene, Seat, Seed, Verdict
from gamenight_server.games.blackjack.hands import DECK, count_of
from gamenight_server.games.blackjack.scene import COVER, scene
from gamenight_server.games.seats import with_seat

_HIT_OR_STAND, _STAND_ONLY = (HIT, STAND), (STAND,)

OUTCOMES: Final[dict[Reason, Outcome]] = {
    "over": "loss",
    "dealer_over": "win",
    "higher": "win",
    "equal": "draw",
    "lower": "loss",
}


class State(Struct, frozen=True):
    unseen: tuple[Card, ...]
    """The dealer's hidden card, and then the deck from its top."""
    hands: tuple[tuple[Card, ...], ...]
    counts: tuple[Count, ...]
    dealer: tuple[Card, ...]
    dealer_stands_on: int
    events: tuple[Event, ...] = ()

    @property
    def turn(self) -> Seat | None:
        for seat, count in enumerate(self.counts):
            if count.stage != "done":
                return seat
        return None


def dealer_total(cards: Sequence[Card]) -> int:
    return count_of(cards).best_total


def dealer_draws(cards: Sequence[Card], stands_on: int) -> bool:
    return dealer_total(cards) < stands_on


def reason_for(total: int, dealers: int) -> Reason:
    if total > TARGET:
        return "over"
    if dealers > TARGET:
        return "dealer_over"
    if total == dealers:
        return "equal"
    return "higher" if total > dealers else "lower"


def deal(deck: Sequence[Card], seats: int, options: Options) -> State:
    """Two cards to each seat in order, then the dealer's: one face up and one hidden."""
    hands = tuple(tuple(deck[2 * seat : 2 * seat + 2]) for seat in range(seats))
    face_up, unseen = deck[2 * seats], tuple(deck[2 * seats + 1 :])
    return State(unseen, hands, tuple(map(count_of, hands)), (face_up,), options.dealer_stands_on)


class Blackjack(Rules[Options, State, Action, View]):
    spec = SPEC
    cover = COVER
    timeout_words = "you stand"
    earlier_versions = (1,)

    def start(self, options: Options, seats: int, seed: Seed, round: int) -> State:
        return deal(seed.shuffled(DECK, "deck"), seats, options)

    def to_act(self, state: State) -> tuple[Seat, ...]:
        turn = state.turn
        return () if turn is None else (turn,)

    def apply(self, state: State, seat: Seat, action: Action) -> State:
        if action == HIT:
            return _hit(state, seat)
        state = _stand(state, seat) if action.high is None else _promote(state, seat, action.high)
        return _play_dealer(state) if state.turn is None else state

    def withdraw(self, state: State, seat: Seat) -> State:
        if state.counts[seat].stage == "drawing":
            state = self.apply(state, seat, STAND)
        if state.counts[seat].stage == "choosing_aces":
            state = self.apply(state, seat, Action("aces", state.counts[seat].best_high))
        return state

    def result(self, state: State) -> Verdict:
        outcomes = [OUTCOMES[reason] for reason in _reasons(state)]
        return Verdict(outcomes, [count.total for count in state.counts])

    def result_without(self, state: State, resigners: Collection[Seat]) -> Verdict:
        outcomes, totals = self.result(state)
        return Verdict(["loss" if s in resigners else o for s, o in enumerate(outcomes)], totals)

    def view(self, state: State, viewer: Seat | None) -> View:
        turn = state.turn
        return View(
            hands=state.hands,
            counts=state.counts,
            dealer=state.dealer,
            dealer_total=dealer_total(state.dealer),
            dealer_stands_on=state.dealer_stands_on,
            turn=turn,
            reasons=_reasons(state) if turn is None else None,
            events=state.events,
        )

    def scene(self, view: View, facts: Facts[Action]) -> Scene:
        return scene(view, facts)

    def legal_actions(self, view: View) -> Sequence[Action]:
        if view.turn is None:
            return ()
        count = view.counts[view.turn]
        if count.stage == "choosing_aces":
            return [Action("aces", high) for high in range(count.aces + 1)]
        return _STAND_ONLY if count.over else _HIT_OR_STAND

    def redeal(self, state: State, viewer: Seat | None, seed: Seed) -> State:
        return replace(state, unseen=tuple(seed.shuffled(state.unseen, "deck")))


def _hit(state: State, seat: Seat) -> State:
    # The deck holds 340 points. Seven seats can take 31 each and the dealer 27, so it lasts.
    card, unseen = state.unseen[1], state.unseen[:1] + state.unseen[2:]
    hand = (*state.hands[seat], card)
    count = count_of(hand)
    state = replace(state, unseen=unseen, hands=with_seat(state.hands, seat, hand))
    return _tell(state, seat, count, Event(seat, "hit", count.total, card))


def _stand(state: State, seat: Seat) -> State:
    count = state.counts[seat]
    stage: Stage = "choosing_aces" if count.aces and not count.over else "done"
    return _tell(state, seat, replace(count, stage=stage), Event(seat, "stand", count.total))


def _promote(state: State, seat: Seat, high: int) -> State:
    count = count_of(state.hands[seat], "done", high)
    return _tell(state, seat, count, Event(seat, "aces", count.total, high=high))


def _tell(state: State, seat: Seat, count: Count, event: Event) -> State:
    counts = with_seat(state.counts, seat, count)
    return replace(state, counts=counts, events=(*state.events, event))


def _play_dealer(state: State) -> State:
    unseen = iter(state.unseen)
    cards = (*state.dealer, next(unseen))
    events = [*state.events, Event(None, "reveal", dealer_total(cards), cards[-1])]
    while dealer_draws(cards, state.dealer_stands_on):
        cards = (*cards, next(unseen))
        events.append(Event(None, "hit", dealer_total(cards), cards[-1]))
    if (total := dealer_total(cards)) <= TARGET:
        events.append(Event(None, "stand", total))
    return replace(state, unseen=tuple(unseen), dealer=cards, events=tuple(events))


def _reasons(state: State) -> tuple[Reason, ...]:
    dealers = dealer_total(state.dealer)
    return tuple([reason_for(count.total, dealers) for count in state.counts])

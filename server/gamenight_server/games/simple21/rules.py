"""Simple 21, David Matuszek's teaching game."""

from collections.abc import Collection, Sequence
from typing import Final

from msgspec import Struct
from msgspec.structs import replace

from gamenight_protocol.games.simple21 import PASS, SPEC, TAKE, TARGET, Action, Event, View
from gamenight_server.games import BaseOptions, Facts, Outcome, Rules, Scene, Seat, Seed, Verdict
from gamenight_server.games.seats import outcomes_for, with_seat
from gamenight_server.games.simple21.scene import COVER, scene

CARDS: Final = (1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 10, 10, 10)
_ALWAYS_LEGAL: Final = (TAKE, PASS)


class State(Struct, frozen=True):
    seed: Seed
    hidden: tuple[int, ...]
    face_up: tuple[tuple[int, ...], ...]
    passed: tuple[bool, ...]
    turn: Seat | None
    events: tuple[Event, ...] = ()

    def hand(self, seat: Seat) -> tuple[int, ...]:
        return (self.hidden[seat], *self.face_up[seat])

    def hands(self) -> tuple[tuple[int, ...], ...]:
        return tuple(map(self.hand, range(len(self.hidden))))


def draw(seed: Seed, seat: Seat, cards_held: int) -> int:
    return seed.choice(CARDS, "card", seat, cards_held)


def outcomes(totals: Sequence[int], resigners: Collection[Seat] = ()) -> list[Outcome]:
    """Closest to 21 without going over wins; those who share the best total draw."""
    return outcomes_for(totals, limit=TARGET, without=resigners)


class Simple21(Rules[BaseOptions, State, Action, View]):
    spec = SPEC
    cover = COVER
    timeout_words = "you pass"
    earlier_versions = (1,)

    def start(self, options: BaseOptions, seats: int, seed: Seed, round: int) -> State:
        return State(
            seed,
            hidden=tuple([draw(seed, seat, 0) for seat in range(seats)]),
            face_up=tuple([(draw(seed, seat, 1),) for seat in range(seats)]),
            passed=(False,) * seats,
            turn=round % seats,
        )

    def to_act(self, state: State) -> tuple[Seat, ...]:
        return () if state.turn is None else (state.turn,)

    def apply(self, state: State, seat: Seat, action: Action) -> State:
        state = _take(state, seat) if action == TAKE else _pass(state, seat)
        return _move_on(state, seat)

    def withdraw(self, state: State, seat: Seat) -> State:
        if state.passed[seat]:
            return state
        return self.apply(state, seat, PASS) if seat == state.turn else _pass(state, seat)

    def result(self, state: State) -> Verdict:
        totals = [sum(hand) for hand in state.hands()]
        return Verdict(outcomes(totals), totals)

    def result_without(self, state: State, resigners: Collection[Seat]) -> Verdict:
        totals = self.result(state).scores
        return Verdict(outcomes(totals, resigners), totals)

    def view(self, state: State, viewer: Seat | None) -> View:
        hand = () if viewer is None else state.hand(viewer)
        total, visible_totals = sum(hand) if hand else None, tuple(map(sum, state.face_up))
        hands = state.hands() if state.turn is None else None
        return View(hand, total, visible_totals, state.passed, hands, state.events)

    def scene(self, view: View, facts: Facts[Action]) -> Scene:
        return scene(view, facts)

    def legal_actions(self, view: View) -> Sequence[Action]:
        return _ALWAYS_LEGAL

    def redeal(self, state: State, viewer: Seat | None, seed: Seed) -> State:
        hidden = tuple(
            card if seat == viewer else draw(seed, seat, 0)
            for seat, card in enumerate(state.hidden)
        )
        return replace(state, seed=seed, hidden=hidden)


def _take(state: State, seat: Seat) -> State:
    cards = (*state.face_up[seat], draw(state.seed, seat, 1 + len(state.face_up[seat])))
    showing = sum(cards)
    state = replace(
        state,
        face_up=with_seat(state.face_up, seat, cards),
        events=(*state.events, Event(seat, "take", showing)),
    )
    # Only the face-up total may end a turn: skipping a bust seat would betray its hidden card.
    return _pass(state, seat, forced=True) if showing >= TARGET else state


def _pass(state: State, seat: Seat, *, forced: bool = False) -> State:
    event = Event(seat, "over" if forced else "pass", sum(state.face_up[seat]))
    return replace(state, passed=with_seat(state.passed, seat, True), events=(*state.events, event))


def _move_on(state: State, mover: Seat) -> State:
    seats = len(state.passed)
    for step in range(1, seats + 1):
        if not state.passed[seat := (mover + step) % seats]:
            return replace(state, turn=seat)
    return replace(state, turn=None)

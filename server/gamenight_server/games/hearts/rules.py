"""Hearts for four, by OpenSpiel's default rules, over as many hands as it takes."""

from collections.abc import Collection
from typing import Final

from msgspec import Struct
from msgspec.structs import replace

from gamenight_server.games import (
    DECK,
    BotTurn,
    Deadline,
    Facts,
    Illegal,
    Rules,
    Scene,
    Seat,
    Seed,
    Verdict,
    with_seat,
)
from gamenight_server.games.hearts import bots, passing
from gamenight_server.games.hearts.scene import COVER, scene
from gamenight_server.games.hearts.spec import (
    OPENING_LEAD,
    PASSED,
    SEATS,
    SPEC,
    TRICKS,
    Action,
    Hand,
    Options,
    Phase,
    Trick,
    View,
    gains_for,
    in_order,
    playable,
    points_in,
)
from gamenight_server.games.hearts.unseen import Unseen

PASSES_TO: Final = (1, 3, 2, 0)
"""Left, right, across, and not at all."""
TRICK_SECONDS: Final = 2.5
TALLY_SECONDS: Final = 7

_NO_POINTS: Final = (0,) * len(SEATS)


class State(Struct, frozen=True):
    seed: Seed
    limit: int
    number: int = 0
    hands: tuple[Hand, ...] = ()
    passed: tuple[Hand, ...] = ()
    scores: tuple[int, ...] = _NO_POINTS
    gone: tuple[Seat, ...] = ()
    phase: Phase = "pass"
    trick: Trick | None = None
    tricks: tuple[Trick, ...] = ()
    taken: tuple[int, ...] = _NO_POINTS
    gains: tuple[int, ...] = ()

    @property
    def pass_to(self) -> int:
        return PASSES_TO[self.number % len(PASSES_TO)]

    def received(self, seat: Seat) -> Hand:
        """Nobody may look before all have passed."""
        return self.passed[seat - self.pass_to] if all(self.passed) else ()


class Hearts(Rules[Options, State, Action, View]):
    spec = SPEC
    cover = COVER
    timeout_words = "your cards are chosen for you"

    def start(self, options: Options, seats: int, seed: Seed, round: int) -> State:
        return deal(State(seed, options.limit))

    def to_act(self, state: State) -> tuple[Seat, ...]:
        if state.phase == "pass":
            return tuple(seat for seat in SEATS if not state.passed[seat])
        return (state.trick.turn,) if state.phase == "play" and state.trick else ()

    def view(self, state: State, viewer: Seat | None) -> View:
        return View(
            phase=state.phase,
            number=state.number,
            limit=state.limit,
            pass_to=state.pass_to,
            seat=viewer,
            hand=() if viewer is None else state.hands[viewer],
            passed=() if viewer is None else state.passed[viewer],
            received=() if viewer is None else state.received(viewer),
            held=tuple(map(len, state.hands)),
            trick=state.trick,
            tricks=state.tricks,
            taken=state.taken,
            scores=state.scores,
            gains=state.gains,
            gone=state.gone,
        )

    def legal_actions(self, view: View) -> list[Action]:
        if view.phase == "pass":
            return [Action(cards) for cards in passing.usual_passes(view.hand)]
        cards, _ = playable(view)
        return [Action((card,)) for card in cards]

    def open_move(self, view: View, action: Action) -> Action:
        """Any three cards may be passed. Of all else, this only says why it is refused."""
        cards = set(action.cards)
        if not cards.issubset(view.hand):
            raise Illegal("You can only play or pass cards that you hold.")
        if view.phase == "pass" and view.seat is not None and not view.passed:
            if not len(cards) == len(action.cards) == PASSED:
                raise Illegal("Pick three different cards to pass.")
            return Action(in_order(cards))
        if not (view.phase == "play" and view.trick and view.trick.turn == view.seat):
            raise Illegal("It is not your turn.")
        if len(action.cards) != 1:
            raise Illegal("Play one card.")
        allowed, rule = playable(view)
        if not cards.issubset(allowed):
            raise Illegal(rule)
        return action

    def apply(self, state: State, seat: Seat, action: Action) -> State:
        hand = tuple(card for card in state.hands[seat] if card not in action.cards)
        state = replace(state, hands=with_seat(state.hands, seat, hand))
        if state.trick is None:
            return _pass(state, seat, action.cards)
        trick = Trick(state.trick.leader, state.trick.cards + action.cards)
        return (
            _take(state, trick) if len(trick.cards) == len(SEATS) else replace(state, trick=trick)
        )

    def move_on_timeout(self, view: View) -> Action:
        return bots.by_rules_of_thumb(view)

    def deadline(self, state: State) -> Deadline | None:
        phase = (state.phase, state.number, len(state.tricks))
        if state.phase == "trick":
            return Deadline(phase, TRICK_SECONDS, "Then play goes on.")
        if state.phase == "tally":
            return Deadline(phase, TALLY_SECONDS, "Then the next hand is dealt.")
        return None

    def time_up(self, state: State) -> State:
        if state.phase == "tally":
            return deal(replace(state, number=state.number + 1))
        if len(state.tricks) == TRICKS:
            return _tally(state)
        return replace(state, phase="play", trick=Trick(state.tricks[-1].winner))

    def withdraw(self, state: State, seat: Seat) -> State:
        if state.phase == "over" or seat in state.gone:
            return state
        gone = (*state.gone, seat)
        return replace(
            state, gone=gone, phase=state.phase if len(SEATS) - len(gone) > 1 else "over"
        )

    def result(self, state: State) -> Verdict:
        return self.result_without(state, ())

    def result_without(self, state: State, resigners: Collection[Seat]) -> Verdict:
        return Verdict.by_score(state.scores, lowest_wins=True, without={*state.gone, *resigners})

    def redeal(self, state: State, viewer: Seat | None, seed: Seed) -> State:
        hands, spare = Unseen(self.view(state, viewer)).deal(seed.derive("redeal"))
        passed = list(state.passed)
        for seat in SEATS:
            if passed[seat] and seat != viewer and state.phase == "pass":
                passed[seat], spare = in_order(spare[:PASSED]), spare[PASSED:]
            elif passed[seat] and viewer not in (seat, (seat + state.pass_to) % len(SEATS)):
                # Once they have arrived, it no longer matters which cards they were.
                passed[seat] = in_order(seed.shuffled(DECK, "passed", seat)[:PASSED])
        return replace(state, seed=seed, hands=tuple(map(in_order, hands)), passed=tuple(passed))

    def scene(self, view: View, facts: Facts[Action]) -> Scene:
        return scene(view, facts)

    def choose_for_bot(self, turn: BotTurn[Options, Action, View]) -> Action:
        return bots.choose(turn)


def deal(state: State) -> State:
    deck = state.seed.shuffled(DECK, "deck", state.number)
    hands = tuple(in_order(deck[seat :: len(SEATS)]) for seat in SEATS)
    nothing = ((),) * len(SEATS)
    state = State(state.seed, state.limit, state.number, hands, nothing, state.scores, state.gone)
    return state if state.pass_to else _begin_play(state)


def _pass(state: State, seat: Seat, cards: Hand) -> State:
    state = replace(state, passed=with_seat(state.passed, seat, cards))
    if not all(state.passed):
        return state
    hands = tuple(in_order(state.hands[each] + state.received(each)) for each in SEATS)
    return _begin_play(replace(state, hands=hands))


def _begin_play(state: State) -> State:
    leader = next(seat for seat in SEATS if OPENING_LEAD in state.hands[seat])
    return replace(state, phase="play", trick=Trick(leader))


def _take(state: State, trick: Trick) -> State:
    winner = trick.winner
    taken = with_seat(state.taken, winner, state.taken[winner] + points_in(trick.cards))
    state = replace(state, phase="trick", trick=None, tricks=(*state.tricks, trick), taken=taken)
    # The last card ends the match at once, so that leaving just after it costs nothing.
    if len(state.tricks) == TRICKS and max((final := _tally(state)).scores) >= state.limit:
        return replace(final, phase="over")
    return state


def _tally(state: State) -> State:
    gains = gains_for(state.taken)
    scores = tuple(score + gain for score, gain in zip(state.scores, gains, strict=True))
    return replace(state, phase="tally", scores=scores, gains=gains)

"""Casino Blackjack: all bet at once, the seats play in order, and then the dealer does."""

from collections.abc import Collection, Sequence
from typing import Final

from msgspec import Struct
from msgspec.structs import replace

from gamenight_server.games import (
    DECK,
    BotTurn,
    Deadline,
    Facts,
    Illegal,
    Outcome,
    Rules,
    Scene,
    Seat,
    Seed,
    Verdict,
    with_seat,
)
from gamenight_server.games.casino_blackjack import bots
from gamenight_server.games.casino_blackjack.hands import (
    ACE,
    POINTS,
    TARGET,
    Hand,
    gain,
    in_play,
    is_natural,
    total,
)
from gamenight_server.games.casino_blackjack.scene import COVER, scene
from gamenight_server.games.casino_blackjack.spec import (
    DOUBLE,
    HIT,
    LEAST_BET,
    SPEC,
    SPLIT,
    STAND,
    Action,
    Event,
    Options,
    Phase,
    View,
    usual_bets,
)

SHOE: Final = DECK * 6
DEALER_STANDS_ON: Final = 17
MOST_HANDS: Final = 4
DEALER_SECONDS: Final = 2
PAID_SECONDS: Final = 5
MOST_EVENTS: Final = 16


class State(Struct, frozen=True):
    seed: Seed
    options: Options
    stacks: tuple[int, ...]
    bets: tuple[int, ...]
    """Each seat's latest."""
    hands: tuple[tuple[Hand, ...], ...]
    to_bet: tuple[Seat, ...]
    phase: Phase = "bet"
    number: int = 0
    shoe: tuple[str, ...] = SHOE
    """The cards that are not yet dealt, in no order: each is drawn at random."""
    dealer: tuple[str, ...] = ()
    out: tuple[Seat, ...] = ()
    """Those who cannot pay the least bet, or have withdrawn."""
    withdrawn: tuple[Seat, ...] = ()
    events: tuple[Event, ...] = ()
    events_so_far: int = 0

    @property
    def playing(self) -> tuple[Seat, ...]:
        return tuple([seat for seat in range(len(self.stacks)) if seat not in self.out])

    @property
    def is_last_hand(self) -> bool:
        return self.number == self.options.hands - 1 or not self.playing


class CasinoBlackjack(Rules[Options, State, Action, View]):
    spec = SPEC
    cover = COVER
    timeout_words = "you bet the least, or stand"

    def start(self, options: Options, seats: int, seed: Seed, round: int) -> State:
        stacks, everyone = (options.chips,) * seats, tuple(range(seats))
        return State(seed, options, stacks, (0,) * seats, ((),) * seats, everyone)

    def to_act(self, state: State) -> tuple[Seat, ...]:
        return _to_play(state) if state.phase == "play" else state.to_bet

    def legal_actions(self, view: View) -> Sequence[Action]:
        if view.seat is None or view.seat not in view.to_act:
            return ()
        if view.phase == "bet":
            return [Action("bet", chips) for chips in usual_bets(view.stacks[view.seat]).values()]
        hands = view.hands[view.seat]
        hand = hands[in_play(hands)]
        if len(hand.cards) > 2 or hand.bet > view.stacks[view.seat]:
            return HIT, STAND
        may_split = hand.is_pair and len(hands) < MOST_HANDS
        return (HIT, STAND, DOUBLE, SPLIT) if may_split else (HIT, STAND, DOUBLE)

    def open_move(self, view: View, action: Action) -> Action:
        if view.seat is None or view.seat not in view.to_act:
            raise Illegal("It is not your turn.")
        if view.phase != "bet":
            raise Illegal("The bets are closed." if action.move == "bet" else "You cannot do that.")
        most = view.stacks[view.seat]
        if action.move != "bet" or action.chips is None or not LEAST_BET <= action.chips <= most:
            raise Illegal(f"Bet from {LEAST_BET} to {most:,} chips.")
        return action

    def move_on_timeout(self, view: View) -> Action:
        return Action("bet", LEAST_BET) if view.phase == "bet" else STAND

    def apply(self, state: State, seat: Seat, action: Action) -> State:
        if action.chips is None:
            return _go_on(_play(state, seat, action))
        to_bet = tuple([each for each in state.to_bet if each != seat])
        return _go_on(replace(state, bets=with_seat(state.bets, seat, action.chips), to_bet=to_bet))

    def deadline(self, state: State) -> Deadline | None:
        phase = state.number, state.phase, len(state.dealer)
        if state.phase == "paid":
            then = "" if state.is_last_hand else "Then comes the next hand."
            return Deadline(phase, PAID_SECONDS, then)
        return Deadline(phase, DEALER_SECONDS) if state.phase == "dealer" else None

    def time_up(self, state: State) -> State:
        if state.phase == "dealer":
            state, card = _draw(state, 1)
            return _show_dealer(state, Event("hit", cards=state.dealer + card))
        if state.is_last_hand:
            return replace(state, phase="over")
        state = replace(state, shoe=SHOE, dealer=(), hands=((),) * len(state.hands))
        return replace(state, phase="bet", number=state.number + 1, to_bet=state.playing)

    def withdraw(self, state: State, seat: Seat) -> State:
        """The seat stands on what it holds, and is paid for that with the others."""
        hands = tuple(replace(hand, done=True) for hand in state.hands[seat])
        has_played = state.phase != "bet" and hands == state.hands[seat]
        if seat in state.out or (state.is_last_hand and has_played):
            return state
        state = replace(
            state,
            hands=with_seat(state.hands, seat, hands),
            to_bet=tuple(each for each in state.to_bet if each != seat),
            out=(*state.out, seat),
            withdrawn=(*state.withdrawn, seat),
        )
        # The last one left has won, and must not be able to lose that by leaving too.
        is_conceded = len(state.withdrawn) >= len(state.stacks) - 1
        return _call_off_hand(state) if is_conceded or not state.playing else _go_on(state)

    def result(self, state: State) -> Verdict:
        return self.result_without(state, ())

    def result_without(self, state: State, resigners: Collection[Seat]) -> Verdict:
        gone = {*state.withdrawn, *resigners}
        if len(state.stacks) > 1:
            return Verdict.by_score(state.stacks, without=gone)
        profit = state.stacks[0] - state.options.chips
        outcome: Outcome = "loss" if gone or profit < 0 else "win" if profit else "draw"
        return Verdict([outcome], state.stacks, places=[1])

    def view(self, state: State, viewer: Seat | None) -> View:
        return View(
            phase=state.phase,
            number=state.number,
            seat=viewer,
            to_act=self.to_act(state),
            bet=0 if viewer is None else state.bets[viewer],
            stacks=state.stacks,
            hands=state.hands,
            dealer=state.dealer[:1] if state.phase == "play" else state.dealer,
            out=state.out,
            events=state.events,
            events_so_far=state.events_so_far,
        )

    def scene(self, view: View, facts: Facts[Action]) -> Scene:
        return scene(view, facts)

    def redeal(self, state: State, viewer: Seat | None, seed: Seed) -> State:
        state = replace(state, seed=seed)
        if state.phase == "bet":
            others = [seed.choice([LEAST_BET, c], "bet", s) for s, c in enumerate(state.stacks)]
            bets = (state.bets[s] if s == viewer else bet for s, bet in enumerate(others))
            return replace(state, bets=tuple(bets))
        if state.phase != "play":
            return state
        # The dealer has peeked, so everyone knows that the hidden card makes no blackjack.
        face_up, shoe = state.dealer[0], [*state.shoe, state.dealer[1]]
        hidden = seed.choice([card for card in shoe if not is_natural((face_up, card))], "hidden")
        shoe.remove(hidden)
        return replace(state, dealer=(face_up, hidden), shoe=tuple(shoe))

    def choose_for_bot(self, turn: BotTurn[Options, Action, View]) -> Action:
        return bots.choose(turn)


def _to_play(state: State) -> tuple[Seat, ...]:
    for seat, hands in enumerate(state.hands):
        if not all(hand.done for hand in hands):
            return (seat,)
    return ()


def _go_on(state: State) -> State:
    if state.phase == "bet" and not state.to_bet:
        state = _deal(state)
    if state.phase == "play" and (not _to_play(state) or is_natural(state.dealer)):
        return _show_dealer(state, Event("reveal", cards=state.dealer))
    return state


def _call_off_hand(state: State) -> State:
    """End the match. Bets that are not yet settled go back."""
    if state.phase != "paid":
        bets = (sum(hand.bet for hand in hands) for hands in state.hands)
        stacks = tuple(map(sum, zip(state.stacks, bets, strict=True)))
        state = replace(state, stacks=stacks, hands=((),) * len(stacks), dealer=())
    return replace(state, phase="over", to_bet=())


def _draw(state: State, count: int) -> tuple[State, tuple[str, ...]]:
    shoe, number = list(state.shoe), state.number
    cards = [shoe.pop(state.seed.below(len(shoe), "card", number, len(shoe))) for _ in range(count)]
    return replace(state, shoe=tuple(shoe)), tuple(cards)


def _deal(state: State) -> State:
    playing, hands, stacks, events = state.playing, list(state.hands), list(state.stacks), []
    state, cards = _draw(state, 2 * len(playing) + 2)
    for place, seat in enumerate(playing):
        own, bet = cards[2 * place : 2 * place + 2], state.bets[seat]
        hands[seat] = (Hand(own, bet, done=is_natural(own)),)
        stacks[seat] -= bet
        events.append(Event("bet", seat, own, bet))
    state = replace(
        state, phase="play", hands=tuple(hands), stacks=tuple(stacks), dealer=cards[-2:]
    )
    return _tell(state, *events, Event("deal", cards=state.dealer[:1]))


def _play(state: State, seat: Seat, action: Action) -> State:
    hands, stack = list(state.hands[seat]), state.stacks[seat]
    hand = hands[place := in_play(hands)]
    if action in (DOUBLE, SPLIT):
        stack -= hand.bet
    if action == STAND:
        hands[place] = replace(hand, done=True)
    elif action == SPLIT:
        state, cards = _draw(state, 2)
        pairs = zip(hand.cards, cards, strict=True)
        are_aces = POINTS[hand.cards[0]] == ACE
        hands[place : place + 1] = [
            Hand(two, hand.bet, split=True, done=are_aces or total(two) == TARGET) for two in pairs
        ]
    else:
        state, card = _draw(state, 1)
        cards, bet = hand.cards + card, 2 * hand.bet if action == DOUBLE else hand.bet
        hands[place] = Hand(cards, bet, hand.split, action == DOUBLE or total(cards) >= TARGET)
    changed = hands[place : place + (2 if action == SPLIT else 1)]
    stacks = with_seat(state.stacks, seat, stack)
    state = replace(state, hands=with_seat(state.hands, seat, tuple(hands)), stacks=stacks)
    return _tell(state, *(Event(action.move, seat, each.cards) for each in changed))


def _show_dealer(state: State, event: Event) -> State:
    """The dealer stops at 17, or once no hand depends on it."""
    state = _tell(replace(state, phase="dealer", dealer=event.cards), event)
    if total(state.dealer) >= DEALER_STANDS_ON:
        return _pay(state)
    hands = [hand for hands in state.hands for hand in hands]
    is_decided = all(hand.is_natural or total(hand.cards) > TARGET for hand in hands)
    return _pay(state) if is_decided else state


def _pay(state: State) -> State:
    stacks, events = list(state.stacks), []
    for seat, hands in enumerate(state.hands):
        if hands:
            gains = sum([gain(hand, state.dealer) for hand in hands])
            stacks[seat] += gains + sum([hand.bet for hand in hands])
            events.append(Event("paid", seat, chips=gains))
    broke = [seat for seat in state.playing if stacks[seat] < LEAST_BET]
    state = replace(state, phase="paid", stacks=tuple(stacks), out=(*state.out, *broke))
    return _tell(state, *events)


def _tell(state: State, *events: Event) -> State:
    latest = (state.events + events)[-MOST_EVENTS:]
    return replace(state, events=latest, events_so_far=state.events_so_far + len(events))

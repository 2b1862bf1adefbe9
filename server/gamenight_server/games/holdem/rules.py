"""A match of hold'em: hand after hand under rising blinds, until the chips or hands run out."""

from collections.abc import Collection, Sequence
from itertools import chain, groupby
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
from gamenight_server.games.holdem import bots
from gamenight_server.games.holdem.hand import Hand, act, clockwise, deal, price, run_out
from gamenight_server.games.holdem.scene import COVER, scene
from gamenight_server.games.holdem.spec import CALL, FOLD, SPEC, Action, Event, Options, Tally, View

BIG_BLINDS: Final = (20, 30, 50, 80, 120)
"""After these they go round again, ten times as high."""
HANDS_PER_LEVEL: Final = 5
RUNOUT_SECONDS: Final = 2.5
SHOWDOWN_SECONDS: Final = 7
UNCONTESTED_SECONDS: Final = 3
EVENTS_KEPT: Final = 10
"""A step that has more, as a large showdown may, keeps all of its own."""


class State(Struct, frozen=True):
    seed: Seed
    options: Options
    hand: Hand
    big: Seat
    """The seat that posted the big blind."""
    preflop: tuple[Tally, ...]
    postflop: tuple[Tally, ...]
    habits: tuple[Tally, ...]
    number: int = 0
    broke: tuple[tuple[Seat, ...], ...] = ()
    """In the order in which they lost their last chip. Those who tie for that stand together."""
    withdrawn: tuple[Seat, ...] = ()
    over: bool = False
    events: tuple[Event, ...] = ()
    events_so_far: int = 0

    @property
    def out(self) -> tuple[Seat, ...]:
        return (*chain(*self.broke), *self.withdrawn)

    @property
    def playing(self) -> list[Seat]:
        out = self.out
        return [seat for seat in range(len(self.habits)) if seat not in out]

    @property
    def is_last_hand(self) -> bool:
        return self.number == self.options.hands - 1 or len(self.playing) == 1


def big_blind(number: int, chips: int) -> int:
    """It stops rising at twice the starting chips, when it would put most players all in."""
    tens, step = divmod(number // HANDS_PER_LEVEL, len(BIG_BLINDS))
    return min(BIG_BLINDS[step] * int(10**tens), 2 * chips)


class Holdem(Rules[Options, State, Action, View]):
    spec = SPEC
    cover = COVER
    timeout_words = "you check or fold"

    def start(self, options: Options, seats: int, seed: Seed, round: int) -> State:
        big = (round + min(2, seats - 1)) % seats
        deck, stacks = seed.shuffled(DECK, "deck", 0), (options.chips,) * seats
        hand = deal(deck, stacks, range(seats), big, BIG_BLINDS[0])
        blank = (Tally(),) * seats
        return _follow(State(seed, options, hand, big, blank, blank, blank), hand)

    def to_act(self, state: State) -> tuple[Seat, ...]:
        return () if state.hand.turn is None else (state.hand.turn,)

    def legal_actions(self, view: View) -> Sequence[Action]:
        if view.price is None:
            return ()
        usual = view.price.raises.items()
        raises = [Action("raise", to) for size, to in usual if size != "Half pot"]
        return [FOLD, CALL, *raises] if view.price.call else [CALL, *raises]

    def open_move(self, view: View, action: Action) -> Action:
        if view.price is None:
            raise Illegal("It is not your turn.")
        if action.move != "raise":
            if action.to is not None:
                raise Illegal("Only a raise has an amount.")
            return action
        if not (amounts := [*view.price.raises.values()]):
            raise Illegal("You cannot raise now, only call or fold.")
        if action.to is None or action.to < amounts[0]:
            raise Illegal(f"The least that you can make it is {amounts[0]:,}.")
        if action.to > amounts[-1]:
            raise Illegal(f"The most that you can make it is {amounts[-1]:,}, which is all in.")
        return action

    def apply(self, state: State, seat: Seat, action: Action) -> State:
        hand = act(state.hand, seat, action)

        def counted(tallies: tuple[Tally, ...]) -> tuple[Tally, ...]:
            return with_seat(tallies, seat, tallies[seat].after(hand.events[0].what))

        if state.hand.board:
            state = replace(state, postflop=counted(state.postflop))
        else:
            state = replace(state, preflop=counted(state.preflop))
        return _follow(replace(state, habits=counted(state.habits)), hand)

    def move_on_timeout(self, view: View) -> Action:
        return FOLD if view.price and view.price.call else CALL

    def deadline(self, state: State) -> Deadline | None:
        hand, step = state.hand, state.events_so_far
        if state.over or hand.phase == "betting":
            return None
        if hand.phase == "runout":
            return Deadline(step, RUNOUT_SECONDS)
        seconds = SHOWDOWN_SECONDS if hand.face_up else UNCONTESTED_SECONDS
        return Deadline(step, seconds, "" if state.is_last_hand else "Then comes the next hand.")

    def time_up(self, state: State) -> State:
        if state.hand.phase == "runout":
            return _follow(state, run_out(state.hand))
        return replace(state, over=True) if state.is_last_hand else _next_hand(state)

    def withdraw(self, state: State, seat: Seat) -> State:
        hand = state.hand
        may_bet = hand.phase == "betting" and seat in hand.live and hand.stacks[seat] > 0
        if seat not in state.playing or (state.is_last_hand and not may_bet):
            return state
        state = replace(state, withdrawn=(*state.withdrawn, seat))
        if seat in hand.live and hand.phase != "paid":
            state = _follow(state, act(hand, seat, FOLD))
        return replace(state, over=len(state.playing) == 1)

    def result(self, state: State) -> Verdict:
        return self.result_without(state, ())

    def result_without(self, state: State, resigners: Collection[Seat]) -> Verdict:
        """Of those without chips, whoever lasted longer is placed higher."""
        chips, merits = state.hand.stacks, list(state.hand.stacks)
        for place, seats in enumerate(reversed(state.broke)):
            for seat in seats:
                merits[seat] = -place
        ranked = Verdict.by_score(merits, without={*state.withdrawn, *resigners})
        return Verdict(ranked.outcomes, chips, ranked.places)

    def view(self, state: State, viewer: Seat | None) -> View:
        hand = state.hand
        return View(
            phase="over" if state.over else hand.phase,
            number=state.number,
            big_blind=hand.big_blind,
            button=hand.button,
            turn=hand.turn,
            price=price(hand, viewer) if viewer is not None and viewer == hand.turn else None,
            hole=() if viewer is None else hand.holes[viewer],
            board=hand.board,
            shown=tuple(hole if _is_shown(hand, s) else () for s, hole in enumerate(hand.holes)),
            stacks=hand.stacks,
            bets=hand.bets,
            staked=hand.staked,
            won=hand.won,
            live=hand.live,
            out=state.out,
            plays=hand.plays,
            preflop=state.preflop,
            postflop=state.postflop,
            habits=state.habits,
            events=state.events,
            events_so_far=state.events_so_far,
        )

    def scene(self, view: View, facts: Facts[Action]) -> Scene:
        return scene(view, facts)

    def redeal(self, state: State, viewer: Seat | None, seed: Seed) -> State:
        hand = state.hand
        known = {s: hole for s, hole in enumerate(hand.holes) if s == viewer or _is_shown(hand, s)}
        seen = set(hand.board).union(*known.values())
        deck = iter(seed.shuffled([card for card in DECK if card not in seen], "redeal"))
        holes = [known.get(s) or tuple(next(deck) for _ in h) for s, h in enumerate(hand.holes)]
        hand = replace(hand, holes=tuple(holes), to_come=tuple(next(deck) for _ in hand.to_come))
        return replace(state, seed=seed, hand=hand)

    def choose_for_bot(self, turn: BotTurn[Options, Action, View]) -> Action:
        return bots.choose(turn)


def _is_shown(hand: Hand, seat: Seat) -> bool:
    return hand.face_up and seat in hand.live


def _follow(state: State, hand: Hand) -> State:
    """Take the hand's latest step into the match."""
    broke = [s for s in state.playing if not hand.stacks[s]] if hand.phase == "paid" else []
    broke.sort(key=hand.staked.__getitem__)
    ties = (tuple(seats) for _, seats in groupby(broke, hand.staked.__getitem__))
    events = (*hand.events, *(Event("out", seat) for seat in broke))
    return replace(
        state,
        hand=hand,
        broke=(*state.broke, *ties),
        events=(state.events + events)[-max(EVENTS_KEPT, len(events)) :],
        events_so_far=state.events_so_far + len(events),
    )


def _next_hand(state: State) -> State:
    """The big blind moves on by one player, so nobody misses it or pays it twice running."""
    number, playing, stacks = state.number + 1, state.playing, state.hand.stacks
    big, blank = clockwise(playing, after=state.big)[0], (Tally(),) * len(stacks)
    deck = state.seed.shuffled(DECK, "deck", number)
    hand = deal(deck, stacks, playing, big, big_blind(number, state.options.chips))
    return _follow(replace(state, number=number, big=big, preflop=blank, postflop=blank), hand)

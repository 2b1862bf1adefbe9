"""One hand of no-limit hold'em, from the blinds to the sharing of the pots."""

from collections.abc import Iterator, Sequence
from typing import Final, Literal

from msgspec import Struct
from msgspec.structs import replace

from gamenight_server.games import Seat, with_seat
from gamenight_server.games.holdem.ranking import as_bits, strength
from gamenight_server.games.holdem.spec import Action, Event, Play, Price

FLOP: Final = 3
RIVER: Final = 5


class Hand(Struct, frozen=True):
    big_blind: int
    button: Seat
    holes: tuple[tuple[str, ...], ...]
    to_come: tuple[str, ...]
    """The cards of the board that are still face down."""
    live: tuple[Seat, ...]
    """Those who have not folded, from the button's left."""
    stacks: tuple[int, ...]
    staked: tuple[int, ...]
    bets: tuple[int, ...]
    won: tuple[int, ...]
    plays: tuple[Play | None, ...]
    full_raise: int
    """The least by which the bet may go up: the largest raise of this round, or the big blind."""
    bet_to_match: int
    board: tuple[str, ...] = ()
    phase: Literal["betting", "runout", "paid"] = "betting"
    turn: Seat | None = None
    face_up: bool = False
    events: tuple[Event, ...] = ()
    """What the latest step did."""


def clockwise(seats: Sequence[Seat], after: Seat) -> list[Seat]:
    return sorted(seats, key=lambda seat: (seat <= after, seat))


def deal(
    deck: Sequence[str], stacks: Sequence[int], playing: Sequence[Seat], big: Seat, big_blind: int
) -> Hand:
    """The seat `big` posts the big blind. Of two players, the button posts the small one."""
    seats, playing = range(len(stacks)), clockwise(playing, after=big)
    small, button = playing[-2], playing[-2 if len(playing) == 2 else -3]
    zeros = (0,) * len(stacks)
    hand = Hand(
        big_blind,
        button,
        holes=tuple(tuple(deck[2 * s : 2 * s + 2]) if s in playing else () for s in seats),
        to_come=tuple(deck[-RIVER:]),
        live=tuple(clockwise(playing, after=button)),
        stacks=tuple(stacks),
        staked=zeros,
        bets=zeros,
        won=zeros,
        plays=(None,) * len(stacks),
        full_raise=big_blind,
        # The others owe a whole big blind, even if its seat cannot pay it.
        bet_to_match=big_blind,
        events=(Event("deal", button, big_blind),),
    )
    hand = _stake(hand, small, min(big_blind // 2, stacks[small]))
    return _pass_turn(_stake(hand, big, min(big_blind, stacks[big])), after=big)


def price(hand: Hand, seat: Seat) -> Price:
    owed, most = _owed(hand, seat), _all_in(hand, seat)
    # An all-in for less than a full raise lets nobody who has acted raise again.
    is_open = hand.plays[seat] is None or owed >= hand.full_raise
    if not is_open or min(most, _most_of_a_rival(hand, seat)) <= hand.bet_to_match:
        return Price(min(owed, hand.stacks[seat]), {})
    least, pot = hand.bet_to_match + hand.full_raise, sum(hand.staked) + owed
    by_pot = {"Half pot": hand.bet_to_match + pot // 2, "Pot": hand.bet_to_match + pot}
    usual = {"Least": least} | {name: to for name, to in by_pot.items() if to > least}
    return Price(owed, {name: to for name, to in usual.items() if to < most} | {"All in": most})


def act(hand: Hand, seat: Seat, action: Action) -> Hand:
    """A fold may also come out of turn, from a seat that withdraws."""
    play: Play
    if action.move == "fold":
        play, chips = "fold", 0
        hand = replace(hand, live=tuple(each for each in hand.live if each != seat))
    elif action.to is None:
        chips = min(_owed(hand, seat), hand.stacks[seat])
        play, hand = "call" if chips else "check", _stake(hand, seat, chips)
    else:
        play, chips = "raise" if hand.bet_to_match else "bet", action.to
        full_raise = max(hand.full_raise, chips - hand.bet_to_match)
        hand = _stake(hand, seat, chips - hand.bets[seat])
        hand = replace(hand, bet_to_match=chips, full_raise=full_raise)
    event = Event(play, seat, chips, all_in=chips > 0 and not hand.stacks[seat])
    hand = replace(hand, plays=with_seat(hand.plays, seat, play), events=(event,))
    if len(hand.live) == 1:
        return _pay(_end_round(hand))
    if hand.turn is None or _must_act(hand, hand.turn):
        return hand
    return _pass_turn(hand, after=hand.turn)


def run_out(hand: Hand) -> Hand:
    """Deal the next of the board to hands that are all in, and pay once it is whole."""
    hand = _turn_over(replace(hand, events=()))
    return hand if hand.to_come else _pay(hand)


def pots(staked: Sequence[int], live: Sequence[Seat]) -> Iterator[tuple[int, list[Seat]]]:
    """The main pot and then each side pot, with the seats that can win it."""
    levels, shared_out = sorted({staked[seat] for seat in live}), 0
    for level in levels:
        # Seats that withdrew may have staked more than any that is left. The last pot has that.
        total = sum(staked) if level == levels[-1] else sum(min(each, level) for each in staked)
        yield total - shared_out, [seat for seat in live if staked[seat] >= level]
        shared_out = total


def _all_in(hand: Hand, seat: Seat) -> int:
    return hand.bets[seat] + hand.stacks[seat]


def _most_of_a_rival(hand: Hand, seat: Seat) -> int:
    return max(_all_in(hand, rival) for rival in hand.live if rival != seat)


def _owed(hand: Hand, seat: Seat) -> int:
    """Once all rivals are all in, there is no more to match than they have really bet."""
    rivals = [rival for rival in hand.live if rival != seat]
    if any(hand.stacks[rival] for rival in rivals):
        return hand.bet_to_match - hand.bets[seat]
    return max(0, max(hand.bets[rival] for rival in rivals) - hand.bets[seat])


def _must_act(hand: Hand, seat: Seat) -> bool:
    if seat not in hand.live or not hand.stacks[seat]:
        return False
    can_be_called = _most_of_a_rival(hand, seat) > hand.bets[seat]
    return can_be_called and (hand.plays[seat] is None or _owed(hand, seat) > 0)


def _stake(hand: Hand, seat: Seat, chips: int) -> Hand:
    return replace(
        hand,
        stacks=with_seat(hand.stacks, seat, hand.stacks[seat] - chips),
        staked=with_seat(hand.staked, seat, hand.staked[seat] + chips),
        bets=with_seat(hand.bets, seat, hand.bets[seat] + chips),
    )


def _pass_turn(hand: Hand, after: Seat) -> Hand:
    for seat in clockwise(hand.live, after):
        if _must_act(hand, seat):
            return replace(hand, turn=seat)
    hand = _end_round(hand)
    if hand.to_come and sum(hand.stacks[seat] > 0 for seat in hand.live) > 1:
        return _pass_turn(_turn_over(hand), after=hand.button)
    shows = (Event("show", seat, cards=hand.holes[seat]) for seat in hand.live)
    hand = replace(hand, phase="runout", face_up=True, events=(*hand.events, *shows))
    return hand if hand.to_come else _pay(hand)


def _end_round(hand: Hand) -> Hand:
    """The part of a bet that nobody has matched goes back."""
    *_, matched, highest = sorted(hand.bets)
    hand = _stake(hand, hand.bets.index(highest), matched - highest)
    return replace(
        hand,
        turn=None,
        bets=(0,) * len(hand.bets),
        plays=(None,) * len(hand.bets),
        bet_to_match=0,
        full_raise=hand.big_blind,
    )


def _turn_over(hand: Hand) -> Hand:
    count = 1 if hand.board else FLOP
    board = hand.board + hand.to_come[:count]
    events = (*hand.events, Event("board", cards=board))
    return replace(hand, board=board, to_come=hand.to_come[count:], events=events)


def _pay(hand: Hand) -> Hand:
    strengths = {seat: strength(as_bits(hand.holes[seat] + hand.board)) for seat in hand.live}
    won = [0] * len(hand.stacks)
    in_main_pot: list[Seat] = []
    for chips, seats in pots(hand.staked, hand.live):
        best = max(strengths[seat] for seat in seats)
        winners = [seat for seat in seats if strengths[seat] == best]
        in_main_pot = in_main_pot or winners
        share, odd_chips = divmod(chips, len(winners))
        for place, seat in enumerate(winners):
            won[seat] += share + (place < odd_chips)
    wins = [Event("win", seat, won[seat]) for seat in in_main_pot]
    wins += [Event("side_pot", s, won[s]) for s in hand.live if won[s] and s not in in_main_pot]
    stacks = tuple(stack + gain for stack, gain in zip(hand.stacks, won, strict=True))
    return replace(hand, phase="paid", stacks=stacks, won=tuple(won), events=(*hand.events, *wins))

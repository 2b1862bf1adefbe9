"""Playing a random hand of hold'em under the shipped rules and under pokerkit's, side by side.

Where pokerkit is known to depart from tournament rules, the case is named and counted.
"""

from collections import Counter
from functools import cached_property
from random import Random

from msgspec.structs import replace
from pokerkit import Automation, NoLimitTexasHoldem, StandardHighHand

from gamenight_server.games import DECK, Seed
from gamenight_server.games.holdem import Holdem
from gamenight_server.games.holdem.hand import deal, pots
from gamenight_server.games.holdem.ranking import as_bits, strength
from gamenight_server.games.holdem.spec import CALL, FOLD, Action, Options

RULES = Holdem()
BIG_BLIND = 20
_BY_HAND = (Automation.HOLE_DEALING, Automation.BOARD_DEALING, Automation.CARD_BURNING)
_RANKED = {}
_AUTOMATIC = tuple(each for each in Automation if each not in _BY_HAND)


class _RememberedHand(StandardHighHand):
    """Left alone, pokerkit spends most of its time on ranking the same cards again."""

    entry = cached_property(StandardHighHand.entry.fget)

    @classmethod
    def from_game(cls, hole_cards, board_cards=()):
        cards = [*hole_cards, *board_cards]
        suits = [card.suit for card in cards]
        may_be_flush = any(suits.count(suit) >= 5 for suit in suits[:3])
        key = frozenset(cards) if may_be_flush else "".join(sorted(card.rank for card in cards))
        if key not in _RANKED:
            _RANKED[key] = super().from_game(cards)
        return _RANKED[key]


def table_with(stacks, deck):
    """The button is the last seat, as in pokerkit."""
    seats = len(stacks)
    big = 0 if seats == 2 else 1
    state = RULES.start(Options(), seats, Seed(b"table"), 0)
    return replace(state, big=big, hand=deal(deck, stacks, range(seats), big, BIG_BLIND))


def referee_hand(number):
    """Raises if the two disagree. Returns what came up in the hand, each at most once."""
    random = Random(number)
    seats = random.choice([2, 2, 3, 3, 4, 5, 6, 9])
    stacks = [random.randint(1, random.choice([60, 200, 200, 1000, 1000])) for _ in range(seats)]
    if seats > 2:  # pokerkit lets the others call a short big blind for less than a whole one.
        stacks[1] = max(stacks[1], BIG_BLIND)
    # A deck of few ranks makes many ties and high hands.
    ranks = random.choice([13, 13, 13, 6])
    deck = [card for place, card in enumerate(DECK) if (place + 1) % 13 < ranks]
    random.shuffle(deck)
    state, met = table_with(stacks, deck), {"hands"} | ({"heads-up"} if seats == 2 else set())
    blinds = BIG_BLIND // 2, BIG_BLIND
    theirs = NoLimitTexasHoldem.create_state(_AUTOMATIC, True, 0, blinds, BIG_BLIND, stacks, seats)
    theirs.hand_types = (_RememberedHand,)
    for seat, hole in enumerate(state.hand.holes):
        theirs.deal_hole(_spelt(hole), seat)
    board = deck[-5:]
    while to_act := RULES.to_act(state):
        _catch_up(theirs, board)
        assert to_act == (theirs.actor_index,), f"whose turn, in hand {number}"
        view = RULES.view(state, *to_act)
        met |= _compare_prices(view, theirs, number)
        barred = theirs.min_completion_betting_or_raising_to_amount is None
        action = _any_move(replace(view.price, raises={}) if barred else view.price, random)
        if action.to is not None:
            action = RULES.open_move(view, action)
            if action.to < state.hand.bet_to_match + state.hand.full_raise:
                met.add("short all-in")
            theirs.complete_bet_or_raise_to(action.to)
        else:
            theirs.fold() if action == FOLD else theirs.check_or_call()
        state = RULES.apply(state, *to_act, action)
    while state.hand.phase != "paid":
        state = RULES.time_up(state)
    _catch_up(theirs, board)
    assert not theirs.status, f"the end of hand {number}"
    return Counter(met | _compare_stacks(state.hand, theirs.stacks, number))


def _spelt(cards):
    return "".join(card[0] + card[1].lower() for card in cards)


def _catch_up(theirs, board):
    """Deal its board. It also asks for a check from a player whom nobody can bet against."""
    while theirs.status:
        if theirs.actor_index is None:
            dealt = len(theirs.board_cards)
            theirs.burn_card("??")
            theirs.deal_board(_spelt(board[dealt : max(3, dealt + 1)]))
        elif theirs.get_effective_stack(theirs.actor_index):
            return
        else:
            assert not theirs.checking_or_calling_amount
            theirs.check_or_call()


def _compare_prices(view, theirs, number):
    assert view.price.call == theirs.checking_or_calling_amount, f"the call, in hand {number}"
    amounts = [*view.price.raises.values()]
    ours = (amounts[0], amounts[-1]) if amounts else (None, None)
    least = theirs.min_completion_betting_or_raising_to_amount
    if ours == (least, theirs.max_completion_betting_or_raising_to_amount):
        has_chips = view.stacks[view.turn] > view.price.call
        can_be_called = sum(view.stacks[seat] > 0 for seat in view.live) > 1
        return {"raise barred"} if has_chips and can_be_called and not amounts else set()
    # After short all-ins, one who has acted may raise only if they now face a full raise. In
    # some orders of play, pokerkit loses count of that, in either direction.
    full = max(BIG_BLIND, theirs.completion_betting_or_raising_amount)
    problem = f"the raises, in hand {number}"
    assert view.plays[view.turn] is not None, problem
    assert bool(amounts) == (view.price.call >= full) == (least is None), problem
    if amounts:
        assert theirs.consecutive_short_all_in_amounts, problem
    return {"pokerkit bars a raise" if amounts else "pokerkit reopens the betting"}


def _any_move(price, random):
    roll, amounts = random.random(), [*price.raises.values()]
    if amounts and roll < 0.3:
        least, most = amounts[0], amounts[-1]
        modest = random.randint(least, min(most, 2 * least))
        return Action("raise", random.choice([least, least, modest, modest, most]))
    return FOLD if price.call and roll > 0.75 else CALL


def _compare_stacks(hand, stacks, number):
    met, odd_chips = {"showdown"} if hand.face_up else set(), 0
    for place, (chips, seats) in enumerate(pots(hand.staked, hand.live)):
        strengths = [strength(as_bits(hand.holes[seat] + hand.board)) for seat in seats]
        winners = strengths.count(max(strengths))
        met |= {"side pot"} if place else set()
        met |= {"split pot"} if winners > 1 else set()
        odd_chips += chips % winners
    # It gives all of a pot's odd chips to one winner, and joins pots that have the same winners.
    moved = sum(max(0, ours - theirs) for ours, theirs in zip(hand.stacks, stacks, strict=True))
    assert sum(hand.stacks) == sum(stacks), f"the chips, in hand {number}"
    assert moved <= max(0, odd_chips - 1), f"the stacks, in hand {number}"
    return met | ({"pokerkit moves an odd chip"} if moved else set())

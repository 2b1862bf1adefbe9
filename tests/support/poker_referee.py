"""Playing a random hand of hold'em under the shipped rules and under pokerkit's, side by side.

pokerkit departs from TDA rule 47 on reopening the betting, and from Robert's Rules on odd chips.
There the written rule is applied to pokerkit's own figures, and the case is counted.
"""

from collections import Counter
from functools import cached_property
from operator import add, sub
from random import Random

from msgspec.structs import replace
from pokerkit import Automation, Card, ChipsPushing, NoLimitTexasHoldem, StandardHighHand

from gamenight_server.games import DECK, Seed
from gamenight_server.games.holdem import Holdem
from gamenight_server.games.holdem.hand import deal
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
    board, acted, folded = deck[-5:], set(), set()
    while to_act := RULES.to_act(state):
        _catch_up(theirs, board)
        assert to_act == (theirs.actor_index,), f"whose turn, in hand {number}"
        view = RULES.view(state, *to_act)
        turn = theirs.actor_index, theirs.street_index
        met |= _compare_prices(view.price, theirs, turn in acted, number)
        acted.add(turn)
        barred = theirs.min_completion_betting_or_raising_to_amount is None
        action = _any_move(replace(view.price, raises={}) if barred else view.price, random)
        if action.to is not None:
            action = RULES.open_move(view, action)
            if action.to < state.hand.bet_to_match + state.hand.full_raise:
                met.add("short all-in")
            theirs.complete_bet_or_raise_to(action.to)
        elif action == FOLD:
            folded.add(theirs.fold().player_index)
        else:
            theirs.check_or_call()
        state = RULES.apply(state, *to_act, action)
    while state.hand.phase != "paid":
        state = RULES.time_up(state)
    _catch_up(theirs, board)
    assert not theirs.status, f"the end of hand {number}"
    return Counter(met | _compare_stacks(state.hand, theirs, folded, number))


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


def _compare_prices(price, theirs, has_acted, number):
    assert price.call == theirs.checking_or_calling_amount, f"the call, in hand {number}"
    seat, bet, largest = (
        theirs.actor_index,
        max(theirs.bets),
        theirs.completion_betting_or_raising_amount,
    )
    full, chips = max(BIG_BLIND, largest), [*map(add, theirs.stacks, theirs.bets)]
    deepest_rival = max(chips[s] for s in theirs.player_indices if s != seat and theirs.statuses[s])
    has_chips = min(chips[seat], deepest_rival) > bet
    is_open = not has_acted or bet - theirs.bets[seat] >= full
    by_the_rule = (min(bet + full, chips[seat]), chips[seat]) if has_chips and is_open else None
    amounts, problem = [*price.raises.values()], f"the raises, in hand {number}"
    assert by_the_rule == ((amounts[0], amounts[-1]) if amounts else None), problem

    least = theirs.min_completion_betting_or_raising_to_amount
    if by_the_rule == (least and (least, theirs.max_completion_betting_or_raising_to_amount)):
        return {"raise barred"} if has_chips and not is_open else set()
    assert has_acted, problem
    if least:
        assert not is_open, problem
        assert largest < BIG_BLIND, problem
        return {"pokerkit reopens the betting"}
    assert theirs.consecutive_short_all_in_amounts, problem
    return {"pokerkit bars a raise"}


def _any_move(price, random):
    roll, amounts = random.random(), [*price.raises.values()]
    if amounts and roll < 0.3:
        least, most = amounts[0], amounts[-1]
        modest = random.randint(least, min(most, 2 * least))
        return Action("raise", random.choice([least, least, modest, modest, most]))
    return FOLD if price.call and roll > 0.75 else CALL


def _compare_stacks(hand, theirs, folded, number):
    live = [seat for seat in theirs.player_indices if seat not in folded]
    met, has_odd_chips = {"showdown"} if len(live) > 1 else set(), False
    stacks = [*theirs.stacks]
    for push in theirs.operations:
        if isinstance(push, ChipsPushing):
            stacks = [*map(sub, stacks, push.amounts)]
    staked, below = [*map(sub, theirs.starting_stacks, stacks)], 0
    levels = sorted({staked[seat] for seat in live}) if len(live) > 1 else [max(staked)]
    for level in levels:
        chips = sum(min(each, level) - min(each, below) for each in staked)
        winners = _best(hand, [seat for seat in live if staked[seat] >= level] or live)
        for chip in range(chips):
            stacks[winners[chip % len(winners)]] += 1
        met |= {"side pot"} if below else set()
        met |= {"split pot"} if len(winners) > 1 else set()
        has_odd_chips, below = has_odd_chips or chips % len(winners) > 0, level
    assert [*hand.stacks] == stacks, f"the stacks, in hand {number}"
    assert has_odd_chips or stacks == theirs.stacks, f"pokerkit's stacks, in hand {number}"
    return met | ({"pokerkit moves an odd chip"} if stacks != theirs.stacks else set())


def _best(hand, seats):
    if len(seats) == 1:
        return seats
    cards = {seat: Card.parse(_spelt(hand.holes[seat] + hand.board)) for seat in seats}
    ranked = {seat: _RememberedHand.from_game(each) for seat, each in cards.items()}
    return [seat for seat in seats if ranked[seat] == max(ranked.values())]

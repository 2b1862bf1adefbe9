"""Which poker hand is better.

The bots rank thousands of hands for one move, so a set of cards is a number with a bit for each
card, thirteen to a suit. Of two equally large sets of ranks, the higher is the greater number.
"""

from collections.abc import Iterable, Sequence
from itertools import combinations
from typing import Final, TypeAlias

from gamenight_server.games import DECK, RANKS

Strength: TypeAlias = tuple[int, int, int]
"""The kind of hand, the ranks that make it, and the ranks that break a tie. Greater is better."""

HIGH_CARD, PAIR, TWO_PAIR, TRIPS, STRAIGHT, FLUSH, FULL_HOUSE, QUADS, STRAIGHT_FLUSH = range(9)
BITS: Final = {card: 1 << place for place, card in enumerate(DECK)}

_SUIT: Final = (1 << len(RANKS)) - 1
_NAMES: Final = (
    *("two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"),
    *("jack", "queen", "king", "ace"),
)


def as_bits(cards: Iterable[str]) -> int:
    return sum(map(BITS.__getitem__, cards))


def strength(cards: int) -> Strength:
    """Of the best five among at most seven cards."""
    suits = c, d, h, s = cards & _SUIT, cards >> 13 & _SUIT, cards >> 26 & _SUIT, cards >> 39
    for suit in suits:
        # Five of one suit leave too few cards for a full house or four of a kind.
        if suit.bit_count() >= 5:
            top = _straight(suit)
            return (STRAIGHT_FLUSH, top, 0) if top else (FLUSH, _highest(suit, 5), 0)
    held, twice = c | d | h | s, c & d | h & s | (c | d) & (h | s)
    if quads := c & d & h & s:
        return QUADS, quads, _highest(held ^ quads, 1)
    trips = _highest((c & d | h & s) & (c & h | d & s), 1)
    if trips and twice != trips:
        return FULL_HOUSE, trips, _highest(twice ^ trips, 1)
    if top := _straight(held):
        return STRAIGHT, top, 0
    if trips:
        return TRIPS, trips, _highest(held ^ trips, 2)
    if twice.bit_count() >= 2:
        pairs = _highest(twice, 2)
        return TWO_PAIR, pairs, _highest(held ^ pairs, 1)
    return (PAIR, twice, _highest(held ^ twice, 3)) if twice else (HIGH_CARD, _highest(held, 5), 0)


def best_five(cards: Sequence[str]) -> tuple[str, ...]:
    return max(combinations(cards, 5), key=lambda five: strength(as_bits(five)))


def hand_in_words(cards: Iterable[str]) -> str:
    """As in "a pair of nines"."""
    kind, ranks, kickers = strength(as_bits(cards))
    top = _NAMES[ranks.bit_length() - 1]
    tops, lows, rest = _plural(ranks), _plural(ranks & -ranks), _plural(kickers)
    return (
        f"{top} high",
        f"a pair of {tops}",
        f"two pair, {tops} and {lows}",
        f"three {tops}",
        f"a straight to the {top}",
        f"a flush, {top} high",
        f"a full house, {tops} over {rest}",
        f"four {tops}",
        "a royal flush" if top == "ace" else f"a straight flush to the {top}",
    )[kind]


def _plural(ranks: int) -> str:
    name = _NAMES[ranks.bit_length() - 1]
    return "sixes" if name == "six" else f"{name}s"


def _highest(ranks: int, count: int) -> int:
    while ranks.bit_count() > count:
        ranks &= ranks - 1
    return ranks


def _straight(ranks: int) -> int:
    """The top rank of the best five in a row, or 0. An ace also counts below the two."""
    row = ranks << 1 | ranks >> 12
    tops = row & row << 1 & row << 2 & row << 3 & row << 4
    return tops and _highest(tops >> 1, 1)

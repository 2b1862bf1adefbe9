"""What a hold'em hand is worth against the hands that rivals may hold."""

from collections.abc import Callable, Sequence
from functools import cache
from itertools import combinations, count
from typing import NamedTuple

from gamenight_server.games import DECK, RANKS, Seed
from gamenight_server.games.holdem.hand import RIVER
from gamenight_server.games.holdem.ranking import BITS, as_bits, strength


class Range(NamedTuple):
    """The hands that a rival is taken to hold."""

    preflop: float = 1
    """This share of all starting hands, from the best down."""
    postflop: float = 1
    """This share of those, from the best on the present board down."""


BLUFFS_PER_VALUE_HAND = 0.2


def _merit(cards: tuple[str, str]) -> float:
    """Orders starting hands about as players' charts do: pairs, then high, suited and close."""
    low, high = sorted(RANKS.index(card[0]) for card in cards)
    if low == high:
        return 27 + 2 * high
    suited, ace = cards[0][1] == cards[1][1], RANKS[high] == "A"
    return 2 * high + 1.2 * low + 4 * suited + 2 * ace + max(0, 4 - (high - low)) * 0.7


@cache
def starting_hands() -> dict[int, float]:
    """From the best down, each with the share of all hands that come before it."""
    hands = sorted(combinations(DECK, 2), key=_merit, reverse=True)
    return {as_bits(hand): place / len(hands) for place, hand in enumerate(hands)}


def equity(
    hole: Sequence[str], board: Sequence[str], rivals: Sequence[Range], deals: int, luck: Seed
) -> float:
    """The share of the pot that the hand wins at a showdown, over this many imagined deals."""
    mine, common = as_bits(hole), as_bits(board)
    seen = mine | common
    deck = [card for card in BITS.values() if not card & seen]
    possible = [hand for hand in starting_hands() if not hand & seen]
    draws = count()

    def pick(items: list[int]) -> int:
        return luck.choice(items, "deal", next(draws))

    ranges = [_hands_in(rival, possible, common, pick) for rival in rivals]
    won = 0.0
    for _ in range(deals):
        holes, dealt = [], seen
        for hands in ranges:
            hand = pick(hands)
            # A narrow range may have no hand left, so a clash is settled from all hands.
            while hand & dealt:
                hand = pick(possible)
            holes.append(hand)
            dealt |= hand
        whole = common
        while whole.bit_count() < RIVER:
            whole |= pick(deck) & ~dealt
        own, others = strength(mine | whole), [strength(hand | whole) for hand in holes]
        if own >= max(others):
            won += 1 / (1 + others.count(own))
    return won / deals


def _hands_in(
    rival: Range, possible: list[int], board: int, pick: Callable[[list[int]], int]
) -> list[int]:
    hands = possible[: max(1, round(rival.preflop * len(possible)))]
    if rival.postflop == 1:
        return hands
    made = sorted(hands, key=lambda hand: strength(hand | board), reverse=True)
    made = made[: max(1, round(rival.postflop * len(hands)))]
    return made + [pick(hands) for _ in range(round(BLUFFS_PER_VALUE_HAND * len(made)))]

"""Blackjack's deck, and how a hand adds up."""

from collections.abc import Sequence
from functools import cache
from typing import Final

from gamenight_protocol.games.blackjack import RANKS, SUITS, TARGET, Card, Count, Stage

DECK: Final = tuple(rank + suit for suit in SUITS for rank in RANKS)
POINTS: Final = {card: min(RANKS.index(card[0]) + 1, 10) for card in DECK}
ACE: Final = 1
PROMOTION: Final = 10
"""What an ace gains by counting 11."""


def best_total(low_total: int, has_ace: bool) -> int:
    """One ace counts 11 if there is room for it. Two would make 22."""
    return low_total + PROMOTION if has_ace and low_total + PROMOTION <= TARGET else low_total


def count_of(cards: Sequence[Card], stage: Stage = "drawing", high: int = 0) -> Count:
    points = list(map(POINTS.__getitem__, cards))
    return _count(sum(points), points.count(ACE), stage, high)


@cache
def _count(low_total: int, aces: int, stage: Stage, high: int) -> Count:
    total, best = low_total + high * PROMOTION, best_total(low_total, aces > 0)
    best_high = 1 if best > low_total else 0
    return Count(total, total > TARGET, aces, best_high, best, stage)

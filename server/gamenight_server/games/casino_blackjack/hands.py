"""How a hand of Casino Blackjack adds up, and what it pays."""

from collections.abc import Sequence
from typing import Final

from msgspec import Struct

from gamenight_server.games import DECK, RANKS

TARGET: Final = 21
ACE: Final = 1
PROMOTION: Final = 10
"""What an ace gains by counting 11."""
POINTS: Final = {c: ACE if c[0] == "A" else min(RANKS.index(c[0]) + 2, 10) for c in DECK}


class Hand(Struct, frozen=True, omit_defaults=True):
    cards: tuple[str, ...]
    bet: int
    split: bool = False
    done: bool = False

    @property
    def is_natural(self) -> bool:
        return not self.split and is_natural(self.cards)

    @property
    def is_pair(self) -> bool:
        return len(self.cards) == 2 and POINTS[self.cards[0]] == POINTS[self.cards[1]]


def total(cards: Sequence[str]) -> int:
    """One ace counts 11 if there is room for it."""
    points = [POINTS[card] for card in cards]
    low = sum(points)
    return low + PROMOTION if low + PROMOTION <= TARGET and ACE in points else low


def is_soft(cards: Sequence[str]) -> bool:
    return total(cards) > sum(POINTS[card] for card in cards)


def is_natural(cards: Sequence[str]) -> bool:
    return len(cards) == 2 and total(cards) == TARGET


def in_play(hands: Sequence[Hand]) -> int:
    """Which of a seat's hands it is playing."""
    return [hand.done for hand in hands].index(False)


def gain(hand: Hand, dealer: Sequence[str]) -> int:
    """What the hand wins or loses against the dealer's last cards. Half a chip is not paid."""
    if is_natural(dealer):
        return 0 if hand.is_natural else -hand.bet
    if hand.is_natural:
        return hand.bet * 3 // 2
    own, dealers = total(hand.cards), total(dealer)
    if own > TARGET or own < dealers <= TARGET:
        return -hand.bet
    return 0 if own == dealers else hand.bet

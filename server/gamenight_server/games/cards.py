"""Playing cards. States and views spell one as its rank and suit: `"AS"`, `"TD"`, `"7H"`."""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Final

from gamenight_protocol.scenes.scene import Card, Suit, piece_in_words
from gamenight_protocol.wording import listed

RANKS: Final = "23456789TJQKA"
"""From the lowest to the highest, so `RANKS.index(card[0])` says how high a card is."""
SUITS: Final[Mapping[str, Suit]] = {"C": "clubs", "D": "diamonds", "H": "hearts", "S": "spades"}
DECK: Final = tuple(rank + suit for suit in SUITS for rank in RANKS)


@lru_cache(2 * len(DECK))
def card_picture(card: str, *, secret: bool = False) -> Card:
    """The card as a piece of a scene. `secret` marks one that only this viewer sees."""
    return Card(card[0].replace("T", "10"), SUITS[card[1]], secret=secret)


@lru_cache(len(DECK))
def card_in_words(card: str) -> str:
    """The card as it is named in a sentence: "the queen of spades"."""
    return piece_in_words(card_picture(card))


def cards_in_words(cards: Iterable[str]) -> str:
    return listed(map(card_in_words, cards))

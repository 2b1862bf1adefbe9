"""What stands for a side, a suit or a tile in a terminal. Colour is never the only difference."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from gamenight_protocol.scenes.scene import Card, Cell


class Look(NamedTuple):
    sign: str
    letter: str
    """Where there is only ASCII."""
    paint: str
    ink: str = "#ffffff"


SIDES = {
    "red": Look("●", "R", "#e5383b"),
    "black": Look("○", "B", "#101014"),
    "white": Look("◉", "W", "#f4f1e6", ink="#101014"),
    "blue": Look("◆", "U", "#2456b8"),
    "green": Look("▲", "G", "#1d7f3b"),
    "yellow": Look("■", "Y", "#ffd23f", ink="#101014"),
}
SUITS = {"spades": "♠", "hearts": "♥", "diamonds": "♦", "clubs": "♣"}
RED_SUITS = ("hearts", "diamonds")

CHESS_LETTERS = str.maketrans("♔♕♖♗♘♙♚♛♜♝♞♟", "KQRBNPkqrbnp")
SOLID_CHESSMEN = str.maketrans("♔♕♖♗♘♙", "♚♛♜♝♞♟")
"""An outline is too thin to show its colour."""

_TILES = (
    *("#eee4da", "#ede0c8", "#f2b179", "#f59563", "#f67c5f", "#f65e3b"),
    *("#edcf72", "#edcc61", "#edc850", "#edc53f", "#edc22e"),
)


def marked_word(cell: Cell, *, unicode: bool = True) -> str:
    """With the sign of its colour, and in brackets once that colour is public."""
    if cell.colour is None:
        return cell.text
    look = SIDES.get(cell.colour)
    sign = "-" if look is None else look.sign if unicode else f"{look.letter}:"
    return f"{sign} {cell.text}" if cell.secret else f"[{sign}{cell.text}]"


def without_tint(cards: Sequence[Card]) -> Sequence[Card]:
    """A secret card is marked to tell it from the rest. In a hand of them, that says nothing."""
    if all(card.secret and card.action is None and not card.value for card in cards):
        return [replace(card, secret=False) for card in cards]
    return cards


def tile_colours(rank: int) -> tuple[str, str]:
    """The ink and the background of a tile."""
    return ("#f9f6f2", "#3c3a32") if rank > len(_TILES) else ("#3c3a32", _TILES[max(rank, 1) - 1])

"""What a terminal can show."""

from typing import TextIO

BOXES_SUITS_AND_CHIPS = "┌░♠●"


def can_draw(stream: TextIO, characters: str = BOXES_SUITS_AND_CHIPS) -> bool:
    """Return whether the stream's encoding has all of these characters."""
    try:
        characters.encode(stream.encoding or "utf-8")
    except (UnicodeError, LookupError):
        return False
    return True

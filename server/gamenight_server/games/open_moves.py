"""Moves that cannot be listed, such as a typed answer. The rules check each as it comes."""

from gamenight_protocol.errors import GamenightError
from gamenight_protocol.text import printable


class Illegal(GamenightError):
    """A game raises this to refuse an open move, or a pack's item. The text is shown as it is."""


def typed_text(text: str, most_characters: int) -> str:
    """What a player has typed, trimmed and made harmless. Raises `Illegal`."""
    line = printable(text)
    if not line:
        raise Illegal("Type something first.")
    if len(line) > most_characters:
        raise Illegal(f"That has {len(line)} characters, and the limit is {most_characters}.")
    return line

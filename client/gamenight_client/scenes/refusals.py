"""The ways in which what was typed can fall short of being a move."""

from typing import Any

from gamenight_protocol.errors import GamenightError


class NotAMove(GamenightError):
    """What was typed means nothing in this game."""


class IllegalMove(GamenightError):
    """What was typed is a move, but not one that can be made now."""


class UnfinishedMove(GamenightError):
    """What was typed begins a move. The text asks for the rest."""


class GuessedMove(UnfinishedMove):
    """What was typed begins only one move. It may be a slip, so the player has to agree."""

    def __init__(self, words: str, action: Any) -> None:
        super().__init__(f"Do you mean {words}?")
        self.words, self.action = words, action

"""Which words will do as a clue, and the clues by spelling that house bots give and follow."""

import unicodedata
from collections.abc import Sequence
from typing import Final

from gamenight_server.games import Illegal, typed_text
from gamenight_server.games.clues.view import MAX_CLUE_CHARACTERS, Action, View

STARTS: Final = "starts-"
MOST_LETTERS_SPELLED: Final = 3


def bare(word: str) -> str:
    """The word without case, accents or punctuation."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", word).casefold()))


def checked_clue(typed: str, words: Sequence[str]) -> str:
    """Raises `Illegal`."""
    clue = typed_text(typed, MAX_CLUE_CHARACTERS)
    if len(clue.split()) > 1 or not bare(clue):
        raise Illegal("A clue is one word, without spaces.")
    parts = {bare(part) for part in (clue, *clue.split("-"))}
    for word in words:
        if parts & {bare(word), bare(word) + "s"}:
            raise Illegal(f"{word.upper()} is on the board, so it is no clue.")
    return clue


def spelled_by(clue: str, view: View) -> list[int]:
    """The words still in play that a clue such as "starts-ba" means."""
    if not clue.casefold().startswith(STARTS):
        return []
    letters = bare(clue[len(STARTS) :])
    words = enumerate(map(bare, view.words))
    return [place for place, word in words if word.startswith(letters) and not view.found[place]]


def spelling_clues(view: View) -> list[Action]:
    """Those that mean only the captain's own words. The one that means the most comes first."""
    own = [p for p, owner in enumerate(view.owners) if owner == view.team and not view.found[p]]
    clues: dict[tuple[int, ...], Action] = {}
    for letters in range(1, MOST_LETTERS_SPELLED + 1):
        for place in own:
            try:
                clue = checked_clue(STARTS + bare(view.words[place])[:letters], view.words)
            except Illegal:
                continue
            if (meant := spelled_by(clue, view)) and set(meant) <= set(own):
                clues.setdefault(tuple(meant), Action("clue", clue=clue, number=len(meant)))
    return sorted(clues.values(), key=lambda action: -action.number)

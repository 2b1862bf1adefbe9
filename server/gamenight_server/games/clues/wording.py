"""Which words will do as a clue, and the clues by spelling that house bots give and follow."""

import unicodedata
from collections.abc import Sequence
from typing import Final

from gamenight_server.games import Illegal, typed_text
from gamenight_server.games.clues.spec import MAX_CLUE_CHARACTERS, Action, View

STARTS: Final = "starts-"
MOST_LETTERS_SPELLED: Final = 4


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
    """The best comes first: it fits the fewest words of others, and then the most of one's own."""
    own = {p for p, owner in enumerate(view.owners) if owner == view.team and not view.found[p]}
    clues: dict[frozenset[int], Action] = {}
    for letters in range(1, MOST_LETTERS_SPELLED + 1):
        for place in sorted(own):
            try:
                clue = checked_clue(STARTS + bare(view.words[place])[:letters], view.words)
            except Illegal:
                continue
            meant = frozenset(spelled_by(clue, view))
            if number := len(meant & own):
                clues.setdefault(meant, Action("clue", clue=clue, number=number))
    ranked = sorted(clues, key=lambda meant: (len(meant - own), -len(meant & own)))
    return [clues[meant] for meant in ranked]

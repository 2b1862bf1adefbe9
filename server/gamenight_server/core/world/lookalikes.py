"""Finding names that differ only by letters that look alike, after Unicode's report 39."""

import re
import unicodedata
from functools import cache
from typing import Final

from gamenight_protocol.text import visible_form

_DIGITS_AS_LETTERS: Final = str.maketrans("01|", "oll")
_INNER_CAPITAL_I: Final = re.compile(r"(?<=\w)I")
_DIRECTION_MARK: Final = "\u200e"
_HOST: Final = frozenset({"host", "thehost"})


def skeleton(name: str) -> str:
    """Return a text that is the same for names that look alike.

    Unicode would also take `rn` for `m`, and any `I` for `l`. That is too strict for names, since
    Marnie and Mamie, or Ian and Lan, may well meet.
    """
    text = visible_form(name)
    if not text.isascii():
        text = text.translate(_prototypes())
    if not text.isupper():
        text = _INNER_CAPITAL_I.sub("l", text)
    return text.translate(_DIGITS_AS_LETTERS).casefold()


def passes_for_host(name: str) -> bool:
    """Spaces, punctuation and symbols make no difference, but accents do."""
    letters = (each for each in skeleton(name) if unicodedata.category(each)[0] in "LMN")
    return "".join(letters) in _HOST


@cache
def _prototypes() -> dict[int, str]:
    """Map each character outside ASCII to the one that stands for all that look like it."""
    # Loading the table takes a twentieth of a second, and many servers never need it.
    from confusable_homoglyphs.confusables import confusables_data

    prototypes = {}
    for listed, alike in confusables_data.items():
        character = listed.strip(_DIRECTION_MARK)
        # The table lists a prototype with all its look-alikes, and each of those with it alone.
        if len(character) != 1 or character.isascii() or len(alike) > 1:
            continue
        prototype = alike[0]["c"]
        if len(confusables_data[prototype]) == 1:
            prototype = min(prototype, listed)
        if prototype == "l" and character.isupper():
            prototype = "I"
        prototypes[ord(character)] = prototype.strip(_DIRECTION_MARK).replace("rn", "m")
    return prototypes

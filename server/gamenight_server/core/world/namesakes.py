"""Telling apart players who have the same name, which is only ever held by one at a time."""

import re
from collections import Counter
from collections.abc import Iterable

from gamenight_protocol.limits import MAX_NAME_CHARACTERS
from gamenight_protocol.text import name_key

_NUMBER = re.compile(r"#([0-9]{1,18})$")


def distinct_names(players: Iterable[tuple[int, str]]) -> dict[int, str]:
    """What to call each (id, name) in one list: the name, or `Ann #7` if it has two Anns.

    A player may be given more than once. The number is the same in every list.
    """
    names = dict(players)
    keys = {id: name_key(name) for id, name in names.items()}
    bearers = Counter(keys.values())
    if len(bearers) == len(names):
        return names
    # Whoever calls themselves `Ann #7` gets a number too.
    return {
        id: with_number(id, name) if bearers[keys[id]] > 1 or number_in(name) else name
        for id, name in names.items()
    }


def with_number(id: int, name: str) -> str:
    """No longer than a name may be. A program's name may have its number already."""
    suffix = f" #{id}"
    name = name.removesuffix(suffix)
    return name[: MAX_NAME_CHARACTERS - len(suffix)].rstrip() + suffix


def number_in(label: str) -> int | None:
    found = _NUMBER.search(name_key(label))
    return int(found[1]) if found else None

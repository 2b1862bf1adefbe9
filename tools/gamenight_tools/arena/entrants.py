"""Who takes part, and under what name."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile
from typing import Final

from gamenight_protocol.terms import LEVELS, Level
from gamenight_protocol.text import name_key, printable, shortened
from gamenight_tools.arena.isolation.messages import Failure
from gamenight_tools.arena.isolation.scratch import Program
from gamenight_tools.arena.submissions.submission import Submission

MAX_NAME_CHARACTERS: Final = 80


@dataclass(frozen=True, eq=False)
class Entrant:
    name: str
    source: Program | Level | None
    """This is a student's program, or a house bot's level. None comes with a `load_failure`."""
    id: str = ""
    """Moodle or Canvas knows the student by this."""
    file: str = ""
    """Reports show this path, which starts at the folder that holds all the files."""
    notes: Sequence[str] = ()
    load_failure: Failure | None = None

    @property
    def is_house(self) -> bool:
        return isinstance(self.source, str)


HOUSE: Final = tuple(Entrant(f"house {level}", level) for level in LEVELS)


def entrants_of(submissions: Sequence[Submission], *, house: bool) -> list[Entrant]:
    """Sort the entrants by name, so that the order of the arguments changes nothing."""
    entrants = list(HOUSE if house else ())
    taken = {name_key(entrant.name) for entrant in entrants}
    uses = Counter(name_key(each.name) for each in submissions)
    shared = _shared_depth(submissions)
    for each in sorted(submissions, key=lambda each: each.parts):
        plain = shortened(printable(each.name), MAX_NAME_CHARACTERS) or "unnamed"
        if each.id and uses[name_key(each.name)] > 1:
            plain = f"{plain} ({printable(each.id)})"
        name, number = plain, 1
        while name_key(name) in taken:
            number += 1
            name = f"{plain} {number}"
        taken.add(name_key(name))
        file = printable("/".join(each.parts[shared:]))
        failure = None if each.program else Failure("load", each.problem)
        entrants.append(Entrant(name, each.program, printable(each.id), file, each.notes, failure))
    return sorted(entrants, key=lambda entrant: name_key(entrant.name))


def _shared_depth(submissions: Sequence[Submission]) -> int:
    """Count the folders that all the paths share. `commonpath` would fail on two drives."""
    levels = zip(*(each.parts[:-1] for each in submissions), strict=False)
    return len(list(takewhile(lambda folders: len(set(folders)) == 1, levels)))

"""Who takes part, and under what name."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path
from typing import Final

from gamenight_protocol.terms import LEVELS, Level
from gamenight_protocol.text import name_key, printable
from gamenight_tools.arena.isolation.messages import Failure


@dataclass(frozen=True, eq=False)
class Entrant:
    name: str
    source: Path | Level
    """This is a strategy's file, or a house bot's level."""
    file: str = ""
    """Reports show this path, which starts at the folder that holds all the files."""
    load_failure: Failure | None = None

    @property
    def is_house(self) -> bool:
        return not isinstance(self.source, Path)


HOUSE: Final = tuple(Entrant(f"house {level}", level) for level in LEVELS)


def entrants_of(files: Sequence[Path], *, house: bool) -> list[Entrant]:
    """Sort the entrants by name, so that the order of the arguments changes nothing."""
    entrants = list(HOUSE if house else ())
    taken = {name_key(entrant.name) for entrant in entrants}
    shared = _shared_depth(files)
    for file, wanted in sorted(_names(files).items()):
        name = plain = printable(wanted) or "unnamed"
        number = 1
        while name_key(name) in taken:
            number += 1
            name = f"{plain} {number}"
        taken.add(name_key(name))
        entrants.append(Entrant(name, file, printable("/".join(file.parts[shared:]))))
    return sorted(entrants, key=lambda entrant: name_key(entrant.name))


def _shared_depth(files: Sequence[Path]) -> int:
    """Count the folders that all the paths share. `commonpath` would fail on two drives."""
    levels = zip(*(file.parent.parts for file in files), strict=False)
    return len(list(takewhile(lambda folders: len(set(folders)) == 1, levels)))


def _names(files: Sequence[Path]) -> dict[Path, str]:
    """Name each file by its stem, by its folder if stems collide, or by both if folders do too."""
    by_stem = defaultdict(list)
    for file in files:
        by_stem[name_key(file.stem)].append(file)
    names: dict[Path, str] = {}
    for namesakes in by_stem.values():
        if len(namesakes) > 1:
            names |= _folder_names(namesakes)
        else:
            names[namesakes[0]] = namesakes[0].stem
    uses = Counter(map(name_key, names.values()))
    return {
        file: name if uses[name_key(name)] == 1 or name == file.stem else f"{name}/{file.stem}"
        for file, name in names.items()
    }


def _folder_names(files: Sequence[Path]) -> dict[Path, str]:
    """Name each file by the nearest folder that tells it apart, skipping a shared `src`."""
    names = {}
    for file in files:
        upwards = list(reversed(file.parent.parts))
        others = [other.parent.parts[::-1] for other in files if other != file]
        differing = (
            folder
            for height, folder in enumerate(upwards)
            if all(other[height : height + 1] != (folder,) for other in others)
        )
        names[file] = next(differing, "/".join(file.with_suffix("").parts[-3:]))
    return names

"""Telling a student's strategy from their helpers, tests and drafts.

No file is run to find out. Imports are read with a pattern and not with `ast`, because a file
with a syntax error still has helpers.
"""

import re
import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Final, Self

from gamenight_protocol.files.reading import PYTHON_FILE

_CODE: Final = re.compile(r"(\.py|\.py\.txt|\.ipynb)$", re.I)
_COPY_NUMBER: Final = re.compile(r"(?:-\d+| ?\(\d+\))+(?=(\.\w+)?$)")
"""Canvas numbers a file that is handed in again, and a browser one that is downloaded again."""
_SCAFFOLDING: Final = re.compile(r"test_.*|.*_test|tests?|conftest|setup|__init__")
_DRAFT: Final = re.compile(
    r"(?<![a-z])(old|drafts?|backup|bak|copy|previous|examples?|starter|template)(?![a-z])", re.I
)
_PROJECT_FOLDER: Final = re.compile(
    r"(?<![a-z])(src|code|lib|tests?|final|hw|homework|project|week|v(?=\d))(?![a-z])", re.I
)
_DEFINES: Final = re.compile(r"^(?:async +)?def +choose\b|^choose *[:=]", re.MULTILINE)
_REEXPORTS: Final = re.compile(r"^from .* choose\b", re.MULTILINE)
_IMPORTS: Final = re.compile(r"^[ \t]*(?:from +([\w.]+) +import\b|import +([^#\n]+))", re.MULTILINE)
_STRINGS: Final = re.compile(r"""["'](?:\.?/)?([^"'\n/]{1,200})(?=["'/])""")


@dataclass(frozen=True)
class Source:
    path: str
    chooses: bool
    imports: frozenset[str]
    strings: frozenset[str]
    """Any of these may be the name of a data file, or of a folder."""

    @classmethod
    def parse(cls, path: str, content: bytes) -> Self:
        # Dropping the null bytes makes UTF-16 readable enough. Loading it will report the error.
        text = content[: PYTHON_FILE.max_bytes].replace(b"\0", b"").decode("utf-8-sig", "ignore")
        text = text.replace("\r", "\n")
        reexports = _REEXPORTS.search(text) and "choose(" not in text
        imports = {
            name.strip().partition(" ")[0].lstrip(".").partition(".")[0]
            for lists in _IMPORTS.findall(text)
            for name in "".join(lists).split(",")
        }
        # Python's own modules come first on the path, so random.py is nobody's helper.
        imports -= {module_name(path), *sys.stdlib_module_names}
        chooses = bool(_DEFINES.search(text) or reexports)
        return cls(path, chooses, frozenset(imports), frozenset(_STRINGS.findall(text)))

    @property
    def is_likely(self) -> bool:
        return self.chooses or _has_usual_name(self)

    @property
    def is_scaffolding(self) -> bool:
        return not self.chooses and bool(_SCAFFOLDING.fullmatch(module_name(self.path)))


def is_code(name: str) -> bool:
    return bool(_CODE.search(name))


def names_a_part_of_the_work(folder: str) -> bool:
    return bool(_DRAFT.search(folder) or _PROJECT_FOLDER.search(folder))


def stem(name: str) -> str:
    return _CODE.sub("", name) if is_code(name) else PurePosixPath(name).stem


def without_copy_number(path: str) -> str:
    return _COPY_NUMBER.sub("", path)


def module_name(path: str) -> str:
    return without_copy_number(stem(PurePosixPath(path).name))


def imported_by(sources: Iterable[Source]) -> set[str]:
    return {name for source in sources if not source.is_scaffolding for name in source.imports}


def candidates(sources: Sequence[Source]) -> list[Source]:
    """Return those of one student's files that could be the strategy, the likeliest first."""
    helpers = imported_by(source for source in sources if source.chooses)
    imported = imported_by(sources)

    def is_helper(source: Source) -> bool:
        names = {module_name(source.path), *PurePosixPath(source.path).parent.parts}
        return not (source.chooses and _has_usual_name(source)) and bool(names & helpers)

    likely = [s for s in sources if s.is_likely and not is_helper(s)]
    # A file without `choose` may have one function of another name, or be a broken entry.
    possible = [s for s in sources if not (s.is_scaffolding or module_name(s.path) in imported)]
    return sorted(likely or possible or sources, key=_preference)


def _has_usual_name(source: Source) -> bool:
    return module_name(source.path).lower() == "strategy"


def _preference(source: Source) -> tuple[object, ...]:
    """No date is used, since copying and unpacking change dates."""
    path = source.path
    return (
        bool(_DRAFT.search(path)),
        not source.chooses,
        not _has_usual_name(source),
        "final" not in path.lower(),
        not path.lower().endswith(".py"),
        path.count("/"),
        [*(-int(number) for number in re.findall(r"\d{1,9}", path)), 0],
        path,
    )

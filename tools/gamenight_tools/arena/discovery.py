"""Telling strategies from everything else in the folders that students hand in.

No file is run to find out. Imports are read with a pattern and not with `ast`, because a file
with a syntax error still has helpers.
"""

import os
import re
import sys
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Final

from gamenight_protocol.errors import GamenightError
from gamenight_protocol.files.paths import expanded
from gamenight_protocol.files.reading import PYTHON_FILE
from gamenight_protocol.text import printable

MAX_PATHS: Final = 3000
"""Folders and Python files together."""

_CLUTTER: Final = frozenset({"__MACOSX", "__pycache__", "node_modules", "site-packages"})
_WRONG_KINDS: Final = (".ipynb", ".zip", ".py.txt")
_SCAFFOLDING: Final = re.compile(r"test_.*|.*_test|tests?|conftest|setup|__init__")
_DEFINES: Final = re.compile(r"^(?:async +)?def +choose\b|^choose *[:=]", re.MULTILINE)
_REEXPORTS: Final = re.compile(r"^from .* choose\b", re.MULTILINE)
_IMPORTS: Final = re.compile(r"^[ \t]*(?:from +([\w.]+) +import\b|import +([^#\n]+))", re.MULTILINE)


@dataclass
class Found:
    strategies: list[Path] = field(default_factory=list)
    left_out: list[Path] = field(default_factory=list)
    """Someone may have meant to enter these files and folders. Helpers are not listed."""


@dataclass(frozen=True)
class _Source:
    path: Path
    chooses: bool
    imports: frozenset[str]

    @classmethod
    def read(cls, path: Path) -> "_Source":
        try:
            with path.open(encoding="utf-8-sig", errors="ignore") as file:
                text = file.read(PYTHON_FILE.max_bytes)
        except OSError:
            text = ""  # Loading the file will report the error.
        reexports = _REEXPORTS.search(text) and "choose(" not in text
        imports = {
            name.strip().partition(" ")[0].lstrip(".").partition(".")[0]
            for lists in _IMPORTS.findall(text)
            for name in "".join(lists).split(",")
        }
        return cls(path, bool(_DEFINES.search(text) or reexports), frozenset(imports - {path.stem}))


def find_strategies(typed: Sequence[Path]) -> Found:
    """Raises `GamenightError` for a path that is not there."""
    paths = [Path(os.path.abspath(expanded(path))) for path in typed]  # noqa: PTH100
    for path, as_typed in zip(paths, typed, strict=True):
        if not os.path.exists(path):  # noqa: PTH110 (pathlib raises for a name that is too long)
            raise GamenightError(f"There is no file or folder {printable(str(as_typed))}.")
    search = _Search()
    folders = [path for path in paths if path.is_dir() and path.name not in _CLUTTER]
    for folder in folders:
        search.enter(folder, is_root=len(folders) == 1)
    search.take_named([path for path in paths if not path.is_dir()])
    entered = {os.path.realpath(path): path for path in sorted(search.found.strategies)}
    left_out = {path for path in search.found.left_out if os.path.realpath(path) not in entered}
    return Found(list(entered.values()), sorted(left_out))


class _Search:
    def __init__(self) -> None:
        self.found = Found()
        self._folders: set[str] = set()
        self._files = 0

    def take_named(self, files: Sequence[Path]) -> None:
        """Sort out the files that were named, since a shell's `*` matches helpers and notes too."""
        by_folder = defaultdict(list)
        for source in self._read([file for file in files if file.is_file()]):
            by_folder[source.path.parent].append(source)
        for sources in by_folder.values():
            for source in sources:
                if not (source.chooses or _is_python(source.path)):
                    self.found.left_out.append(source.path)
                elif source.chooses or not _importers(source.path.stem, sources):
                    self.found.strategies.append(source.path)

    def enter(self, folder: Path, *, is_root: bool = False, claimed: bool = False) -> None:
        """A folder is `claimed` if it lies within that of a student who has a strategy already."""
        if (real := os.path.realpath(folder)) in self._folders:
            return
        self._folders.add(real)
        files, folders = _contents(folder)
        sources = self._read([file for file in files if _is_python(file)])
        if is_root:
            self.found.left_out += [f for f in files if f.name.lower().endswith(_WRONG_KINDS)]
        entered, before = self._pick(sources, is_root, claimed), len(self.found.strategies)
        self.found.strategies += entered
        listed = len(self.found.left_out)
        claimed = claimed or (len(entered) == 1 and not is_root)
        for inner in folders:
            if not _importers(inner.name, sources):
                self.enter(inner, claimed=claimed)
        if len(self.found.strategies) == before and not (claimed or is_root):
            self.found.left_out[listed:] = [folder]  # The folder stands for its contents.

    def _pick(self, sources: Sequence[_Source], is_root: bool, claimed: bool) -> list[Path]:
        choosers, others = [], []
        for source in sources:
            importers = _importers(source.path.stem, sources)
            if source.chooses and (is_root or not any(each.chooses for each in importers)):
                choosers.append(source.path)
            elif not (importers or _is_scaffolding(source.path)):
                others.append(source.path)
        if claimed or (len(choosers) == 1 and not is_root):
            self.found.left_out += others
            return choosers
        # A file without `choose` may have one function of another name, or be a broken entry.
        return choosers + others

    def _read(self, files: Sequence[Path]) -> list[_Source]:
        self._files += len(files)
        if self._files + len(self._folders) > MAX_PATHS:
            raise GamenightError(
                f"That holds more than {MAX_PATHS:,} folders and Python files. "
                "Give the folder with only the strategies."
            )
        return [_Source.read(file) for file in files]


def _contents(folder: Path) -> tuple[list[Path], list[Path]]:
    """List the files and sub-folders, without what archivers, editors and installers leave."""
    try:
        paths = sorted(path for path in folder.iterdir() if not _is_clutter(path))
        files = [path for path in paths if path.is_file()]
        return files, [path for path in paths if path.is_dir() and not _is_environment(path)]
    except OSError as error:
        problem = f"Cannot read {printable(str(error.filename))}: {error.strerror}."
        raise GamenightError(problem) from None


def _is_clutter(path: Path) -> bool:
    return path.name.startswith(".") or path.name in _CLUTTER


def _is_environment(folder: Path) -> bool:
    return (folder / "pyvenv.cfg").exists() or (folder / "conda-meta").exists()


def _is_python(file: Path) -> bool:
    return file.suffix.lower() == ".py"


def _importers(module: str, sources: Iterable[_Source]) -> list[_Source]:
    # Python's own modules come first on the path, so a strategy in random.py is nobody's helper.
    if module in sys.stdlib_module_names:
        return []
    return [
        source
        for source in sources
        if module in source.imports and (source.chooses or not _is_scaffolding(source.path))
    ]


def _is_scaffolding(file: Path) -> bool:
    return _SCAFFOLDING.fullmatch(file.stem) is not None

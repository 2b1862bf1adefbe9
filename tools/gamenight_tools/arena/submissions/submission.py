"""Reading all that one student handed in, within limits, and taking a strategy from it."""

import re
import sys
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Final

from gamenight_protocol.files.reading import TooLarge
from gamenight_protocol.text import excerpt
from gamenight_protocol.wording import listed
from gamenight_tools.arena.isolation.scratch import Program
from gamenight_tools.arena.submissions import notebooks, sources
from gamenight_tools.arena.submissions.sources import Source
from gamenight_tools.arena.submissions.tree import SUBMISSION, Node

MAX_PATHS: Final = 1000
MAX_DEPTH: Final = 16
MAX_LISTED: Final = 5

_NOT_ON_WINDOWS: Final = re.compile(r'[<>:"|?*\\\x00-\x1f]|^\.|^ *$')
_REPORT: Final = re.compile(
    rb'"matches_a_pair": |\A\xef\xbb\xbfrank,name,score,|gamenight arena</title>| a pair, --seed \d'
)


@dataclass(frozen=True)
class Submission:
    name: str
    id: str
    parts: tuple[str, ...]
    """This is the path of the strategy or, if there is none, of what was handed in."""
    program: Program | None
    problem: str = ""
    """This says why there is no program."""
    notes: Sequence[str] = ()
    """These say which file was taken, and what was passed over."""


def is_report(content: bytes) -> bool:
    """Whether the arena wrote this. It may hold a seed, so no strategy is given it."""
    return bool(_REPORT.search(content[:4096]))


def code_of(node: Node) -> bytes:
    """Raises `OSError`."""
    content = node.content(SUBMISSION)
    return notebooks.as_script(content) if node.name.lower().endswith(".ipynb") else content


def read(name: str, id: str, nodes: Mapping[Node, str], main: Node | None = None) -> Submission:
    """Each node has the name that it gets in the copy. A folder with none is the copy itself."""
    files, parts = _Files(), (main or next(iter(nodes))).parts
    try:
        for node, path in nodes.items():
            files.add(node, _safe(path) if path else "")
    except TooLarge as error:
        return Submission(name, id, parts, None, f"It cannot be read: {error.strerror}.")
    code = [
        Source.parse(path, content)
        for path, content in files.contents.items()
        if (files.nodes[path] is main if main else sources.is_code(path))
    ]
    if not code:
        return Submission(name, id, parts, None, " ".join(files.skipped) or _no_code(files))
    taken, *others = (source.path for source in sources.candidates(code))
    notes = [_took(taken, others)] if others else []
    for path in files.contents:
        module = sources.module_name(path)
        if path != taken and path.endswith(".py") and module in sys.stdlib_module_names:
            notes.append(f"{excerpt(path)} cannot be imported: Python has a `{module}` of its own.")
    notes += files.restore_names(taken, imported=sources.imported_by(code))
    program = Program(files.contents, taken)
    return Submission(name, id, files.nodes[taken].parts, program, notes=notes + files.skipped)


class _Files:
    def __init__(self) -> None:
        self.contents: dict[str, bytes] = {}
        self.nodes: dict[str, Node] = {}
        self.skipped: list[str] = []
        self._bytes = self._paths = 0

    def add(self, node: Node, path: str) -> None:
        """Raises `TooLarge`. Any other error costs only the file or folder that caused it."""
        self._paths += 1
        if self._paths > MAX_PATHS:
            raise TooLarge(f"it has over {MAX_PATHS:,} files and folders")
        if path.count("/") > MAX_DEPTH:
            raise TooLarge(f"it has folders nested over {MAX_DEPTH} deep")
        try:
            self._add(node, path)
        except TooLarge:
            raise
        except OSError as error:
            self._skip(path or node.name, str(error.strerror))

    def _add(self, node: Node, path: str) -> None:
        self.nodes[path] = node
        if not node.is_folder:
            self._bytes += len(node.content(SUBMISSION))
            SUBMISSION.check(self._bytes)
        if node.is_container:
            for child in node.children:
                inside = f"{path}/{_safe(child.name)}".lstrip("/")
                if child.is_link:
                    self._skip(inside, "it is a link")  # It could lead to anyone's files.
                else:
                    self.add(child, inside)
        elif sources.is_code(path) or not is_report(node.content(SUBMISSION)):
            self.contents[path] = code_of(node)

    def restore_names(self, main: str, imported: Collection[str]) -> list[str]:
        """The code still asks for odds.py after Canvas has made it odds-1.py. Returns notes.

        A helper's latest copy replaces the first, as the strategy's does. Data is never replaced,
        since table.csv and table-1.csv may both be meant.
        """
        copies, notes = defaultdict[str, list[str]](list), []
        for path in sorted(self.contents.keys() - {main}, key=lambda p: (len(p), p), reverse=True):
            copies[sources.without_copy_number(path)].append(path)
        for plain, (latest, *earlier) in copies.items():
            is_helper = plain.endswith(".py") and sources.module_name(plain) in imported
            if _is_safe(plain) and (plain not in self.nodes or (is_helper and plain in earlier)):
                self.contents[plain] = self.contents[latest]
                if is_helper and earlier:
                    notes.append(_took(latest, earlier))
        return notes

    def _skip(self, path: str, why: str) -> None:
        if len(self.skipped) < MAX_LISTED:
            self.skipped.append(f"{excerpt(path)} cannot be read: {why}.")


def _safe(name: str) -> str:
    return _NOT_ON_WINDOWS.sub("_", name)


def _is_safe(path: str) -> bool:
    return all(part == _safe(part) for part in path.split("/"))


def _no_code(files: _Files) -> str:
    if not files.contents:
        return "No file was handed in."
    names = [PurePosixPath(path).name for path in files.contents]
    return f"There is no Python file, notebook or zip archive of them, only {_few(names, 'and')}."


def _took(taken: str, others: Sequence[str]) -> str:
    return f"Took {excerpt(taken)}, and not {_few(others, 'or')}."


def _few(paths: Sequence[str], conjunction: str) -> str:
    more = [f"{len(paths) - MAX_LISTED:,} more"] if len(paths) > MAX_LISTED else []
    return listed([*map(excerpt, paths[:MAX_LISTED]), *more], conjunction)

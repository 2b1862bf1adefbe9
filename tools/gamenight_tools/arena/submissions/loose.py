"""Strategies that lie loose in a folder, among their rivals and the teacher's own files.

Nothing says whose a helper or a data file is there, so a strategy gets those that it names.
"""

from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from gamenight_protocol.files.paths import resolved
from gamenight_tools.arena.submissions import sources, submission
from gamenight_tools.arena.submissions.originals import Originals
from gamenight_tools.arena.submissions.sources import Source
from gamenight_tools.arena.submissions.submission import Submission
from gamenight_tools.arena.submissions.tree import DiskNode, Node


def source_of(node: Node) -> Source:
    try:
        return Source.parse(node.name, submission.code_of(node))
    except OSError:
        return Source.parse(node.name, b"")  # Reading the submission will report the error.


def contents_of(node: Node | None) -> list[Node]:
    """Return nothing for what cannot be listed. Reading the submission will report the error."""
    with suppress(OSError):
        return node.children if node and node.is_container else []
    return []


def strategies_among(files: Sequence[Node]) -> list[Node]:
    """A file without `choose` enters too, unless it is a helper, so that it is not overlooked."""
    parsed = {file: source_of(file) for file in files}
    imported = {
        parent: sources.imported_by(each for file, each in parsed.items() if file.parent is parent)
        for parent in {file.parent for file in files}
    }
    return [
        file
        for file, source in parsed.items()
        if source.chooses
        or not (source.is_scaffolding or sources.module_name(file.name) in imported[file.parent])
    ]


def read(name: str, file: Node, entered: Collection[Node]) -> Submission:
    """Read a strategy with what it names, but with nothing that is `entered` for someone else."""
    own, waiting = {file: file.name}, [file]
    while waiting:
        source = source_of(waiting.pop())
        for node in contents_of(file.parent):
            if node not in own and node not in entered and _is_named(node, source):
                own[node] = node.name
                waiting += _code_in(node)
    return submission.read(name, "", own, main=file)


def read_alone(file: Path) -> Submission:
    path, originals = resolved(file), Originals()
    node = DiskNode(path, DiskNode(path.parent, None, originals), originals)
    return read(path.stem, node, ())


def _is_named(node: Node, source: Source) -> bool:
    if node.is_archive or node.is_link:
        return False
    if sources.is_code(node.name):
        return node.name.endswith(".py") and sources.module_name(node.name) in source.imports
    return node.name in source.strings or (node.is_folder and node.name in source.imports)


def _code_in(node: Node) -> Iterator[Node]:
    return (each for each in [node, *contents_of(node)] if sources.is_code(each.name))

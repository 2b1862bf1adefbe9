"""Working out who is in a class, from the paths that the teacher gave."""

import glob
import os
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Final

from gamenight_protocol.errors import GamenightError
from gamenight_protocol.files.paths import expanded
from gamenight_protocol.text import name_key, printable
from gamenight_tools.arena.submissions import loose, sources, submission
from gamenight_tools.arena.submissions.exports import labels
from gamenight_tools.arena.submissions.loose import contents_of
from gamenight_tools.arena.submissions.originals import Originals
from gamenight_tools.arena.submissions.sources import Source
from gamenight_tools.arena.submissions.submission import Submission
from gamenight_tools.arena.submissions.tree import SUBMISSION, DiskNode, Node

MAX_STUDENTS: Final = 200
MAX_CLASS_PATHS: Final = 3000
"""This counts what lies in the class's own folder, and nothing inside a student's."""
MAX_WRAPPERS: Final = 8

_OTHER_ARCHIVES: Final = (".rar", ".7z", ".tar", ".gz", ".tgz")
_DOCUMENTS: Final = (".doc", ".docx", ".odt", ".pages", ".pdf", ".rtf")


@dataclass(frozen=True)
class Found:
    submissions: Sequence[Submission]
    left_out: Sequence[str]
    """These files are nobody's, though someone may have meant to enter them."""
    originals: Originals
    paths: Sequence[Path]


def find_submissions(typed: Sequence[Path], report_folders: Sequence[Path] = ()) -> Found:
    """Raises `GamenightError` if the class as a whole cannot be read."""
    originals = Originals()
    paths = list({os.path.realpath(p): p for each in typed for p in _matches(each)}.values())
    given = _nodes(paths, originals)
    nodes = _class_contents(given)
    exported = defaultdict[tuple[str, str], dict[Node, str]](dict)
    labelled = labels(nodes)
    for node, label in labelled.items():
        exported[label.name, label.id][node] = label.file or ("" if node.is_folder else node.name)
    nodes = [node for node in nodes if node not in labelled]
    code = [
        node
        for node in nodes
        if not node.is_container
        and (sources.is_code(node.name) or (node in given and loose.source_of(node).chooses))
    ]
    files = loose.strategies_among(code)
    other_uses = {folder.name for folder in report_folders}
    for source in map(loose.source_of, files):
        other_uses |= source.imports | source.strings
    folders = [node for node in nodes if _is_students(node, other_uses)]
    if (count := len(exported) + len(folders) + len(files)) > MAX_STUDENTS:
        raise GamenightError(
            f"There are {count:,} strategies there, and the arena takes {MAX_STUDENTS}. "
            "Split them into groups."
        )
    entered = {*labelled, *folders, *files}
    entered |= {above for node in entered for above in _ancestors(node)}
    submissions = [
        *(submission.read(name, id, own) for (name, id), own in exported.items()),
        *map(_read_folder, folders),
        *(loose.read(name, file, entered) for file, name in _names(files).items()),
    ]
    left_out = [node.name for node in nodes if node.name.lower().endswith(_DOCUMENTS)]
    return Found(submissions, left_out, originals, paths)


def _matches(typed: Path) -> list[Path]:
    """Expand wildcards, which the shells of Windows leave to the program."""
    path = expanded(typed)
    pattern = str(path).replace("[", "[[]")
    found = [path] if os.path.exists(path) else sorted(glob.glob(pattern))  # noqa: PTH110, PTH207
    if not found:
        raise GamenightError(f"There is no file or folder {printable(str(typed))}.")
    return [Path(os.path.abspath(each)) for each in found]  # noqa: PTH100


def _nodes(paths: Sequence[Path], originals: Originals) -> list[Node]:
    """Each node is the one that its folder lists, so that a rival is known for one there."""
    folders = {path.parent: DiskNode(path.parent, None, originals) for path in paths}
    listed = {
        node.path: node
        for folder in folders.values()
        for node in contents_of(folder)
        if isinstance(node, DiskNode)
    }
    nodes = [listed.get(path) or DiskNode(path, folders[path.parent], originals) for path in paths]
    return [node for node in nodes if len(nodes) == 1 or not node.is_clutter]


def _class_contents(nodes: list[Node]) -> list[Node]:
    """Open whatever holds students, as opposed to being one student's."""
    containers = [node for node in nodes if node.is_container]
    groups = containers if len(containers) == 1 and not labels(nodes) else _groups(nodes)
    for _ in range(MAX_WRAPPERS):
        if not groups:
            break
        nodes = [node for node in nodes if node not in groups]
        nodes += [node for group in groups for node in _open(group)]
        if len(nodes) > MAX_CLASS_PATHS:
            raise GamenightError(
                f"That holds more than {MAX_CLASS_PATHS:,} files and folders. "
                "Give the folder with only the students' work."
            )
        groups = _groups(nodes)
    return _without_repeats(nodes)


def _groups(nodes: Sequence[Node]) -> list[Node]:
    """Find the exports, the one folder that wraps a class, or the sections of a class."""
    labelled = labels(nodes)
    containers = [n for n in nodes if n.is_container and not (n in labelled or _holds_reports(n))]
    if labelled or len(containers) > MAX_STUDENTS:
        return []
    if exports := [node for node in containers if _is_export(node)]:
        return exports
    if any(sources.is_code(node.name) for node in nodes):
        return []
    inside = [node for container in containers for node in contents_of(container)]
    if len(containers) == 1:
        return containers if any(n.is_container or sources.is_code(n.name) for n in inside) else []
    # Students' own sub-folders repeat one another's names, and the students of a section do not.
    folders = [node for node in inside if node.is_container]
    are_sections = (
        len({node.name for node in folders}) == len(folders) >= 1.5 * len(containers)
        and not any(sources.is_code(node.name) for node in inside)
        and not any(sources.names_a_part_of_the_work(node.name) for node in folders)
        and all(any(sources.is_code(n.name) for n in contents_of(each)) for each in folders)
    )
    return containers if are_sections else []


def _is_export(node: Node) -> bool:
    """One student's dated drafts, such as bot_10_01_a.py, look like an export of one name."""
    found = labels(contents_of(node))
    has_work = any(each.is_container or sources.is_code(each.name) for each in found)
    return has_work and len({label.name for label in found.values()}) > 1


def _open(group: Node) -> list[Node]:
    try:
        return group.children
    except OSError as error:
        raise GamenightError(f"Cannot read {printable(group.name)}: {error.strerror}.") from None


def _without_repeats(nodes: Sequence[Node]) -> list[Node]:
    """A link, or a path that was given twice, enters nothing a second time."""
    places: dict[object, Node] = {}
    for node in sorted(nodes, key=lambda node: not node.is_link):
        if not isinstance(node, DiskNode):
            places[node] = node
        elif not (node.is_link and node.path.parent.is_relative_to(os.path.realpath(node.path))):
            places[os.path.realpath(node.path)] = node
    return list(places.values())


def _is_students(node: Node, other_uses: set[str]) -> bool:
    """A folder is a student's, unless it holds reports, or a loose strategy's helpers or data."""
    if not node.is_folder:
        return node.is_archive or node.name.lower().endswith(_OTHER_ARCHIVES)
    return _has_strategy(node) if node.name in other_uses else not _holds_reports(node)


def _has_strategy(folder: Node) -> bool:
    program = _read_folder(folder).program
    return bool(program and Source.parse(program.main, program.files[program.main]).is_likely)


def _holds_reports(folder: Node) -> bool:
    files = contents_of(folder) if folder.is_folder else []
    if files and all(file.name.endswith((".html", ".csv", ".json")) for file in files):
        with suppress(OSError):
            return all(submission.is_report(file.content(SUBMISSION)) for file in files)
    return False


def _read_folder(node: Node) -> Submission:
    name = node.name if node.is_folder else sources.stem(node.name).removesuffix(".tar")
    return submission.read(name, "", {node: "" if node.is_container else node.name})


def _ancestors(node: Node) -> Iterator[Node]:
    while node.parent:
        yield (node := node.parent)


def _names(files: Sequence[Node]) -> dict[Node, str]:
    """Name each file by its stem or, if stems collide, by the nearest folder that differs."""
    stems = Counter(name_key(sources.stem(file.name)) for file in files)
    names = {}
    for file in files:
        stem = sources.stem(file.name)
        others = [other.parts[-2::-1] for other in files if other is not file]
        differing = (
            folder
            for height, folder in enumerate(file.parts[-2::-1])
            if all(other[height : height + 1] != (folder,) for other in others)
        )
        names[file] = next(differing, stem) if stems[name_key(stem)] > 1 else stem
    return names

"""Folders and zip archives as one kind of tree. Nothing is ever unpacked to the disk."""

import errno
import io
import os
import re
import stat
import unicodedata
import zipfile
import zlib
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import Final
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from gamenight_protocol.files.reading import MIB, Limit, TooLarge
from gamenight_protocol.files.writing import is_stream
from gamenight_tools.arena.submissions.originals import Originals

CLASS_ARCHIVE: Final = Limit("an archive", 512 * MIB)
SUBMISSION: Final = Limit("one student's files", 64 * MIB)
MAX_NAME_CHARACTERS: Final = 255
MAX_ARCHIVE_ENTRIES: Final = 100_000
MAX_NESTED_ARCHIVES: Final = 4

_CLUTTER: Final = re.compile(
    r"\..*|__MACOSX|__pycache__|node_modules|site-packages|Thumbs\.db|desktop\.ini", re.S
)
_ENVIRONMENT_MARKS: Final = frozenset({"pyvenv.cfg", "conda-meta"})
_ENTRY_SIGNATURE: Final = b"PK\x01\x02"
_DIRECTORY_SIZE, _END_RECORD_OFFSET = 5, 9
_ENCRYPTED_FLAG, _UTF8_FLAG = 0x1, 0x800

_Entry = tuple[list[str], ZipInfo]
"""An archive's entry, with the part of its path that lies below some folder."""


class Node(ABC):
    """A file, a folder or an archive. Whatever reads one raises `OSError`."""

    is_folder: bool
    is_link = False

    def __init__(self, name: str, parent: "Node | None", originals: Originals) -> None:
        # macOS takes accents apart.
        self.name = unicodedata.normalize("NFC", name[:MAX_NAME_CHARACTERS])
        self.parent = parent
        self.originals = originals
        self.archive_depth: int = self.is_archive + (parent.archive_depth if parent else 0)
        self._content: bytes | None = None

    @property
    def is_archive(self) -> bool:
        return not self.is_folder and self.name.lower().endswith(".zip")

    @property
    def is_container(self) -> bool:
        return self.is_folder or self.is_archive

    @property
    def parts(self) -> tuple[str, ...]:
        return (*(self.parent.parts if self.parent else ()), self.name)

    @cached_property
    def children(self) -> list["Node"]:
        """Whatever archivers, editors and installers leave is left out, and so is `..`."""
        nodes = self._list() if self.is_folder else self._unzip()
        return sorted((node for node in nodes if not node.is_clutter), key=lambda node: node.name)

    @property
    def is_clutter(self) -> bool:
        return bool(_CLUTTER.fullmatch(self.name)) or (self.is_folder and self._is_environment())

    def content(self, limit: Limit) -> bytes:
        if self._content is None:
            self._content = self._read(limit)
        limit.check(len(self._content))
        return self._content

    @abstractmethod
    def _read(self, limit: Limit) -> bytes: ...

    @abstractmethod
    def _list(self) -> list["Node"]: ...

    @abstractmethod
    def _is_environment(self) -> bool: ...

    def _unzip(self) -> list["Node"]:
        if self.archive_depth > MAX_NESTED_ARCHIVES:
            raise TooLarge(f"it has archives nested over {MAX_NESTED_ARCHIVES} deep")
        content = self.content(CLASS_ARCHIVE if self.archive_depth == 1 else SUBMISSION)
        with _reporting_damage():
            _check_entry_count(content)
            archive = ZipFile(io.BytesIO(content))
        return _members(self, archive, [(_path_of(info), info) for info in archive.infolist()])


class DiskNode(Node):
    def __init__(self, path: Path, parent: Node | None, originals: Originals) -> None:
        self.path = path
        # Unlike pathlib, these do not raise in a folder that may not be searched.
        self.is_folder = os.path.isdir(path)  # noqa: PTH112
        self.is_link = os.path.islink(path)  # noqa: PTH114
        super().__init__(path.name, parent, originals)

    @property
    def parts(self) -> tuple[str, ...]:
        return (*(self.parent.parts if self.parent else self.path.parent.parts), self.name)

    def _read(self, limit: Limit) -> bytes:
        if is_stream(self.path):  # A pipe could have no end, and our own output will change.
            raise OSError(errno.EINVAL, "it is not an ordinary file")
        return self.originals.read(self.path, limit)

    def _list(self) -> list[Node]:
        return [DiskNode(path, self, self.originals) for path in self.path.iterdir()]

    def _is_environment(self) -> bool:
        return any(os.path.lexists(self.path / mark) for mark in _ENVIRONMENT_MARKS)


class _ZipNode(Node):
    def __init__(self, name: str, parent: Node, archive: ZipFile, entries: list[_Entry]) -> None:
        self._archive, self._entries, self._info = archive, entries, entries[-1][1]
        self.is_folder = any(below for below, _ in entries)
        self.is_link = not self.is_folder and stat.S_ISLNK(self._info.external_attr >> 16)
        super().__init__(name, parent, parent.originals)

    def _read(self, limit: Limit) -> bytes:
        info = self._info
        if info.flag_bits & _ENCRYPTED_FLAG:
            raise OSError(errno.EACCES, "it is protected by a password")
        # Python unpacks the other methods with no bound on the size.
        if info.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
            raise OSError(errno.EINVAL, "it is compressed by a method other than Deflate")
        limit.check(info.file_size)
        self.originals.count(info.file_size)
        with _reporting_damage(), self._archive.open(info) as file:
            return file.read(info.file_size + 1)

    def _list(self) -> list[Node]:
        return _members(self, self._archive, self._entries)

    def _is_environment(self) -> bool:
        return any(below and below[0] in _ENVIRONMENT_MARKS for below, _ in self._entries)


def _check_entry_count(archive: bytes) -> None:
    """This comes first, since opening an archive parses its whole directory.

    The stated count may be false. Signatures before the directory are those of inner archives.
    """
    if end_record := vars(zipfile)["_EndRecData"](io.BytesIO(archive)):
        size, end = end_record[_DIRECTORY_SIZE], end_record[_END_RECORD_OFFSET]
        if archive.count(_ENTRY_SIGNATURE, max(0, end - size), end) > MAX_ARCHIVE_ENTRIES:
            raise TooLarge(f"it has over {MAX_ARCHIVE_ENTRIES:,} files, the limit for an archive")


def _members(parent: Node, archive: ZipFile, entries: Sequence[_Entry]) -> list[Node]:
    by_name = defaultdict[str, list[_Entry]](list)
    for path, info in entries:
        if path and path[0]:  # The name is empty in a folder's own entry, and in an absolute path.
            by_name[path[0]].append((path[1:], info))
    return [_ZipNode(name, parent, archive, below) for name, below in by_name.items()]


def _path_of(info: ZipInfo) -> list[str]:
    name = info.filename
    if not info.flag_bits & _UTF8_FLAG:
        with suppress(UnicodeError):  # Many archivers write UTF-8 without saying so.
            name = name.encode("cp437").decode()
    # The last part keeps whatever lies deeper than any submission may go.
    return [part for part in re.split(r"[/\\]+", name, maxsplit=64) if part != "."]


@contextmanager
def _reporting_damage() -> Iterator[None]:
    try:
        yield
    except (BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError, OverflowError):
        raise OSError(errno.EINVAL, "it is damaged, or is not a zip archive") from None

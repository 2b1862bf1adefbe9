"""SQLite's write-ahead log, read without SQLite: https://sqlite.org/fileformat2.html#walformat"""

import struct
from collections.abc import Iterator
from itertools import islice, takewhile
from pathlib import Path
from typing import Final, Literal, NamedTuple, TypeAlias

HEADER_BYTES: Final = 32
PAGE_BYTES: Final = 4096
_FRAME_HEADER: Final = struct.Struct(">II8sII")
_MAGIC_NUMBERS: Final = (0x377F0682, 0x377F0683)

AtFault: TypeAlias = Literal["stop", "keep", "skip"]
"""What to do with a frame that fails its checksum. SQLite stops."""


class _Frame(NamedTuple):
    page_number: int
    ends_a_commit: bool
    salt: bytes
    """All frames of one log share a salt, which tells them from those of an overwritten log."""
    page: bytes
    intact: bool
    """Whether its checksum follows from the one that is stored before it."""

    def is_sound_in(self, salt: bytes) -> bool:
        """Whether SQLite would accept it in the log that has this salt."""
        return self.intact and self.salt == salt


def header_of(log: Path) -> bytes:
    """The header changes whenever the log restarts. It is empty if there is no log."""
    try:
        with log.open("rb") as file:
            return file.read(HEADER_BYTES)
    except FileNotFoundError:
        return b""


def has_sound_header(log: Path) -> bool:
    """A crash can leave a new log blank. It cannot tear a header, or write frames before one."""
    header = header_of(log)
    return _is_sound(header) if any(header) else not any(each.intact for each in _frames(log))


def has_fault(log: Path) -> bool:
    salt, frames = _own_frames(log)
    return not all(frame.is_sound_in(salt) for frame in frames)


def hides_commits(log: Path) -> bool:
    """Whether a fault keeps SQLite from commits that the disk had confirmed.

    A power cut can spoil only the last commit, since none begins until the one before is synced.
    The exception is the first frame, which a checkpoint writes and which holds nothing new.
    """
    salt, frames = _own_frames(log)
    after_fault, commits = False, 0
    for number, frame in enumerate(frames):
        after_fault = after_fault or not frame.is_sound_in(salt)
        if after_fault and number and frame.ends_a_commit and frame.salt == salt:
            commits += 1
    return commits > 1


def apply(log: Path, database: Path, at_fault: AtFault) -> bool:
    """Copy the log's commits into the database's file, and tell whether a fault was passed.

    The rows' own checksums then find what it spoiled in a page, but not a page that is out of date.
    """
    salt, frames = _own_frames(log)
    if at_fault == "stop":
        frames = takewhile(lambda frame: frame.is_sound_in(salt), frames)
    most_pages = sum(path.stat().st_size for path in (log, database) if path.exists()) // PAGE_BYTES
    uncommitted: list[_Frame] = []
    passed_a_fault, follows_its_own = False, True
    with database.open("r+b") as file:
        for frame in frames:
            if frame.salt == salt:  # after a garbled frame, it has nothing to be checked against
                usable = frame.intact or at_fault == "keep" or not follows_its_own
            else:
                usable = frame.intact and follows_its_own
            passed_a_fault = passed_a_fault or not (usable and frame.intact)
            follows_its_own = frame.salt == salt
            if usable and 0 < frame.page_number <= most_pages:
                uncommitted.append(frame)
            if usable and frame.ends_a_commit:
                for each in uncommitted:
                    file.seek((each.page_number - 1) * PAGE_BYTES)
                    file.write(each.page)
                uncommitted.clear()
    return passed_a_fault


def _own_frames(log: Path) -> tuple[bytes, Iterator[_Frame]]:
    """The log's salt, and its frames up to the last that has it. Earlier logs' may lie beyond."""
    if _is_sound(header := header_of(log)):
        salt = header[16:24]
    else:
        salt = next((frame.salt for frame in _frames(log) if frame.intact), b"")
    salts = (_FRAME_HEADER.unpack_from(stored)[2] for stored in _stored_frames(log))
    count = max((n for n, each in enumerate(salts, start=1) if each == salt), default=0)
    return salt, islice(_frames(log), count)


def _frames(log: Path) -> Iterator[_Frame]:
    header = header_of(log).ljust(HEADER_BYTES)
    order = _byte_order(header)
    # Either the header or its checksum may be what is damaged.
    before = {_checksum(header[:24], (0, 0), order), struct.unpack(">II", header[24:])}
    for stored in _stored_frames(log):
        number, size, salt, first, second = _FRAME_HEADER.unpack_from(stored)
        page, sums = stored[_FRAME_HEADER.size :], (first, second)
        intact = number > 0 and any(
            _checksum(stored[:8] + page, each, order) == sums for each in before
        )
        yield _Frame(number, size > 0, salt, page, intact)
        before = {sums}


def _stored_frames(log: Path) -> Iterator[bytes]:
    if log.exists():
        with log.open("rb") as file:
            file.seek(HEADER_BYTES)
            size = _FRAME_HEADER.size + PAGE_BYTES
            while len(stored := file.read(size)) == size:
                yield stored


def _is_sound(header: bytes) -> bool:
    if len(header) < HEADER_BYTES or int.from_bytes(header[:4]) not in _MAGIC_NUMBERS:
        return False
    return _checksum(header[:24], (0, 0), _byte_order(header)) == struct.unpack(">II", header[24:])


def _byte_order(header: bytes) -> str:
    """The first word is trusted only if the header's checksum agrees with it."""
    sums = struct.unpack(">II", header[24:])
    return ">" if any(sums) and _checksum(header[:24], (0, 0), ">") == sums else "<"


def _checksum(data: bytes, sums: tuple[int, ...], order: str) -> tuple[int, int]:
    first, second = sums
    for even, odd in struct.iter_unpack(f"{order}2I", data):
        first = (first + even + second) & 0xFFFFFFFF
        second = (second + odd + first) & 0xFFFFFFFF
    return first, second

"""SQLite's write-ahead log, read without SQLite: https://sqlite.org/fileformat2.html#walformat"""

import struct
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Final, NamedTuple

HEADER_BYTES: Final = 32
PAGE_BYTES: Final = 4096
_FRAME_HEADER_BYTES: Final = 24
_LITTLE_ENDIAN, _BIG_ENDIAN, _VERSION = 0x377F0682, 0x377F0683, 3007000


class _Frame(NamedTuple):
    place: bytes
    """The page's number and, at the end of a commit, the number of pages in the database."""
    salt: bytes
    sums: tuple[int, int]
    page: bytes

    @property
    def ends_a_commit(self) -> bool:
        return any(self.place[4:])


def header_of(log: Path) -> bytes:
    """It changes whenever the log begins anew. Empty if there is no log."""
    try:
        with log.open("rb") as file:
            return file.read(HEADER_BYTES)
    except FileNotFoundError:
        return b""


def is_sound_header(header: bytes) -> bool:
    """A crash can leave a new log blank. It cannot tear a header, which lies in one sector."""
    if not any(header):
        return True
    magic = int.from_bytes(header[:4])
    if len(header) < HEADER_BYTES or magic not in (_LITTLE_ENDIAN, _BIG_ENDIAN):
        return False
    return _add(header[:24], (0, 0), _byte_order(header)) == _sums_in(header[24:])


def hides_commits(log: Path) -> bool:
    """Whether a fault keeps SQLite from commits that the disk had confirmed.

    A power cut can spoil only the last commit, since none begins until the one before is synced.
    The exception is the first frame, which a checkpoint writes and which holds nothing new.
    """
    header, after_fault, commits = header_of(log), False, 0
    if not any(header):
        return False
    sums, order = _sums_in(header[24:]), _byte_order(header)
    for number, frame in enumerate(_frames(log)):
        if not after_fault:
            sums = _add(frame.place + frame.page, sums, order)
            after_fault = (frame.salt, frame.sums) != (header[16:24], sums)
        if after_fault and number and frame.ends_a_commit and frame.salt == header[16:24]:
            commits += 1
    return commits > 1


def rechain(log: Path, mended: Path) -> bool:
    """Write the log with new checksums, so that SQLite reads past a fault. Did a frame have one?

    The rows' own checksums then find what it spoiled in a page, but not a page in the wrong place.
    """
    old = header_of(log).ljust(HEADER_BYTES)
    # Frames of an earlier round, with another salt, may lie beyond those of this one.
    salts = [frame.salt for frame in _frames(log)]
    salt = Counter([old[16:24], *salts[:2]]).most_common(1)[0][0]
    count = max((n for n, each in enumerate(salts, start=1) if each == salt), default=0)
    header = struct.pack(">4I8s", _LITTLE_ENDIAN, _VERSION, PAGE_BYTES, 0, salt)
    sums = _add(header, (0, 0))
    # Either the header or its checksum may be what is damaged.
    damaged, before = False, {_add(old[:24], (0, 0)), _sums_in(old[24:])}
    with mended.open("wb") as out:
        out.write(header + struct.pack(">2I", *sums))
        for frame in islice(_frames(log), count):
            content = frame.place + frame.page
            sums = _add(content, sums)
            out.write(frame.place + salt + struct.pack(">2I", *sums) + frame.page)
            damaged = damaged or all(_add(content, each) != frame.sums for each in before)
            before = {frame.sums}
    return damaged


def _frames(log: Path) -> Iterator[_Frame]:
    size = _FRAME_HEADER_BYTES + PAGE_BYTES
    with log.open("rb") as file:
        file.seek(HEADER_BYTES)
        while len(frame := file.read(size)) == size:
            yield _Frame(frame[:8], frame[8:16], _sums_in(frame[16:24]), frame[24:])


def _byte_order(header: bytes) -> str:
    return ">" if int.from_bytes(header[:4]) == _BIG_ENDIAN else "<"


def _sums_in(stored: bytes) -> tuple[int, int]:
    return int.from_bytes(stored[:4]), int.from_bytes(stored[4:])


def _add(data: bytes, sums: tuple[int, int], order: str = "<") -> tuple[int, int]:
    first, second = sums
    for even, odd in struct.iter_unpack(f"{order}2I", data):
        first = (first + even + second) & 0xFFFFFFFF
        second = (second + odd + first) & 0xFFFFFFFF
    return first, second

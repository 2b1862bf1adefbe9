"""SQLite's write-ahead log, read without SQLite: https://sqlite.org/fileformat2.html#walformat"""

import struct
from collections import Counter
from pathlib import Path
from typing import Final

HEADER_BYTES: Final = 32
PAGE_BYTES: Final = 4096
_FRAME_HEADER_BYTES: Final = 24
_LITTLE_ENDIAN, _BIG_ENDIAN, _VERSION = 0x377F0682, 0x377F0683, 3007000


def header_of(log: Path) -> bytes:
    """It changes whenever the log begins anew. Empty if there is no log."""
    try:
        with log.open("rb") as file:
            return file.read(HEADER_BYTES)
    except FileNotFoundError:
        return b""


def reaches(log: Path, pages: int) -> bool:
    """Whether it holds so many. Its size does not tell, since a new log overwrites the last."""
    with log.open("rb", buffering=0) as file:
        header = file.read(HEADER_BYTES)
        file.seek(HEADER_BYTES + (pages - 1) * (_FRAME_HEADER_BYTES + PAGE_BYTES))
        frame = file.read(_FRAME_HEADER_BYTES)
    return bool(frame) and frame[8:16] == header[16:24]  # each frame repeats its log's salt


def is_sound_header(header: bytes) -> bool:
    """A crash can leave a new log blank. It cannot tear a header, which lies in one sector."""
    if not any(header):
        return True
    magic = int.from_bytes(header[:4])
    if len(header) < HEADER_BYTES or magic not in (_LITTLE_ENDIAN, _BIG_ENDIAN):
        return False
    sums = _add(header[:24], (0, 0), ">" if magic == _BIG_ENDIAN else "<")
    return sums == _sums_in(header[24:])


def rechained(log: bytes) -> tuple[bytes, bool]:
    """The log with new checksums, so that SQLite reads past a fault; and whether a frame had one.

    The rows' own checksums then find what it spoiled in a page, but not a page in the wrong place.
    """
    size = _FRAME_HEADER_BYTES + PAGE_BYTES
    frames = [log[at : at + size] for at in range(HEADER_BYTES, len(log) - size + 1, size)]
    # Frames of an earlier round, with another salt, may lie beyond those of this one.
    salts = [frame[8:16] for frame in frames]
    salt = Counter([log[16:24], *salts[:2]]).most_common(1)[0][0]
    count = max((n for n, each in enumerate(salts, start=1) if each == salt), default=0)
    header = struct.pack(">4I8s", _LITTLE_ENDIAN, _VERSION, PAGE_BYTES, 0, salt)
    sums = _add(header, (0, 0))
    parts = [header, struct.pack(">2I", *sums)]
    # Either the header or its checksum may be what is damaged.
    damaged, before = False, {_add(log[:24].ljust(24), (0, 0)), _sums_in(log[24:32].ljust(8))}
    for frame in frames[:count]:
        place, page, stored = frame[:8], frame[_FRAME_HEADER_BYTES:], _sums_in(frame[16:24])
        sums = _add(place + page, sums)
        parts += place, salt, struct.pack(">2I", *sums), page
        damaged = damaged or all(_add(place + page, each) != stored for each in before)
        before = {stored}
    return b"".join(parts), damaged


def _sums_in(stored: bytes) -> tuple[int, int]:
    return int.from_bytes(stored[:4]), int.from_bytes(stored[4:])


def _add(data: bytes, sums: tuple[int, int], order: str = "<") -> tuple[int, int]:
    first, second = sums
    for even, odd in struct.iter_unpack(f"{order}2I", data):
        first = (first + even + second) & 0xFFFFFFFF
        second = (second + odd + first) & 0xFFFFFFFF
    return first, second

"""A small file beside the journal that says how many commits the journal should hold.

SQLite reads its log up to the first fault and takes that for the end, as it must after a power
cut. Only a count that is kept outside can tell that there was more, or that a whole file is gone.
Each count is written after what it counts, so a crash leaves it too low, never too high.
"""

import os
import struct
from pathlib import Path
from typing import Final, NamedTuple

from gamenight_server.storage.checksums import is_sound, sealed
from gamenight_server.storage.files import MARK_NAME

_COUNT: Final = struct.Struct(">QI")


class Counts(NamedTuple):
    written: int
    """Handed to the system. A power cut may take the last of these."""
    synced: int
    """Confirmed by the disk."""


def read_counts(folder: Path) -> Counts:
    """A count that cannot be read is 0, and so claims nothing."""
    path, size = folder / MARK_NAME, 2 * _COUNT.size
    data = (path.read_bytes() if path.exists() else b"").ljust(size)[:size]
    return Counts(*(each[0] if is_sound(each) else 0 for each in _COUNT.iter_unpack(data)))


class Counter:
    """Writes one of the counts. Each has its own descriptor, as each has its own thread."""

    def __init__(self, folder: Path, name: str) -> None:
        self._offset = Counts._fields.index(name) * _COUNT.size
        flags = os.O_WRONLY | os.O_CREAT | getattr(os, "O_BINARY", 0)
        self._descriptor = os.open(folder / MARK_NAME, flags, 0o600)

    def set(self, commits: int) -> None:
        os.lseek(self._descriptor, self._offset, os.SEEK_SET)
        os.write(self._descriptor, _COUNT.pack(*sealed((commits,))))

    def close(self) -> None:
        os.close(self._descriptor)

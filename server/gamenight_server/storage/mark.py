"""The high-water mark: a small file that says how many commits the disk has confirmed.

SQLite reads its log up to the first fault and takes that for the end, as it must after a power
cut. Only a count that is kept outside can tell that there was more, or that a whole file is gone.
The count is written after the sync, so a crash leaves it too low, never too high.
"""

import struct
from contextlib import suppress
from pathlib import Path
from typing import Final

from gamenight_protocol.files import writing
from gamenight_server.storage.checksums import checksum_matches, with_checksum
from gamenight_server.storage.files import MARK_NAME

_COUNT: Final = struct.Struct(">QI")
_COPIES: Final = 2
"""One copy may be damaged. Version 0.2 wrote two different counts, of which the higher holds."""


def read_mark(folder: Path) -> int | None:
    """Return None if the file is missing or cannot be read."""
    size, data = _COPIES * _COUNT.size, b""
    with suppress(FileNotFoundError), (folder / MARK_NAME).open("rb") as file:
        data = file.read(size)
    counts = _COUNT.iter_unpack(data.ljust(size))
    return max((each[0] for each in counts if checksum_matches(each)), default=None)


class Mark:
    def __init__(self, folder: Path) -> None:
        (path := folder / MARK_NAME).touch(mode=0o600)
        self._file = path.open("r+b", buffering=0)

    def set(self, commits: int) -> None:
        self._file.seek(0)
        self._file.write(_COUNT.pack(*with_checksum((commits,))) * _COPIES)

    def sync(self) -> None:
        writing.sync(self._file.fileno())

    def erase(self) -> None:
        self._file.truncate(0)

    def close(self) -> None:
        self._file.close()

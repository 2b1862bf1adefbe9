"""The teacher's own files, which are read once and never run."""

from hashlib import file_digest, sha256
from pathlib import Path
from typing import Final

from gamenight_protocol.errors import GamenightError
from gamenight_protocol.files.reading import MIB, Limit, read_bytes

MAX_CLASS_MIB: Final = 1024


class Originals:
    def __init__(self) -> None:
        self._digests: dict[Path, bytes] = {}
        self._bytes_read = 0

    def read(self, file: Path, limit: Limit) -> bytes:
        """Raises `OSError`."""
        content = read_bytes(file, limit)
        self._digests[file] = sha256(content).digest()
        self.count(len(content))
        return content

    def count(self, size_bytes: int) -> None:
        """Everything that is read or unpacked is held in memory, so it has one limit."""
        self._bytes_read += size_bytes
        if self._bytes_read > MAX_CLASS_MIB * MIB:
            raise GamenightError(
                f"The class's files come to over {MAX_CLASS_MIB:,} MiB. Split them into groups."
            )

    def changed(self) -> list[Path]:
        """List the files that are gone, or are not as they were read."""
        return [file for file, digest in sorted(self._digests.items()) if _digest(file) != digest]


def _digest(file: Path) -> bytes | None:
    try:
        if not file.is_file():
            return None
        with file.open("rb") as content:
            return file_digest(content, "sha256").digest()
    except OSError:
        return None

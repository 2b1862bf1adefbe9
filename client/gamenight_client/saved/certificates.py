"""The certificates that this computer has met: a file for each server, and for each address."""

import hashlib
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

from msgspec import Meta

from gamenight_client.connection.trust import KnownCertificates
from gamenight_client.saved import json_file


class _Kept(json_file.Stored):
    if_lost = "It held a server's certificate, which will be remembered afresh."
    server: str
    """Its id, or an address."""
    fingerprints: Annotated[list[str], Meta(min_length=1)]


class SavedCertificates(KnownCertificates):
    """If the folder cannot be written, they are still remembered until the command ends."""

    def __init__(self, folder: Path, *, attended: bool = False) -> None:
        super().__init__(attended=attended)
        self._folder = folder

    def _read(self, key: str) -> Sequence[str]:
        if written := super()._read(key):
            return written
        kept = json_file.load(self._file(key), _Kept)
        return kept.fingerprints if kept else ()

    def _write(self, key: str, fingerprints: Sequence[str]) -> None:
        super()._write(key, fingerprints)
        json_file.save(self._file(key), _Kept(key, list(fingerprints)))

    def _file(self, key: str) -> Path:
        return self._folder / f"{hashlib.sha256(key.encode()).hexdigest()[:32]}.json"

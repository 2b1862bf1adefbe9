"""The small JSON files that a client keeps between runs. Losing one never stops a game."""

import json
import os
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

import msgspec

FORMAT = 1


class Stored(msgspec.Struct, kw_only=True):
    format: int = FORMAT


S = TypeVar("S", bound=Stored)


def load(path: Path, kind: type[S]) -> S | None:
    """None if the file is missing, damaged or of another format."""
    found = _read(path, kind)
    return found if found and found.format == FORMAT else None


def save(path: Path, value: Stored) -> None:
    """Replace the file in one step, for its owner's eyes only. A newer format is left alone."""
    if (there := _read(path, Stored)) and there.format > FORMAT:
        return
    with suppress(OSError):
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        handle, draft = tempfile.mkstemp(dir=path.parent, suffix=".tmp")
        try:
            with os.fdopen(handle, "wb") as file:
                file.write(msgspec.json.encode(value))
            Path(draft).replace(path)
        finally:
            Path(draft).unlink(missing_ok=True)


def _read(path: Path, kind: type[S]) -> S | None:
    with suppress(OSError, ValueError, RecursionError, msgspec.ValidationError):
        # Unlike msgspec, `json` reads the byte order marks and the UTF-16 that editors leave.
        return msgspec.convert(json.loads(path.read_bytes()), kind)
    return None

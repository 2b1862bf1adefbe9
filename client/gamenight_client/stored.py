"""The small JSON files that a client keeps between runs. Losing one never stops a game."""

import codecs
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
    with suppress(OSError, ValueError, msgspec.DecodeError):
        found = msgspec.json.decode(path.read_bytes().removeprefix(codecs.BOM_UTF8), type=kind)
        return found if found.format == FORMAT else None
    return None


def save(path: Path, value: Stored) -> None:
    """Replace the file in one step, for its owner's eyes only. A newer format is left alone."""
    with suppress(OSError, ValueError, msgspec.DecodeError):
        if msgspec.json.decode(path.read_bytes(), type=Stored).format > FORMAT:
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

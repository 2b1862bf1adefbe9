"""The small JSON files that a client keeps between runs. Losing one never stops a game."""

import json
import logging
import os
import tempfile
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Annotated, ClassVar, TypeVar

import msgspec

FORMAT = 1

log = logging.getLogger(__name__)


class Stored(msgspec.Struct, kw_only=True):
    if_lost: ClassVar[str] = "A new one is begun."
    format: Annotated[int, msgspec.Meta(ge=1)] = FORMAT


S = TypeVar("S", bound=Stored)
_DAMAGE = (ValueError, RecursionError, msgspec.ValidationError)


def load(path: Path, kind: type[S]) -> S | None:
    """None if the file is missing, or, with a warning, newer or damaged. The last is set aside."""
    try:
        if _read(path, Stored).format == FORMAT:
            return _read(path, kind)
        problem = "%s is damaged, or is from a newer gamenight. It is left alone, and not used."
        log.warning(problem, path)
        return None
    except OSError:
        return None
    except _DAMAGE as error:
        names = (path.with_name(f"{path.name}.damaged-{n}") for n in count(1))
        kept = next(name for name in names if not name.exists())
        with suppress(OSError):
            path = path.replace(kept)
        log.warning("A saved file is damaged (%s). It is kept as %s. %s", error, path, kind.if_lost)
        return None


def save(path: Path, value: Stored) -> None:
    """Replace the file in one step, for its owner's eyes only. A newer format is left alone."""
    with suppress(OSError, *_DAMAGE):
        if _read(path, Stored).format > FORMAT:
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


def _read(path: Path, kind: type[S]) -> S:
    # Unlike msgspec, `json` reads the byte order marks and the UTF-16 that editors leave.
    return msgspec.convert(json.loads(path.read_bytes()), kind)

"""The small JSON files that a client keeps between runs. Losing one never stops a game."""

import logging
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Annotated, ClassVar, TypeVar

import msgspec

from gamenight_protocol.files.reading import OWN_FILE, TooLarge, read_json
from gamenight_protocol.files.writing import write_private

FORMAT = 1

log = logging.getLogger(__name__)


class Stored(msgspec.Struct, kw_only=True):
    if_lost: ClassVar[str] = "A new one is begun."
    format: Annotated[int, msgspec.Meta(ge=1)] = FORMAT


S = TypeVar("S", bound=Stored)
_DAMAGE = (ValueError, TooLarge, msgspec.ValidationError)


def load(path: Path, kind: type[S]) -> S | None:
    """None if the file is missing, or, with a warning, newer or damaged. The last is set aside."""
    try:
        if _read(path, Stored).format == FORMAT:
            return _read(path, kind)
        problem = "%s is damaged, or is from a newer gamenight. It is left alone, and not used."
        log.warning(problem, path)
        return None
    except _DAMAGE as error:
        names = (path.with_name(f"{path.name}.damaged-{n}") for n in count(1))
        kept = next(name for name in names if not name.exists())
        with suppress(OSError):
            path = path.replace(kept)
        cause = error.strerror if isinstance(error, TooLarge) else error
        log.warning("A saved file is damaged (%s). It is kept as %s. %s", cause, path, kind.if_lost)
        return None
    except OSError:
        return None


def save(path: Path, value: Stored) -> None:
    """Replace the file in one step, for its owner's eyes only. A newer format is left alone."""
    with suppress(OSError, *_DAMAGE):
        if _read(path, Stored).format > FORMAT:
            return
    try:
        write_private(path, msgspec.json.encode(value))
    except OSError as error:
        log.warning("Cannot save %s: %s. Play goes on without it.", path, error.strerror)


def _read(path: Path, kind: type[S]) -> S:
    return msgspec.convert(read_json(path, OWN_FILE), kind)

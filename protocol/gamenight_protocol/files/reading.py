"""Reading a file up to the limit for its kind. docs/limits.md lists the limits for users."""

import errno
import io
import json
import os
from pathlib import Path
from typing import Any, Final, NamedTuple

MIB: Final = 1024 * 1024


class Limit(NamedTuple):
    kind: str
    max_bytes: int

    def check(self, size_bytes: int) -> None:
        if size_bytes > self.max_bytes:
            raise TooLarge(f"it is over {self.max_bytes // MIB} MiB, the limit for {self.kind}")


# A server's longest message holds under three million moves of 2048, which take 210 MiB as a file.
RECORD: Final = Limit("a match record", 256 * MIB)
BACKUP: Final = Limit("a backup", 65_536 * MIB)
RECEIPT: Final = Limit("a receipt", 32 * MIB)
LOAD_REPORT: Final = Limit("a load report", 4 * MIB)
PYTHON_FILE: Final = Limit("a plug-in or a strategy", 4 * MIB)
PACK: Final = Limit("a pack", 4 * MIB)
TLS_FILE: Final = Limit("a certificate or a key", 4 * MIB)
OWN_FILE: Final = Limit("one of gamenight's own files", 4 * MIB)

MAX_JSON_ITEMS: Final = 16_000_000
"""Commas and opening brackets. Each costs up to 100 bytes of memory, however short its text."""


class TooLarge(OSError):
    """Its `strerror` gives the limit, so it is told like any other reason not to read a file."""

    def __init__(self, cause: str) -> None:
        super().__init__(errno.EFBIG, cause)


class BadJson(ValueError):
    """Its text is the cause, as in "it is empty"."""


def read_bytes(path: Path, limit: Limit) -> bytes:
    """Raises `OSError`, which may be `TooLarge`."""
    with path.open("rb") as file, io.BytesIO() as content:
        limit.check(os.fstat(file.fileno()).st_size)
        # A pipe or a device has no size, and may have no end.
        while chunk := file.read(MIB):
            content.write(chunk)
            limit.check(content.tell())
        return content.getvalue()


def read_json(path: Path, limit: Limit) -> Any:
    """Raises `OSError` or `BadJson`."""
    try:
        content = read_bytes(path, limit)
        if sum(map(content.count, b",[{")) > MAX_JSON_ITEMS:
            raise TooLarge(f"it has over {MAX_JSON_ITEMS:,} items, the limit for {limit.kind}")
        # Unlike msgspec, `json` reads the byte order marks and the UTF-16 that editors leave.
        return json.loads(content, object_pairs_hook=_without_repeats)
    except MemoryError:
        raise TooLarge("there is not enough memory for it") from None
    except BadJson:
        raise
    except UnicodeError:
        raise BadJson("it is not text in UTF-8, UTF-16 or UTF-32") from None
    except json.JSONDecodeError as error:
        raise BadJson(_cause(error)) from None
    except (RecursionError, ValueError):
        raise BadJson("it nests too deeply, or holds a number that is too long") from None


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    # A reader would believe the first of two values, and the program the last.
    fields: dict[str, Any] = {}
    for key, value in pairs:
        if key in fields:
            raise BadJson(f"the key {key!r} appears twice in one object")
        fields[key] = value
    return fields


def _cause(error: json.JSONDecodeError) -> str:
    text, where = error.doc, f"at line {error.lineno}, column {error.colno}"
    if not text or text.isspace():
        return "it is empty"
    if text.startswith("<"):
        return "it is a page, and not JSON"
    if error.pos == len(text) or error.msg.startswith("Unterminated"):
        return f"it is cut short {where}"
    return f"it is not JSON ({error.msg}) {where}"

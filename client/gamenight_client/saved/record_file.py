"""A finished match as a JSON file, which may since have been through any editor."""

import json
from pathlib import Path
from typing import Any, Final

import msgspec

from gamenight_protocol.errors import GamenightError
from gamenight_protocol.records import MatchRecord
from gamenight_protocol.text import excerpt

FORMAT: Final = "gamenight-record"
VERSION: Final = 1


class _Damaged(Exception):
    pass


def save_record(record: MatchRecord, file: Path) -> None:
    """Never replaces a file that holds anything else."""
    document = {"format": FORMAT, "version": VERSION} | msgspec.to_builtins(record)
    # All ASCII, so that no editor's choice of encoding can alter a name.
    content = (json.dumps(document, indent=2) + "\n").encode()
    try:
        if file.is_file() and file.stat().st_size and file.read_bytes() != content:
            raise GamenightError(f"{file} already exists. Delete it, or choose another name.")
        file.write_bytes(content)
    except OSError as error:
        raise GamenightError(f"Cannot write {file}: {error.strerror}.") from error


def load_record(file: Path) -> MatchRecord:
    try:
        document = _parse(file.read_bytes())
        _check_header(document, file)
        return msgspec.convert(document, MatchRecord)
    except OSError as error:
        raise GamenightError(f"Cannot read {file}: {error.strerror}.") from error
    except (_Damaged, msgspec.ValidationError) as error:
        raise GamenightError(
            f"{file} is damaged: {excerpt(str(error))}. "
            "Save it again with `gamenight replay ADDRESS --match N --save FILE`."
        ) from None


def _parse(content: bytes) -> Any:
    try:
        text = content.decode(json.detect_encoding(content))
        if not text.strip():
            raise _Damaged("it is empty")
        document = json.loads(text, object_pairs_hook=_without_repeats)
        msgspec.msgpack.encode(document)  # raises for what no server can have sent
    except UnicodeError:
        raise _Damaged("it is not text in UTF-8, UTF-16 or UTF-32") from None
    except json.JSONDecodeError as error:
        cut_short = not text[error.pos :].strip() or error.msg.startswith("Unterminated")
        cause = "it is cut short" if cut_short else f"it is not JSON ({error.msg})"
        raise _Damaged(f"{cause} at line {error.lineno}, column {error.colno}") from None
    except (RecursionError, OverflowError, ValueError):
        raise _Damaged("it nests too deeply, or holds a number that is too long") from None
    return document


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    # A reader would believe the first of two values, and the program the last.
    fields: dict[str, Any] = {}
    for key, value in pairs:
        if key in fields:
            raise _Damaged(f"the key {key!r} appears twice in one object")
        fields[key] = value
    return fields


def _check_header(document: Any, file: Path) -> None:
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise GamenightError(
            f'{file} is not a match record: it lacks "format": "{FORMAT}". '
            "Records are written by `gamenight replay --save`."
        )
    version = document.get("version")
    if type(version) is not int or version < 1:
        raise _Damaged('"version" must be a whole number from 1')
    if version > VERSION:
        raise GamenightError(
            f"{file} is a record of version {version}, and this gamenight reads up to version "
            f"{VERSION}. Upgrade gamenight."
        )

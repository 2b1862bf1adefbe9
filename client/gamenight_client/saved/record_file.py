"""A finished match as a JSON file, which may since have been through any editor."""

import json
from pathlib import Path
from typing import Any, Final

import msgspec

from gamenight_protocol.errors import GamenightError
from gamenight_protocol.files.reading import RECORD, BadJson, read_bytes, read_json
from gamenight_protocol.files.writing import write_public
from gamenight_protocol.records import MatchRecord
from gamenight_protocol.text import excerpt

FORMAT: Final = "gamenight-record"
VERSION: Final = 1


def encode_record(record: MatchRecord) -> bytes:
    document = {"format": FORMAT, "version": VERSION} | msgspec.to_builtins(record)
    # All ASCII, so that no editor's choice of encoding can alter a name.
    return (json.dumps(document, indent=2) + "\n").encode()


def save_record(record: MatchRecord, file: Path) -> None:
    """Never replaces a file that holds anything else."""
    content = encode_record(record)
    try:
        RECORD.check(len(content))
        size = file.stat().st_size if file.is_file() else 0
        if size and (size != len(content) or read_bytes(file, RECORD) != content):
            raise GamenightError(f"{file} already exists. Delete it, or choose another name.")
        write_public(file, content)
    except OSError as error:
        raise GamenightError(f"Cannot write {file}: {error.strerror}.") from error


def load_record(file: Path) -> MatchRecord:
    try:
        document = read_json(file, RECORD)
        _check_header(document, file)
        _check_sendable(document)
        return msgspec.convert(document, MatchRecord)
    except OSError as error:
        raise GamenightError(f"Cannot read {file}: {error.strerror}.") from error
    except (BadJson, msgspec.ValidationError) as error:
        raise GamenightError(
            f"{file} is damaged: {excerpt(str(error))}. "
            "Save it again with `gamenight replay ADDRESS --match N --save FILE`."
        ) from None


def _check_sendable(document: Any) -> None:
    """JSON can hold what no server can have sent, and no terminal can show."""
    try:
        msgspec.msgpack.encode(document)
    except UnicodeError:
        raise BadJson("it holds an escape that is not text in UTF-8") from None
    except (RecursionError, OverflowError):
        raise BadJson("it nests too deeply, or holds a number that is too long") from None


def _check_header(document: Any, file: Path) -> None:
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise GamenightError(
            f'{file} is not a match record: it lacks "format": "{FORMAT}". '
            "Records are written by `gamenight replay --save`."
        )
    version = document.get("version")
    if type(version) is not int or version < 1:
        raise BadJson('"version" must be a whole number from 1')
    if version > VERSION:
        raise GamenightError(
            f"{file} is a record of version {version}, and this gamenight reads up to version "
            f"{VERSION}. Upgrade gamenight."
        )

"""Finding out, without changing a byte, whether a journal is all that it was."""

import re
import sqlite3
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path, PurePath
from typing import NamedTuple

from gamenight_server.storage import wal
from gamenight_server.storage.checksums import is_sound
from gamenight_server.storage.errors import Damaged, JournalError
from gamenight_server.storage.files import FILE_NAME, LOG_NAME, MARK_NAME
from gamenight_server.storage.mark import read_counts
from gamenight_server.storage.schema import (
    APPLICATION_ID,
    FIRST_WITH_CHECKSUMS,
    connect,
    layout_of,
    migrate,
    version_of,
)

_WRITER_OFFSET = 18
"""Of the byte in SQLite's header that says which versions may write. Reading never checks it."""


class Findings(NamedTuple):
    version: int = 0
    """0 if there is no journal yet."""
    rows_damaged: bool = False
    commits_missing: int = 0
    log_damaged: bool = False
    """Whether any of those had been on the disk, out of a power cut's reach."""


def inspect(folder: Path, migrations: Sequence[str]) -> Findings:
    """Raises `JournalError` or `sqlite3.Error` for one that cannot be opened."""
    path, log, expected = folder / FILE_NAME, folder / LOG_NAME, read_counts(folder)
    # SQLite would silently delete a log that it cannot use.
    if not wal.is_sound_header(header := wal.header_of(log)):
        raise Damaged(folder, f"the header of {LOG_NAME} fails its checksum")
    if not (path.exists() and path.stat().st_size):
        if header:
            raise Damaged(folder, f"{FILE_NAME} is missing or empty, yet {LOG_NAME} tells of it")
        if expected.synced:
            raise JournalError(
                f"{path} is missing or empty, yet {MARK_NAME} tells of it. Put it back, or use "
                "`gamenight restore` with a backup. To start afresh, move the folder away."
            )
        return Findings()
    # Read-only, since closing a writable connection would fold the write-ahead log into the file.
    uri = f"{sqlite_uri(path.resolve())}?{'mode=ro' if log.exists() else 'immutable=1'}"
    with closing(connect(uri)) as database:
        version = _check_format(database, path, migrations)
        with path.open("rb") as file:
            if file.read(_WRITER_OFFSET + 1)[_WRITER_OFFSET:] > b"\x02":
                raise Damaged(folder, f"the header of {FILE_NAME} forbids writing")
        if not version and expected.synced:
            raise Damaged(folder, f"all its commits were in {LOG_NAME}, and none can be read")
        indexes_agree = _passes(database, "integrity_check")
        if not indexes_agree and not _passes(database, "quick_check"):
            raise Damaged(folder, f"{FILE_NAME} fails SQLite's integrity check")
        if version < FIRST_WITH_CHECKSUMS:
            return Findings(version, not indexes_agree)
        commits = commits_in(database)
        return Findings(
            version,
            rows_damaged=not (indexes_agree and rows_are_sound(database)),
            commits_missing=max(0, max(expected) - commits),
            log_damaged=commits < expected.synced,
        )


def commits_in(database: sqlite3.Connection) -> int:
    return int(database.execute("SELECT max(number) FROM backlog").fetchone()[0] or 0)


def rows_are_sound(database: sqlite3.Connection) -> bool:
    return all(
        all(map(is_sound, database.execute(f"SELECT * FROM {table}")))
        for table in layout_of(database)
    )


def _check_format(database: sqlite3.Connection, path: Path, migrations: Sequence[str]) -> int:
    version, layout = version_of(database), layout_of(database)
    with closing(connect(":memory:")) as model:
        migrate(model, migrations[:version])
        if 0 <= version <= len(migrations) and layout == layout_of(model):
            return version
    if database.execute("PRAGMA application_id").fetchone()[0] != APPLICATION_ID:
        raise JournalError(f"{path} is not a gamenight journal. Pick another folder with --data.")
    if version > len(migrations):
        raise JournalError(
            f"{path} was written by a newer gamenight (format {version}; this one reads up to "
            f"{len(migrations)}). Upgrade gamenight, or pick another folder with --data. "
            "If no newer one has used it, it is damaged: see `gamenight backup --salvage`."
        )
    raise Damaged(path.parent, f"{FILE_NAME} does not have the tables of format {version}")


def _passes(database: sqlite3.Connection, check: str) -> bool:
    return bool(database.execute(f"PRAGMA {check}(1)").fetchone()[0] == "ok")


def sqlite_uri(path: PurePath) -> str:
    """SQLite refuses a host in a URI, so a network share's goes into the path."""
    return re.sub("^file://(?!/)", "file:////", path.as_uri())

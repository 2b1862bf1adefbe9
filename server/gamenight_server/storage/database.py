"""Opening the journal's SQLite file: alone, checked, and in today's format."""

import sqlite3
from collections.abc import Sequence
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Final

from gamenight_server.storage.errors import FolderInUse, JournalError
from gamenight_server.storage.schema import APPLICATION_ID, MIGRATIONS

FILE_NAME: Final = "journal.sqlite3"
LOG_NAME: Final = f"{FILE_NAME}-wal"
# SQLite's two magic numbers, and what a crash leaves of a log that had only just been made.
_LOG_BEGINNINGS: Final = (b"\x37\x7f\x06\x82", b"\x37\x7f\x06\x83", bytes(4), b"")


def open_database(
    folder: Path | None, migrations: Sequence[str] = MIGRATIONS
) -> sqlite3.Connection:
    """With no folder it lives in memory. A file that is refused is left as it was."""
    if folder is None:
        database = sqlite3.connect(":memory:", isolation_level=None)
        _migrate(database, migrations)
        return database
    path = folder / FILE_NAME
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        has_log = _check_log(path)
        if path.exists():
            _inspect(path, len(migrations), has_log=has_log)
        else:
            path.touch(mode=0o600)  # it holds the secrets of running matches
        return _take_over(path, migrations)
    except OSError as error:
        problem = (
            f"Cannot use {folder} as the data folder: {error.strerror}. Pick another with --data."
        )
        raise JournalError(problem) from error
    except sqlite3.Error as error:
        raise _explain(error, path) from error


def _check_log(path: Path) -> bool:
    """Whether there is a write-ahead log. SQLite would silently delete one that it cannot use."""
    log = path.with_name(LOG_NAME)
    if not log.exists():
        return False
    with log.open("rb") as file:
        beginning = file.read(4)
    if beginning not in _LOG_BEGINNINGS:
        raise sqlite3.DatabaseError(f"{log.name} is not its log")
    if beginning and not (path.exists() and path.stat().st_size):
        raise sqlite3.DatabaseError(f"it is missing or empty, yet {log.name} holds changes to it")
    return True


def _inspect(path: Path, newest_version: int, *, has_log: bool) -> None:
    # Read-only, since closing a writable connection would fold the write-ahead log into the file.
    uri = f"{path.resolve().as_uri()}?{'mode=ro' if has_log else 'immutable=1'}"
    with closing(sqlite3.connect(uri, uri=True, timeout=0)) as database:
        if _ask(database, "SELECT count(*) FROM sqlite_master") == 0:
            return
        if _ask(database, "PRAGMA application_id") != APPLICATION_ID:
            raise JournalError(
                f"{path} is not a gamenight journal. Pick another folder with --data."
            )
        if (version := _ask(database, "PRAGMA user_version")) > newest_version:
            raise JournalError(
                f"{path} was written by a newer gamenight (format {version}; this one reads up to "
                f"{newest_version}). Upgrade gamenight, or pick another folder with --data."
            )
        if database.execute("PRAGMA quick_check(1)").fetchone()[0] != "ok":
            raise sqlite3.DatabaseError("it fails SQLite's integrity check")


def _take_over(path: Path, migrations: Sequence[str]) -> sqlite3.Connection:
    with ExitStack() as on_failure:
        database = sqlite3.connect(path, isolation_level=None, timeout=0)
        on_failure.callback(database.close)
        # This lock ends with the process, however that ends, and makes commits cheaper too.
        database.execute("PRAGMA locking_mode = EXCLUSIVE")
        database.execute("PRAGMA wal_autocheckpoint = 4000")  # pages; play stops for each
        # Some builds would write zeros over every page that is freed.
        database.execute("PRAGMA secure_delete = FAST")
        database.execute("PRAGMA journal_mode = WAL")
        database.execute("PRAGMA synchronous = NORMAL")
        database.executescript("BEGIN EXCLUSIVE; COMMIT")
        _migrate(database, migrations)
        on_failure.pop_all()
    return database


def _migrate(database: sqlite3.Connection, migrations: Sequence[str]) -> None:
    """All the steps or none."""
    if steps := migrations[_ask(database, "PRAGMA user_version") :]:
        database.executescript(
            f"BEGIN; {';'.join(steps)}; PRAGMA application_id = {APPLICATION_ID};"
            f"PRAGMA user_version = {len(migrations)}; COMMIT"
        )


def _ask(database: sqlite3.Connection, query: str) -> int:
    return int(database.execute(query).fetchone()[0])


def _explain(error: sqlite3.Error, path: Path) -> JournalError:
    if getattr(error, "sqlite_errorname", "").startswith("SQLITE_BUSY"):
        return FolderInUse(
            f"Another gamenight server is using {path.parent}. "
            "Stop it, or pick another folder with --data."
        )
    if isinstance(error, sqlite3.OperationalError):
        return JournalError(
            f"Cannot open {path}: {error}. Check that the disk has room, and the permissions."
        )
    return JournalError(
        f"{path} is damaged ({error}), and has been left untouched. "
        "Restore it from a backup, or pick another folder with --data."
    )

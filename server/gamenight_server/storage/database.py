"""Opening the journal's SQLite file: alone, checked, and in today's format."""

import logging
import sqlite3
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Final

from gamenight_protocol.text import excerpt
from gamenight_server.storage.errors import Damaged, FolderInUse, JournalError, salvage_advice
from gamenight_server.storage.files import FILE_NAME, LOG_NAME, MARK_NAME, keep_copy
from gamenight_server.storage.inspection import Findings, inspect, sqlite_uri
from gamenight_server.storage.salvage import mend
from gamenight_server.storage.schema import MIGRATIONS, connect, migrate, version_of

SHARED_BY_THREADS: Final = sys.platform != "win32"
"""Whether SQLite can keep a file to one process, and yet let that have two connections."""

log = logging.getLogger("gamenight")


def open_database(
    folder: Path | None, migrations: Sequence[str] = MIGRATIONS
) -> sqlite3.Connection:
    """With no folder it lives in memory.

    A journal that is refused is left as it was. One to be migrated or mended is copied first.
    """
    if folder is None:
        database = connect(":memory:")
        migrate(database, migrations)
        return database
    with explaining_failures(folder), ExitStack() as on_failure:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        found = inspect(folder, migrations)
        kept = _keep_copy(folder, found, len(migrations))
        if not (path := folder / FILE_NAME).exists():
            path.touch(mode=0o600)  # it holds the secrets of running matches
        database = connect_to_journal(folder)
        on_failure.callback(database.close)
        _take_over(database)
        migrate(database, migrations)
        if found.commits_missing:
            (folder / MARK_NAME).unlink()  # it has told what it knew
        if found.rows_damaged:
            lost = "; ".join(mend(database)) or "nothing"
            problem = "%s was damaged. Lost: %s. The rest is served. The old file is in %s."
            log.error(problem, path, lost, kept)
        on_failure.pop_all()
    return database


def connect_to_journal(folder: Path) -> sqlite3.Connection:
    """Its lock keeps other processes out, ends with this one, and costs a commit nothing."""
    uri = sqlite_uri((folder / FILE_NAME).resolve())
    database = connect(f"{uri}?vfs=unix-excl" if SHARED_BY_THREADS else uri)
    with ExitStack() as on_failure:
        on_failure.callback(database.close)
        if not SHARED_BY_THREADS:
            database.execute("PRAGMA locking_mode = EXCLUSIVE")
        # Without these, macOS leaves what is synced in the drive's cache.
        database.execute("PRAGMA fullfsync = ON")
        database.execute("PRAGMA checkpoint_fullfsync = ON")
        database.execute("PRAGMA journal_mode = WAL")
        database.execute("PRAGMA synchronous = NORMAL")
        database.execute("PRAGMA wal_autocheckpoint = 0")  # see checkpoints.py
        on_failure.pop_all()
    return database


@contextmanager
def explaining_failures(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        problem = (
            f"Cannot use {folder} as the data folder: {error.strerror}. Pick another with --data."
        )
        raise JournalError(problem) from error
    except (sqlite3.Error, UnicodeError) as error:  # the latter, if SQLite quotes damaged text
        raise _explain(error, folder) from error


def _keep_copy(folder: Path, found: Findings, newest: int) -> Path | None:
    if found.log_damaged:
        kept = keep_copy(folder, "damaged")
        log.error(
            "The last %d commits are missing, though the disk had confirmed them: %s is damaged, "
            "cut short or gone. Play goes on from before them. The old files are in %s.\n%s",
            *(found.commits_missing, folder / LOG_NAME, kept, salvage_advice(kept)),
        )
    elif found.commits_missing:
        kept = keep_copy(folder, "cut-short")
        log.warning(
            "The last %d commits are not in %s, as happens in a power cut. Play goes on from "
            "before them. The files as they were are in %s.",
            *(found.commits_missing, folder / LOG_NAME, kept),
        )
    elif found.rows_damaged:
        kept = keep_copy(folder, "damaged")
    elif 0 < found.version < newest:
        kept = keep_copy(folder, f"format-{found.version}")
        log.info("Migrating the journal to format %d. The old one is kept in %s.", newest, kept)
    else:
        return None
    return kept


def _take_over(database: sqlite3.Connection) -> None:
    # Some builds would write zeros over every page that is freed.
    database.execute("PRAGMA secure_delete = FAST")
    version_of(database)  # a first read, while the log's index can still be made for sharing
    # This fails even if the other server is in this process.
    database.executescript("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; COMMIT")
    if SHARED_BY_THREADS:
        database.executescript("PRAGMA locking_mode = NORMAL; PRAGMA busy_timeout = 1000")
        version_of(database)


def _explain(error: Exception, folder: Path) -> JournalError:
    name = getattr(error, "sqlite_errorname", "")
    if name.startswith("SQLITE_BUSY"):
        return FolderInUse(
            f"Another gamenight server is using {folder}. "
            "Stop it, or pick another folder with --data."
        )
    if isinstance(error, sqlite3.OperationalError) and name != "SQLITE_ERROR":
        return JournalError(
            f"Cannot open {folder / FILE_NAME}: {error}. "
            "Check that the disk has room, and the permissions."
        )
    return Damaged(folder, f"{FILE_NAME} cannot be read ({excerpt(str(error))})")

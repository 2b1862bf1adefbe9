"""Opening the journal's SQLite file, which is first checked, then locked and migrated."""

import logging
import sqlite3
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

from filelock import BaseFileLock, FileLock

from gamenight_protocol.files.writing import making_folder
from gamenight_server.storage import files
from gamenight_server.storage.doubt import mark_every_room_in_doubt
from gamenight_server.storage.errors import Damaged, explaining_failures
from gamenight_server.storage.files import FILE_NAME
from gamenight_server.storage.inspection import Findings, inspect
from gamenight_server.storage.salvage import salvage
from gamenight_server.storage.schema import MIGRATIONS, connect, migrate

log = logging.getLogger("gamenight")


def open_database(
    folder: Path | None, migrations: Sequence[str] = MIGRATIONS
) -> sqlite3.Connection:
    """With no folder, the database lives in memory.

    A journal that is refused is left as it was. One to be migrated or salvaged is copied first.
    """
    if folder is None:
        database = connect(":memory:")
        migrate(database, migrations)
        return database
    path = folder / FILE_NAME
    with (
        explaining_failures(folder),
        making_folder(folder, private=True),
        ExitStack() as on_failure,
    ):
        if (folder / files.NEW_FILE_NAME).exists():
            with _salvage_lock(folder):
                files.finish_installing(folder)
        try:
            found = inspect(folder, migrations)
        except Damaged:
            found = _salvage_in_place(folder)
        if 0 < found.version < (newest := len(migrations)):
            kept = files.keep_copy(folder, f"format-{found.version}")
            log.info("Migrating the journal to format %d. The old one is kept in %s.", newest, kept)
        if not path.exists():
            path.touch(mode=0o600)  # it holds the secrets of running matches
        database = connect(path)
        on_failure.callback(database.close)
        _lock_and_configure(database)
        files.remove_drafts(folder)
        migrate(database, migrations)
        if found.lacks_its_mark:
            mark_every_room_in_doubt(database)
            log.warning(
                "%s has no sound mark beside it, though its server never stopped. If it was copied "
                "during play, it lacks the last few seconds before that, and all play since.",
                path,
            )
        on_failure.pop_all()
    return database


def _salvage_in_place(folder: Path) -> Findings:
    with _salvage_lock(folder):
        try:
            return inspect(folder)  # another start may have got there first
        except Damaged as damage:
            with files.scratch_folder(folder) as scratch:
                draft, lost = salvage(folder, scratch)
                kept = files.keep_copy(folder, "damaged")
                # This is logged first: once the files are replaced, no later start could report it.
                log.error(
                    "The journal in %s was damaged: %s. %s The damaged files are kept in %s.",
                    folder,
                    damage,
                    f"Lost: {'; '.join(lost)}. The rest is served." if lost else "Nothing is lost.",
                    kept,
                )
                files.install_journal(draft, folder)
    return Findings(len(MIGRATIONS))


def _salvage_lock(folder: Path) -> BaseFileLock:
    return FileLock(folder / files.SALVAGE_LOCK_NAME, mode=0o600)


def _lock_and_configure(database: sqlite3.Connection) -> None:
    # This lock keeps other processes out, ends with this one, and costs a commit nothing.
    database.executescript("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; COMMIT")
    for pragma in (
        # Without these two, macOS leaves what is synced in the drive's cache.
        "fullfsync = ON",
        "checkpoint_fullfsync = ON",
        "journal_mode = WAL",
        # A thread syncs each commit and makes the checkpoints: see syncing.py.
        "synchronous = NORMAL",
        "wal_autocheckpoint = 0",
        # Some builds would shorten the log each time, or write zeros over each page that is freed.
        "journal_size_limit = -1",
        "secure_delete = FAST",
        # What a power cut left of a commit must not linger beyond the log's end.
        "wal_checkpoint(TRUNCATE)",
    ):
        database.execute(f"PRAGMA {pragma}").fetchall()

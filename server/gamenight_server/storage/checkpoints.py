"""Folding the write-ahead log into the journal's file, all but the last of it off the loop.

The log begins anew only at a commit that finds all of it folded in, which it never is while play
goes on. So a thread folds in the bulk, and then the loop the few pages that have come meanwhile.

They strictly take turns, once for each log. Before SQLite 3.51.3, a second checkpoint that starts
just as the log begins anew can lose commits, which is known as the WAL-reset bug.
"""

import sqlite3
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Final

from filelock import FileLock, Timeout

from gamenight_server.storage import files, wal
from gamenight_server.storage.database import SHARED_BY_THREADS, connect_to_journal

LONG_LOG_PAGES: Final = 4000
LONGS_A_BACKUP_MAY_WAIT: Final = 16
"""So that a backup that has been suspended cannot let the log fill the disk."""


class Checkpoints:
    def __init__(self, folder: Path, database: sqlite3.Connection) -> None:
        self.failure: Exception | None = None
        """It is final, like that of a sync."""
        self._folder, self._database = folder, database
        self._log = folder / files.LOG_NAME
        self._begun = False
        self._finished_log = b""
        """The header of the last log that was folded in."""
        with ExitStack() as stack:
            self._file = stack.enter_context((folder / files.FILE_NAME).open("r+b", buffering=0))
            # Closing that drops this process's locks on the file, so the journal must close first.
            stack.callback(database.close)
            self._second: sqlite3.Connection | None = None
            if SHARED_BY_THREADS:
                self._second = stack.enter_context(closing(connect_to_journal(folder)))
            self._held = stack.pop_all()

    def begin_if_due(self) -> None:
        """The thread's part. It may raise `OSError`."""
        if self._begun or wal.header_of(self._log) == self._finished_log:
            return
        longs = LONGS_A_BACKUP_MAY_WAIT if is_being_copied(self._folder) else 1
        if wal.reaches(self._log, longs * LONG_LOG_PAGES):
            if self._second:
                self._fold_in(self._second)
                files.sync(self._file.fileno())  # SQLite does not, if the log has grown meanwhile
            self._begun = True

    def finish_if_begun(self) -> None:
        """The loop's part, after a commit."""
        if self._begun and not self.failure and (header := self._fold_in(self._database)):
            self._finished_log, self._begun = header, False

    def close(self) -> None:
        """This closes the journal too."""
        self._held.close()

    def _fold_in(self, database: sqlite3.Connection) -> bytes | None:
        """The log's header, if all of it is in. On a full disk the log goes on while it can."""
        try:
            ((busy, pages, folded),) = database.execute("PRAGMA wal_checkpoint").fetchall()
            return None if busy or folded < pages else wal.header_of(self._log)
        except (sqlite3.Error, OSError) as error:
            if getattr(error, "sqlite_errorcode", None) != sqlite3.SQLITE_FULL:
                self.failure = error
            return None


def is_being_copied(folder: Path) -> bool:
    """A backup holds this lock if checkpoints keep overtaking it."""
    try:
        if (lock := folder / files.BACKUP_LOCK_NAME).exists():
            with FileLock(lock, timeout=0, mode=0o600):
                pass
    except OSError as error:
        return isinstance(error, Timeout)
    return False

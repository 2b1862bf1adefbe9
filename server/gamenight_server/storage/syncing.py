"""The thread that waits for the disk, so that the event loop need not.

It syncs the write-ahead log after each commit. Every few seconds it also borrows the connection
for a checkpoint, which copies the log into the journal's file.
"""

import sqlite3
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress
from functools import partial
from math import inf
from pathlib import Path
from queue import SimpleQueue
from threading import Event, Thread
from time import monotonic, perf_counter

from gamenight_protocol.files import writing
from gamenight_server.storage import files
from gamenight_server.storage.erasing import erase, needs_erasing
from gamenight_server.storage.inspection import commits_in
from gamenight_server.storage.journal import Disk
from gamenight_server.storage.mark import Mark
from gamenight_server.storage.schema import version_of


class Syncer(Disk):
    """The constructor syncs the commits so far and the mark, and may raise `OSError`."""

    def __init__(
        self,
        folder: Path,
        database: sqlite3.Connection,
        on_progress: Callable[[], object],
        on_confirmed: Callable[[float], None],
    ) -> None:
        """The thread calls `on_progress` after any job, and `on_confirmed` with a commit's time."""
        self.failure: Exception | None = None
        """A failure is final: the system may drop what it could not write, and say so only once."""
        self._database = database
        self._on_progress, self._on_confirmed = on_progress, on_confirmed
        self._jobs: SimpleQueue[tuple[Callable[[], None], Event | None] | None] = SimpleQueue()
        """A job's event is set after it, even if it fails. None ends the thread."""
        self._working_since = inf
        self._connection_free = Event()
        self._written = self._synced = self._checkpointed = commits_in(database)
        with ExitStack() as stack:
            # Closing a file drops this process's locks on it, but SQLite has none on the log.
            self._log = stack.enter_context((folder / files.LOG_NAME).open("r+b", buffering=0))
            self._mark = stack.enter_context(closing(Mark(folder)))
            writing.sync(self._log.fileno())
            self._mark.set(self._synced)
            self._mark.sync()
            writing.sync_names(folder)
            self._files = stack.pop_all()
        self._connection_free.set()
        self._thread = Thread(target=self._run, name="journal sync", daemon=True)
        self._thread.start()

    @property
    def confirmed(self) -> bool:
        return self._synced == self._written

    @property
    def checkpointing(self) -> bool:
        return not self._connection_free.is_set()

    @property
    def needs_checkpoint(self) -> bool:
        return self._checkpointed < self._written

    @property
    def busy_seconds(self) -> float:
        """How long the disk has been at its present job."""
        return max(0, monotonic() - self._working_since)

    def note_commit(self, number: int, began: float) -> None:
        self._written = number
        self._jobs.put((partial(self._sync, number, began), None))

    def begin_checkpoint(self, *, may_erase: bool = False) -> None:
        """No transaction may be open. Erasing a forgotten name can make it take much longer."""
        self._connection_free.clear()
        self._jobs.put((partial(self._checkpoint, may_erase), self._connection_free))

    def wait_for_connection(self) -> None:
        self._connection_free.wait()

    def wait(self) -> None:
        """Block until every job has been done, or has failed."""
        self._jobs.put((lambda: None, done := Event()))
        done.wait()

    def erase_mark(self) -> None:
        """Play goes on in other files, so a server that opens these must see they are stale."""
        with suppress(OSError):
            self._mark.erase()

    def close(self) -> None:
        self._jobs.put(None)
        self._thread.join()
        self._files.close()

    def _run(self) -> None:
        for job, done in iter(self._jobs.get, None):
            self._working_since = monotonic()
            try:
                if not self.failure:
                    job()
            except Exception as error:
                self.failure = error
            self._working_since = inf
            if done:
                done.set()
            self._on_progress()

    def _sync(self, number: int, began: float) -> None:
        writing.sync(self._log.fileno())
        self._mark.set(number)
        self._on_confirmed(perf_counter() - began)
        self._synced = number

    def _checkpoint(self, may_erase: bool) -> None:
        try:
            if may_erase and needs_erasing(self._database):
                erase(self._database)
            self._database.execute("PRAGMA wal_checkpoint").fetchall()
            # The next write begins the log anew, which takes a sync. So that write is made here.
            self._database.execute(f"PRAGMA user_version = {version_of(self._database)}")
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_FULL:  # the log goes on while it can
                raise
        else:
            self._checkpointed = self._synced

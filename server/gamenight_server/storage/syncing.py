"""Pushing the write-ahead log to the disk, in a thread, so that play need not wait for it.

SQLite itself does so only at a checkpoint. Doing it early and often leaves a power cut little to
take.
"""

from collections.abc import Callable
from contextlib import ExitStack, closing
from math import inf
from pathlib import Path
from threading import Event, Thread
from time import monotonic
from typing import Final

from gamenight_server.storage import files
from gamenight_server.storage.mark import Counter

SYNC_INTERVAL_SECONDS: Final = 0.1
STUCK_SECONDS: Final = 20
"""A memory card or a busy disk can take several."""


class Syncer:
    """It keeps the mark. Making one syncs the commits so far, and may raise `OSError`."""

    def __init__(self, folder: Path, commits: int, after_sync: Callable[[], None]) -> None:
        self._after_sync = after_sync
        self.failure: OSError | None = None
        """It is final: the system may drop what it could not write, and say so only once."""
        self._behind, self._closed = Event(), Event()
        self._working_since = inf
        with ExitStack() as stack:
            # Closing a file drops this process's locks on it, but SQLite has none on the log.
            self._log = stack.enter_context((folder / files.LOG_NAME).open("r+b", buffering=0))
            self._written = stack.enter_context(closing(Counter(folder, "written")))
            self._synced = stack.enter_context(closing(Counter(folder, "synced")))
            self._commits = commits
            self._written.set(commits)
            self._sync()
            self._files = stack.pop_all()
        self._thread = Thread(target=self._run, name="journal sync", daemon=True)
        self._thread.start()

    @property
    def stuck(self) -> bool:
        return monotonic() - self._working_since > STUCK_SECONDS

    def note_commit(self, number: int) -> None:
        self._commits = number
        try:
            self._written.set(number)
        except OSError as error:
            self.failure = error
        if not self._behind.is_set():
            self._behind.set()

    def close(self) -> None:
        self._closed.set()
        self._behind.set()
        self._thread.join()
        self._files.close()

    def _run(self) -> None:
        while not (self._closed.is_set() or self.failure):
            self._behind.wait()
            self._behind.clear()
            self._working_since = monotonic()
            try:
                self._sync()
                self._after_sync()
            except OSError as error:
                self.failure = error
            self._working_since = inf
            self._closed.wait(SYNC_INTERVAL_SECONDS)

    def _sync(self) -> None:
        commits = self._commits
        files.sync(self._log.fileno())
        self._synced.set(commits)

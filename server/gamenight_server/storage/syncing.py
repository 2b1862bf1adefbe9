"""Pushing the write-ahead log to the disk, in a thread, so that play need not wait for it.

SQLite itself does so only at a checkpoint, and stops play meanwhile. Doing it early and often
leaves the checkpoint little to wait for, and a power cut little to take.
"""

import os
from contextlib import suppress
from pathlib import Path
from threading import Event, Thread
from typing import Final

SYNC_INTERVAL_SECONDS: Final = 0.1


class Syncer:
    def __init__(self, log: Path) -> None:
        self._log = log
        self._behind, self._closed = Event(), Event()
        self._thread = Thread(target=self._run, name="journal sync", daemon=True)
        self._thread.start()

    def note_commit(self) -> None:
        if not self._behind.is_set():
            self._behind.set()

    def close(self) -> None:
        self._closed.set()
        self._behind.set()
        self._thread.join()

    def _run(self) -> None:
        while not self._closed.is_set():
            self._behind.wait()
            self._behind.clear()
            # Closing a file drops this process's locks on it, but SQLite has none on the log.
            # A disk that fails is reported by SQLite's own writes.
            with suppress(OSError), self._log.open("r+b", buffering=0) as log:
                getattr(os, "fdatasync", os.fsync)(log.fileno())
            self._closed.wait(SYNC_INTERVAL_SECONDS)

"""A running server's data folder: opening it, noticing when it fails, and repairing it."""

import logging
import os
import sqlite3
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress
from math import inf
from pathlib import Path
from typing import Final

from gamenight_protocol.files.writing import making_folder
from gamenight_server.storage import files
from gamenight_server.storage.backup import is_being_copied
from gamenight_server.storage.database import open_database
from gamenight_server.storage.errors import JournalError, explaining_failures, reason_for
from gamenight_server.storage.files import FILE_NAME, LOG_NAME, MARK_NAME
from gamenight_server.storage.inspection import inspect
from gamenight_server.storage.journal import SqliteJournal
from gamenight_server.storage.salvage import finish_draft
from gamenight_server.storage.schema import connect
from gamenight_server.storage.syncing import Syncer

CHECKPOINT_SECONDS: Final = 3
"""How long a commit may be in the log alone. It also bounds the log's size."""
MAX_CHECKPOINT_DELAY_SECONDS: Final = 300
"""A backup may delay checkpoints this long. A suspended one must not let the log fill the disk."""
SMALL_JOURNAL_BYTES: Final = 4 * 2**20
STUCK_SECONDS: Final = 20
"""A memory card or a busy disk can take several seconds over a sync, and still be working."""

log = logging.getLogger("gamenight")


class Store:
    """With no folder, the journal lives in memory. Every method may raise `JournalError`."""

    def __init__(
        self,
        folder: Path | None,
        on_progress: Callable[[], object] = lambda: None,
        on_confirmed: Callable[[float], None] = lambda seconds: None,
    ) -> None:
        """Both functions are called from another thread, as `Syncer` says."""
        self._folder = folder
        self._callbacks = on_progress, on_confirmed
        self._syncer: Syncer | None = None
        self._opened: dict[Path, os.stat_result] = {}
        self._sizes: dict[Path, int] = {}
        """Between two checkpoints, none of the files gets shorter."""
        self._checkpoint_due = inf
        self._open()

    def journal(self) -> SqliteJournal:
        return SqliteJournal(self.database, self._syncer)

    @property
    def checkpointing(self) -> bool:
        """While this is true, any use of the journal's tables blocks."""
        return self._syncer is not None and self._syncer.checkpointing

    @property
    def busy_seconds(self) -> float:
        return self._syncer.busy_seconds if self._syncer else 0

    @property
    def is_small(self) -> bool:
        """Whether writing the journal anew would take only a moment."""
        with suppress(OSError):
            if self._folder:
                return (self._folder / FILE_NAME).stat().st_size <= SMALL_JOURNAL_BYTES
        return True

    def checkpoint_if_due(self, now: float, is_idle: Callable[[], bool] = lambda: False) -> None:
        """Call this straight after a commit, or a flush that had none to make."""
        if not (self._folder and self._syncer and self._syncer.needs_checkpoint):
            self._checkpoint_due = inf
        elif self._checkpoint_due == inf:
            self._checkpoint_due = now + CHECKPOINT_SECONDS
        elif now >= self._checkpoint_due and not self._fault():
            may_wait = now < self._checkpoint_due + MAX_CHECKPOINT_DELAY_SECONDS
            if may_wait and is_being_copied(self._folder):
                return
            self._checkpoint_due = inf
            self._sizes.clear()  # some builds of SQLite shorten the log as it begins anew
            self._syncer.begin_checkpoint(may_erase=is_idle())

    def wait(self) -> None:
        """Block until the disk has done all that it was asked to, or has failed."""
        if self._syncer:
            self._syncer.wait()

    def check(self) -> None:
        """Call this often. Writes go on succeeding when their file is deleted, or never synced."""
        self._check_the_disk_answers()
        if fault := self._fault():
            raise JournalError(fault)

    def repair(self) -> None:
        """Make the files safe to write again. Earlier results of `journal` must not be used."""
        if self._folder and not self._syncer:
            self._open()
        self._check_the_disk_answers()
        self.wait()
        if self._folder and self._fault():
            if self._is_displaced(self._folder):
                raise JournalError(f"{self._folder} holds another journal now. Move that away.")
            self._rewrite(self._folder)
            self._open()
        self.database.rollback()
        self.journal().prove_writable()

    def close(self) -> None:
        """If the files were deleted or cannot be synced, this is the last chance to save them."""
        try:
            self.wait()
            if self._folder and (fault := self._fault()):
                self._rescue(self._folder, fault)
            else:
                with suppress(JournalError, sqlite3.Error):  # or else the next start does it
                    self.database.rollback()
                    self.journal().tidy_up()
        finally:
            self._close_files()

    def _check_the_disk_answers(self) -> None:
        if self.busy_seconds > STUCK_SECONDS:
            raise JournalError(f"The disk has confirmed no write for over {STUCK_SECONDS} seconds.")

    def _fault(self) -> str | None:
        if not self._syncer:
            return None
        for path in self._opened:
            if not self._is_in_place(path):
                return f"{path.name} has been deleted, moved or cut short."
        if failure := self._syncer.failure:
            return f"Cannot sync the journal to the disk: {reason_for(failure)}."
        return None

    def _rescue(self, folder: Path, fault: str) -> None:
        to = folder / files.dated_name("rescued") if self._is_displaced(folder) else folder
        try:
            self._rewrite(to)
        except JournalError as error:
            problem = f"{fault} Nor could it be saved afresh, so play may have been lost."
            raise JournalError(f"{problem} {error}") from error
        log.critical(
            "%s The whole journal has been saved afresh, in the data folder %s.", fault, to
        )

    def _close_files(self) -> None:
        self._syncer = None
        self._held.close()

    def _open(self) -> None:
        with ExitStack() as stack:
            self.database = stack.enter_context(closing(open_database(self._folder)))
            if folder := self._folder:
                with explaining_failures(folder):
                    syncer = Syncer(folder, self.database, *self._callbacks)
                    stack.callback(syncer.close)
                    SqliteJournal(self.database, syncer).begin_serving()
                    syncer.begin_checkpoint(may_erase=True)
                    syncer.wait()
                    if syncer.failure:
                        raise syncer.failure
                    paths = (folder / name for name in (FILE_NAME, LOG_NAME, MARK_NAME))
                    self._opened = {path: path.stat() for path in paths}
                self._sizes = {path: opened.st_size for path, opened in self._opened.items()}
                self._syncer = syncer
            self._held = stack.pop_all()

    def _is_in_place(self, path: Path) -> bool:
        settled = not self.checkpointing
        with suppress(OSError):
            now, least_size = path.stat(), self._sizes.get(path, 0)
            if settled:
                self._sizes[path] = max(least_size, now.st_size)
            return os.path.samestat(now, self._opened[path]) and now.st_size >= least_size
        return False

    def _is_displaced(self, folder: Path) -> bool:
        with suppress(OSError):
            return not os.path.samestat((path := folder / FILE_NAME).stat(), self._opened[path])
        return False

    def _rewrite(self, folder: Path) -> None:
        """Copy the open database into new files. Syncing the old ones again would prove nothing."""
        try:
            with making_folder(folder, private=True), files.scratch_folder(folder) as scratch:
                draft = scratch / FILE_NAME
                draft.touch(mode=0o600)
                files.sync_file(draft)  # a bad disk fails here, before the costly copy
                self.database.rollback()
                with closing(connect(draft)) as copy:
                    self.database.backup(copy)
                inspect(scratch)
                finish_draft(draft)
                files.sync_file(draft)
                if self._syncer:
                    self._syncer.erase_mark()
                self._close_files()
                files.install_journal(draft, folder)
        except (OSError, sqlite3.Error) as error:
            raise JournalError(f"Cannot write to {folder}: {reason_for(error)}.") from error

"""A running server's hold on its data folder, which can fail or vanish under it."""

import logging
import os
import sqlite3
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

from gamenight_server.storage import files
from gamenight_server.storage.checkpoints import Checkpoints
from gamenight_server.storage.database import explaining_failures, open_database
from gamenight_server.storage.errors import JournalError, reason_for
from gamenight_server.storage.files import FILE_NAME, LOG_NAME
from gamenight_server.storage.inspection import commits_in, inspect
from gamenight_server.storage.journal import SqliteJournal
from gamenight_server.storage.schema import MIGRATIONS, connect
from gamenight_server.storage.syncing import STUCK_SECONDS, Syncer

log = logging.getLogger("gamenight")


class Store:
    """With no folder, the journal lives in memory. Every method may raise `JournalError`."""

    def __init__(self, folder: Path | None, on_commit: Callable[[float], None]) -> None:
        self._folder = folder
        self._on_commit = on_commit
        self._syncer: Syncer | None = None
        self._seen: dict[Path, os.stat_result] = {}
        self._open()

    def journal(self) -> SqliteJournal:
        return SqliteJournal(self.database, self._note_commit)

    def check(self) -> None:
        """Call this often. Writes go on succeeding when their file is deleted, or never synced."""
        self._check_the_disk_answers()
        if harm := self._harm():
            raise JournalError(harm)

    def repair(self) -> None:
        """Make the journal safe to write again. Those made earlier are void."""
        if self._folder and not self._syncer:
            self._open()
        self._check_the_disk_answers()
        if self._folder and self._harm():
            if self._is_displaced(self._folder):
                raise JournalError(f"{self._folder} holds another journal now. Move that away.")
            self._write_afresh(self._folder)
            self._open()
        self.journal().prove_writable()

    def close(self) -> None:
        """If the files have come to harm, this is the last chance to save what they held."""
        try:
            if self._folder and (harm := self._harm()):
                self._rescue(self._folder, harm)
            else:
                with suppress(JournalError, sqlite3.Error):  # the next start does it otherwise
                    self.database.rollback()
                    self.journal().tidy_up()
        finally:
            self._let_go()

    def _check_the_disk_answers(self) -> None:
        if self._syncer and self._syncer.stuck:
            raise JournalError(f"The disk has confirmed no write for over {STUCK_SECONDS} seconds.")

    def _harm(self) -> str | None:
        if not self._syncer:
            return None
        for path in self._seen:
            if not self._is_in_place(path):
                return f"{path.name} has been deleted, moved or cut short."
        if failure := self._syncer.failure or self._checkpoints.failure:
            return f"Cannot sync the journal to the disk: {reason_for(failure)}."
        return None

    def _rescue(self, folder: Path, harm: str) -> None:
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            to = files.dated_folder(folder, "rescued") if self._is_displaced(folder) else folder
            self._write_afresh(to)
        except (JournalError, OSError) as error:
            problem = f"{harm} Nor could it be saved afresh, so play may have been lost."
            raise JournalError(f"{problem} {reason_for(error)}") from error
        log.critical("%s The whole journal has been saved afresh, in the data folder %s.", harm, to)

    def _let_go(self) -> None:
        self._syncer = None
        self._held.close()

    def _open(self) -> None:
        with ExitStack() as stack:
            self.database = stack.enter_context(closing(open_database(self._folder)))
            if folder := self._folder:
                with explaining_failures(folder):
                    paths = folder / FILE_NAME, folder / LOG_NAME
                    self._seen = {path: path.stat() for path in paths}
                    checkpoints = Checkpoints(folder, self.database)
                    self._checkpoints = stack.enter_context(closing(checkpoints))
                    syncer = Syncer(folder, commits_in(self.database), checkpoints.begin_if_due)
                self._syncer = stack.enter_context(closing(syncer))
            self._held = stack.pop_all()

    def _note_commit(self, number: int, began: float) -> None:
        if self._syncer:
            self._syncer.note_commit(number)
            self._checkpoints.finish_if_begun()
        self._on_commit(perf_counter() - began)

    def _is_in_place(self, path: Path) -> bool:
        """SQLite never shortens either file while it has them open."""
        with suppress(OSError):
            now, before = path.stat(), self._seen[path]
            if os.path.samestat(now, before) and now.st_size >= before.st_size:
                self._seen[path] = now
                return True
        return False

    def _is_displaced(self, folder: Path) -> bool:
        with suppress(OSError):
            return not os.path.samestat((path := folder / FILE_NAME).stat(), self._seen[path])
        return False

    def _write_afresh(self, folder: Path) -> None:
        """From the files that are still open. A second sync of the old ones would prove nothing."""
        try:
            with TemporaryDirectory(prefix="draft-", dir=folder) as scratch:
                draft = Path(scratch, FILE_NAME)
                draft.touch(mode=0o600)
                files.sync_file(draft)  # before the work of copying, as this is tried often
                self.database.rollback()
                with closing(connect(draft)) as copy:
                    self.database.backup(copy)
                files.sync_file(draft)
                inspect(draft.parent, MIGRATIONS)
                self._let_go()
                draft.replace(folder / FILE_NAME)
            files.sync_names(folder)
            (folder / LOG_NAME).unlink(missing_ok=True)
        except (OSError, sqlite3.Error) as error:
            raise JournalError(f"Cannot write to {folder}: {reason_for(error)}.") from error

import subprocess
import sys
from contextlib import closing

import pytest
from filelock import FileLock

from gamenight_protocol.records import Move
from gamenight_server.storage import checkpoints, files, wal
from gamenight_server.storage.checkpoints import Checkpoints
from gamenight_server.storage.database import open_database
from gamenight_server.storage.journal import SqliteJournal

LONG = 50


class Journal:
    """The test plays both the loop and the thread."""

    def __init__(self, folder):
        self.folder, self.database = folder, open_database(folder)
        self.checkpoints = Checkpoints(folder, self.database)
        self.moves = 0
        self._journal = SqliteJournal(self.database, lambda *_: self.checkpoints.finish_if_begun())

    def commit(self, times):
        for _ in range(times):
            self.moves += 1
            self._journal.log.add_move(1, self.moves, Move(0, "x" * 500))
            self._journal.commit()

    @property
    def log_is_long(self):
        return wal.reaches(self.folder / files.LOG_NAME, LONG)


@pytest.fixture(params=[True, False] if checkpoints.SHARED_BY_THREADS else [False])
def journal(request, tmp_path, monkeypatch):
    monkeypatch.setattr(checkpoints, "LONG_LOG_PAGES", LONG)
    for module in ("checkpoints", "database"):
        monkeypatch.setattr(f"gamenight_server.storage.{module}.SHARED_BY_THREADS", request.param)
    journal = Journal(tmp_path / "data")
    with closing(journal.checkpoints):
        yield journal


def test_a_long_log_begins_anew_and_a_crash_then_loses_nothing(journal, tmp_path):
    for _ in range(3):
        journal.commit(LONG)
        assert journal.log_is_long
        journal.checkpoints.begin_if_due()
        journal.commit(2)
        assert not journal.log_is_long
    files.copy_journal(journal.folder, tmp_path)
    with closing(open_database(tmp_path)) as database:
        assert len(SqliteJournal(database).log.moves(1)) == journal.moves


def test_the_thread_folds_each_log_in_once_and_a_short_one_never(journal, monkeypatch):
    syncs = []
    monkeypatch.setattr(files, "sync", syncs.append)
    journal.checkpoints.begin_if_due()
    journal.commit(LONG)
    for commits in (0, 1, 1, 1):
        journal.checkpoints.begin_if_due()
        journal.commit(commits)
    assert len(syncs) == checkpoints.SHARED_BY_THREADS


def test_a_backup_can_put_a_checkpoint_off_but_not_for_ever(journal):
    with FileLock(journal.folder / files.BACKUP_LOCK_NAME):
        for commits, put_off in (LONG, True), (LONG * checkpoints.LONGS_A_BACKUP_MAY_WAIT, False):
            journal.commit(commits)
            journal.checkpoints.begin_if_due()
            journal.commit(2)
            assert journal.log_is_long == put_off


def test_other_processes_stay_locked_out_after_a_checkpoint(journal):
    journal.commit(LONG)
    journal.checkpoints.begin_if_due()
    journal.commit(2)
    read = "import sqlite3, sys; sqlite3.connect(sys.argv[1], 0).execute('SELECT * FROM facts')"
    path = journal.folder / files.FILE_NAME
    other = subprocess.run([sys.executable, "-c", read, path], capture_output=True, text=True)
    assert "database is locked" in other.stderr

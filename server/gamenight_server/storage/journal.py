"""The core's journal, kept in SQLite."""

import sqlite3
from time import perf_counter
from typing import Final

from gamenight_server.core.world.journal import Journal
from gamenight_server.storage.backlog import Backlog
from gamenight_server.storage.erasing import erase, needs_erasing
from gamenight_server.storage.evenings import SqliteEvenings
from gamenight_server.storage.log import SqliteLog
from gamenight_server.storage.members import SqliteMembers
from gamenight_server.storage.players import SqlitePlayers
from gamenight_server.storage.results import SqliteResults
from gamenight_server.storage.tournaments import SqliteTournaments
from gamenight_server.storage.transaction import Transaction

SERVING: Final = "serving"


class Disk:
    """What a journal knows of the disk under it. This one confirms each commit at once."""

    @property
    def confirmed(self) -> bool:
        return True

    def note_commit(self, number: int, began: float) -> None:
        """The commit has been handed to the system. It began at this `perf_counter`."""

    def wait_for_connection(self) -> None:
        """Block while a checkpoint is using the connection."""


class SqliteJournal(Journal):
    """After a failed commit, make a new one on the same connection, which keeps its lock."""

    def __init__(self, database: sqlite3.Connection, disk: Disk | None = None) -> None:
        self._database = database
        self._disk = disk or Disk()
        self._sql = sql = Transaction(database, self._disk.wait_for_connection)
        self._backlog = backlog = Backlog(sql)
        self.log = SqliteLog(backlog)
        self.players = players = SqlitePlayers(sql, backlog)
        self.results = SqliteResults(sql, backlog)
        self.evenings = evenings = SqliteEvenings(sql, backlog)
        self.members = SqliteMembers(sql, backlog, players, evenings)
        self.tournaments = SqliteTournaments(sql, backlog)

    @property
    def has_changes(self) -> bool:
        return bool(self._backlog.pending) or self._sql.begun

    @property
    def confirmed(self) -> bool:
        return self._disk.confirmed

    def commit(self) -> None:
        if self.has_changes:
            began = perf_counter()
            self._backlog.commit()
            self._disk.note_commit(self._backlog.commits, began)

    def begin_serving(self) -> None:
        """Note that a server is running, so that a copy without its mark is known to be stale."""
        self._sql.put("facts", SERVING, 1)
        self.commit()

    def tidy_up(self) -> None:
        """Note a clean stop, and compact the backlog, where one bad row can hit many matches."""
        self._sql.write("DELETE FROM facts WHERE name = ?", SERVING)
        for _ in self.members.rewrite():
            pass
        self._backlog.compact()
        self.commit()
        if needs_erasing(self._database):
            erase(self._database)

    def prove_writable(self) -> None:
        """Write a good deal more than a move takes, and commit it. Raises `JournalError`."""
        self._sql.put("records", -1, bytes(256 * 1024))
        self._sql.write("DELETE FROM records WHERE match = -1")
        self.commit()

"""The core's journal, kept in SQLite."""

import sqlite3
from collections.abc import Callable
from time import perf_counter

from gamenight_server.core.world.journal import Journal
from gamenight_server.storage.backlog import Backlog
from gamenight_server.storage.evenings import SqliteEvenings
from gamenight_server.storage.log import SqliteLog
from gamenight_server.storage.players import SqlitePlayers
from gamenight_server.storage.results import SqliteResults
from gamenight_server.storage.tournaments import SqliteTournaments
from gamenight_server.storage.transaction import Transaction


class SqliteJournal(Journal):
    """After a failed commit, make a new one on the same connection, which keeps its lock."""

    def __init__(
        self,
        database: sqlite3.Connection,
        on_commit: Callable[[int, float], None] = lambda number, began: None,
    ) -> None:
        self._sql = sql = Transaction(database)
        self._backlog = backlog = Backlog(sql)
        self._on_commit = on_commit
        self.log = SqliteLog(backlog)
        self.players = SqlitePlayers(sql, backlog)
        self.results = SqliteResults(sql, backlog)
        self.evenings = SqliteEvenings(sql, backlog)
        self.tournaments = SqliteTournaments(sql, backlog)

    @property
    def has_changes(self) -> bool:
        return bool(self._backlog.news) or self._sql.begun

    def commit(self) -> None:
        if self.has_changes:
            began = perf_counter()
            self._backlog.commit()
            self._on_commit(self._backlog.commits, began)

    def tidy_up(self) -> None:
        """Sort the backlog, in which one damaged row could touch many matches."""
        self._backlog.sort()
        self.commit()

    def prove_writable(self) -> None:
        """Write a good deal more than a move takes, and commit it. Raises `JournalError`."""
        self._sql.put("records", -1, bytes(256 * 1024))
        self._sql.write("DELETE FROM records WHERE match = -1")
        self.commit()

"""Statements that take effect together, or not at all."""

import logging
import sqlite3
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from gamenight_server.storage.checksums import (
    Row,
    checksum_matches,
    describe_row,
    placeholder_for,
    with_checksum,
)
from gamenight_server.storage.errors import JournalError

log = logging.getLogger("gamenight")


class Transaction:
    """The first write begins it. After a failed write, every `commit_with` raises."""

    def __init__(
        self, database: sqlite3.Connection, wait_for_connection: Callable[[], None] = lambda: None
    ) -> None:
        self._database = database
        self._wait_for_connection = wait_for_connection
        self._failure: sqlite3.Error | None = None
        self._named: set[str] = set()

    @property
    def begun(self) -> bool:
        return self._database.in_transaction or self._failure is not None

    def rows(self, table: str, clauses: str = "", *values: object) -> list[Row]:
        """Select the rows whose checksums match. A disk can fail after the check at start-up."""
        rows = []
        for stored in self.read(f"SELECT * FROM {table} {clauses}", *values):
            if checksum_matches(stored):
                rows.append(stored[:-1])
            elif placeholder := self._report_damage(table, stored):
                rows.append(placeholder)
        return rows

    def distinct(self, table: str, column: str) -> Iterator[str]:
        """The texts in an indexed column, but for the empty one, with one look-up for each."""
        following, text = f"SELECT min({column}) FROM {table} WHERE {column} > ?", ""
        while (later := self.read(following, text)[0][0]) and later != text:
            text = later
            yield text

    def put(self, table: str, *row: object) -> None:
        self.put_rows(table, [row])

    def put_rows(self, table: str, rows: Sequence[Row], on_conflict: str = "") -> None:
        """Each row replaces the stored one that has its key."""
        if rows:
            places = "?, " * len(rows[0])
            statement = f"REPLACE INTO {table} VALUES ({places}?) {on_conflict}"
            self.write_rows(statement, map(with_checksum, rows))

    def read(self, query: str, *values: object) -> list[Any]:
        self._wait_for_connection()
        try:
            return self._database.execute(query, values).fetchall()
        except sqlite3.Error as error:
            self._failure = self._failure or error  # it may have cost the writes so far
            raise JournalError(f"Cannot read the journal: {error}.") from error

    def write(self, statement: str, *values: object) -> None:
        self.write_rows(statement, [values])

    def write_rows(self, statement: str, rows: Iterable[Any]) -> None:
        if self._failure:
            return
        self._wait_for_connection()
        try:
            if not self._database.in_transaction:
                self._database.execute("BEGIN")
            self._database.executemany(statement, rows)
        except sqlite3.Error as error:
            self._failure = error

    def commit_with(self, statement: str, *values: object) -> None:
        """Make a last write and commit. If it is the only write, it needs no BEGIN and COMMIT."""
        self._wait_for_connection()
        if self._database.in_transaction:
            self.write(statement, *values)
            self._finish("COMMIT")
        else:
            self._finish(statement, values)

    def _report_damage(self, table: str, stored: Row) -> Row | None:
        if (lost := describe_row(table, stored)) not in self._named:
            self._named.add(lost)
            log.error("The journal is damaged. Lost: %s. The rest is served.", lost)
        return placeholder_for(table, stored)

    def _finish(self, statement: str, values: tuple[object, ...] = ()) -> None:
        if not self._failure:
            try:
                self._database.execute(statement, values)
            except sqlite3.Error as error:
                self._failure = error
        if self._failure:
            self._database.rollback()
            raise JournalError(f"Cannot write the journal: {self._failure}.") from self._failure

"""Statements that take effect together, or not at all."""

import sqlite3
from collections.abc import Iterable
from typing import Any

from gamenight_server.storage.errors import JournalError


class Transaction:
    """Begins by itself. A write that fails is reported by `commit`, then and ever after."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        self._failure: sqlite3.Error | None = None

    @property
    def begun(self) -> bool:
        return self._database.in_transaction or self._failure is not None

    def read(self, query: str, *values: object) -> list[Any]:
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
        try:
            if not self._database.in_transaction:
                self._database.execute("BEGIN")
            self._database.executemany(statement, rows)
        except sqlite3.Error as error:
            self._failure = error

    def commit(self) -> None:
        self._finish("COMMIT")

    def commit_with(self, statement: str, *values: object) -> None:
        """A last write. If it is also the first, it needs no BEGIN and COMMIT around it."""
        if self._database.in_transaction:
            self.write(statement, *values)
            self.commit()
        else:
            self._finish(statement, values)

    def _finish(self, statement: str, values: tuple[object, ...] = ()) -> None:
        if not self._failure:
            try:
                self._database.execute(statement, values)
            except sqlite3.Error as error:
                self._failure = error
        if self._failure:
            self._database.rollback()
            raise JournalError(f"Cannot write the journal: {self._failure}.") from self._failure

"""Giving a damaged journal a new first page: SQLite's header, and the list of its tables.

One wrong bit there would cost whole tables, though it holds nothing that the migrations do not say.
"""

import os
import sqlite3
from contextlib import closing, suppress
from math import ceil
from pathlib import Path
from typing import Any, Final

from gamenight_server.storage.schema import MIGRATIONS, connect, migrate
from gamenight_server.storage.wal import PAGE_BYTES

_HEADER_BYTES: Final = 100
_PAGE_COUNT: Final = slice(28, 32)
_VERSION: Final = slice(60, 64)
MAX_WRONG_ROOTS: Final = 2
"""If more root pages differ from a new journal's, the file was rewritten, and its own are kept."""


def renew_first_page(path: Path) -> int:
    """Return the journal's format version."""
    with path.open("rb") as file:
        version = int.from_bytes(file.read(_HEADER_BYTES)[_VERSION])
    if not 0 < version <= len(MIGRATIONS):
        version = len(MIGRATIONS)
    with closing(connect(":memory:")) as model:
        model.execute("PRAGMA user_version = 0")
        blank = bytearray(model.serialize())
        migrate(model, MIGRATIONS[:version])
        definitions = model.execute("SELECT rowid, * FROM sqlite_master").fetchall()
    blank[_PAGE_COUNT] = bytes(4)  # SQLite then goes by the file's size
    _overwrite(path, blank[:_HEADER_BYTES])
    roots = {rowid: root for rowid, _, _, _, root, _ in definitions}
    stored = _stored_roots(path, definitions)
    if len(stored.items() - roots.items()) > MAX_WRONG_ROOTS:
        roots |= stored
    pages = max(ceil(path.stat().st_size / PAGE_BYTES), *(each[4] for each in definitions))
    os.truncate(path, pages * PAGE_BYTES)
    _overwrite(path, blank)
    with closing(_connect_leniently(path)) as database:
        # A table whose root lies beyond the file's end is left out, and is then reported as lost.
        database.executemany(
            "INSERT INTO sqlite_master VALUES ('table', ?, ?, ?, ?)",
            [
                (name, name, roots[rowid], sql)
                for rowid, kind, name, _, _, sql in definitions
                if kind == "table" and roots[rowid] in range(2, pages + 1)
            ],
        )
    return version


def _stored_roots(path: Path, definitions: list[Any]) -> dict[int, int]:
    """The page at which each table and index begins, as far as that can be read.

    Each is known by its name or else by its SQL, since one may be damaged, and `VACUUM` changes
    the order of the list.
    """
    known = {
        each: rowid for rowid, _, name, _, _, sql in definitions for each in (name, sql) if each
    }
    roots: dict[int, int] = {}
    with suppress(sqlite3.DatabaseError, UnicodeError), closing(_connect_leniently(path)) as stored:
        for name, sql, root in stored.execute("SELECT name, sql, rootpage FROM sqlite_master"):
            if rowid := known.get(sql) or known.get(name):
                roots[rowid] = root
    return roots


def _overwrite(path: Path, beginning: bytearray) -> None:
    with path.open("r+b") as file:
        file.write(beginning)


def _connect_leniently(path: Path) -> sqlite3.Connection:
    database = connect(path)
    database.execute("PRAGMA writable_schema = ON")
    return database

"""Clearing a forgotten name out of the journal's free space, where deleted rows linger."""

import sqlite3
from contextlib import suppress
from typing import Final

UNERASED: Final = "unerased"
"""This fact is set while the free space or the log may hold a forgotten name."""


def needs_erasing(database: sqlite3.Connection) -> bool:
    return bool(database.execute("SELECT 1 FROM facts WHERE name = ?", [UNERASED]).fetchall())


def erase(database: sqlite3.Connection) -> None:
    """Write the whole file anew, which takes a while. If that fails, the next call tries again."""
    with suppress(sqlite3.OperationalError):
        database.execute("VACUUM")
        database.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchall()
        database.execute("DELETE FROM facts WHERE name = ?", [UNERASED])

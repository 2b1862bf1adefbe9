"""Building a sound journal from the sound rows of a damaged one."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing

from gamenight_server.core.world.journal import StoredRoom
from gamenight_server.storage.backlog import Backlog
from gamenight_server.storage.checksums import Row, contents, is_sound, sealed, stand_in
from gamenight_server.storage.evenings import SqliteEvenings
from gamenight_server.storage.log import SqliteLog
from gamenight_server.storage.results import SqliteResults
from gamenight_server.storage.schema import (
    FIRST_WITH_CHECKSUMS,
    MIGRATIONS,
    connect,
    layout_of,
    migrate,
)
from gamenight_server.storage.transaction import Transaction


def mend(database: sqlite3.Connection) -> list[str]:
    """In place, and in one transaction. Returns what was lost.

    Deleting the damaged rows would not do: a damaged key misleads the search for its neighbours.
    """
    with closing(connect("")) as rebuilt:
        lost = salvage(database, rebuilt, len(MIGRATIONS))
        rebuilt.backup(database)
    return lost


def salvage(damaged: sqlite3.Connection, empty: sqlite3.Connection, version: int) -> list[str]:
    """Fill the empty database, in today's format, and return what was lost."""
    migrate(empty, MIGRATIONS[:version])
    lost: list[str] = []
    empty.execute("BEGIN")
    for table, columns in layout_of(empty).items():
        rows = _readable_rows(damaged, table, len(columns), lost)
        if version >= FIRST_WITH_CHECKSUMS:
            rows = _sound_rows(table, rows, lost)
        places = ", ".join("?" * len(columns))
        empty.executemany(f"INSERT OR IGNORE INTO {table} VALUES ({places})", rows)
    empty.commit()
    migrate(empty, MIGRATIONS)
    backlog = Backlog(sql := Transaction(empty))
    rooms = [room for _, room in SqliteLog(backlog).rooms() if room]
    _restore_counts(sql, backlog, rooms)
    _take_back_lost_endings(sql, backlog, rooms)
    backlog.commit()
    return lost


def _readable_rows(
    database: sqlite3.Connection, table: str, width: int, lost: list[str]
) -> Iterator[Row]:
    """From the start up to a page that cannot be read, and then from the end back to one."""
    try:
        for row in database.execute(f"SELECT * FROM {table}"):
            if len(row) != width:
                raise sqlite3.DatabaseError
            yield row
    except (sqlite3.Error, UnicodeError):
        lost.append(f"part or all of the table {table}")
        try:
            query = "SELECT name FROM pragma_table_info(?) WHERE pk ORDER BY pk"
            key = [f"{name} DESC" for (name,) in database.execute(query, [table])] or ["rowid DESC"]
            rows = database.execute(f"SELECT * FROM {table} ORDER BY {', '.join(key)}")
            yield from (row for row in rows if len(row) == width)
        except (sqlite3.Error, UnicodeError):
            return


def _sound_rows(table: str, rows: Iterator[Row], lost: list[str]) -> Iterator[Row]:
    stand_ins = []
    for row in rows:
        if is_sound(row):
            yield row
        else:
            lost.append(contents(table, row))
            stand_ins.append(stand_in(table, row))
    yield from map(sealed, filter(None, stand_ins))  # last, so that none displaces a sound row


def _restore_counts(sql: Transaction, backlog: Backlog, rooms: list[StoredRoom]) -> None:
    """A count that was lost must not give out a number that is in use."""

    def highest(column: str, *tables: str) -> int:
        return max(sql.read(f"SELECT max({column}) FROM {table}")[0][0] or 0 for table in tables)

    running = (room.lineup.setup.match for room in rooms if room.lineup)
    in_use = {
        "last_match": max([highest("match", "records", "summaries", "points"), *running]),
        "last_player": max(highest("id", "players"), highest("player", "standings", "scores")),
        "last_tournament": highest("id", "tournaments", "past_tournaments"),
        "evening": highest("evening", "scoreboards"),
    }
    for name, number in in_use.items():
        if number > backlog.facts.get(name, 0):
            backlog.set_fact(name, number)


def _take_back_lost_endings(sql: Transaction, backlog: Backlog, rooms: list[StoredRoom]) -> None:
    """A match whose end was lost goes on, and must not count twice when it ends again."""
    evenings, results = SqliteEvenings(sql, backlog), SqliteResults(sql, backlog)
    for room in rooms:
        if room.lineup and not room.result:
            setup = room.lineup.setup
            results.take_back(setup.match, setup.game, evenings.take_back(setup.match))

"""Building a sound journal from the sound rows of a damaged one."""

import sqlite3
from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from typing import Final

from msgspec.structs import replace

from gamenight_server.core.world.journal import StoredRoom
from gamenight_server.storage.backlog import Backlog
from gamenight_server.storage.checksums import (
    Row,
    checksum_matches,
    describe_row,
    placeholder_for,
    with_checksum,
)
from gamenight_server.storage.doubt import LatestCommits, mark_rooms_in_doubt
from gamenight_server.storage.evenings import SqliteEvenings
from gamenight_server.storage.log import SqliteLog
from gamenight_server.storage.players import SqlitePlayers
from gamenight_server.storage.results import SqliteResults
from gamenight_server.storage.schema import (
    FIRST_WITH_CHECKSUMS,
    MIGRATIONS,
    layout_of,
    migrate,
)
from gamenight_server.storage.transaction import Transaction

_TABLES_OF_PLAY: Final = frozenset({"backlog", "moves"})
"""Without a row of these, a room can look whole and yet be as it was some time before."""


@dataclass
class Losses:
    descriptions: list[str] = field(default_factory=list)
    tables: set[str] = field(default_factory=set)
    """These tables could not be read to their end."""
    rows: dict[str, list[Row]] = field(default_factory=lambda: defaultdict(list))
    """These rows fail their checksums. They are listed by table."""


def copy_sound_rows(damaged: sqlite3.Connection, empty: sqlite3.Connection, version: int) -> Losses:
    """Fill the empty database, and bring it to today's format.

    Deleting the damaged rows would not do: a damaged key misleads the search for its neighbours.
    """
    migrate(empty, MIGRATIONS[:version])
    losses = Losses()
    empty.execute("BEGIN")
    for table, columns in layout_of(empty).items():
        rows = _readable_rows(damaged, table, len(columns), losses)
        if version >= FIRST_WITH_CHECKSUMS:
            rows = _sound_rows(table, rows, losses)
        places = ", ".join("?" * len(columns))
        empty.executemany(f"INSERT OR IGNORE INTO {table} VALUES ({places})", rows)
    empty.commit()
    migrate(empty, MIGRATIONS)
    return losses


def reconcile(
    database: sqlite3.Connection, losses: Losses, *, lost_the_end: bool, pages_in_doubt: bool
) -> None:
    """Make the rows that were saved agree with each other, and mark the rooms that are in doubt."""
    sql = Transaction(database)
    latest = LatestCommits(sql)  # this must read the backlog before it is compacted
    backlog = Backlog(sql)
    log = SqliteLog(backlog)
    rooms = [room for _, room in log.rooms() if room]
    _restore_counts(sql, backlog, rooms)
    SqlitePlayers(sql, backlog).restore_names()
    SqliteEvenings(sql, backlog).restore_evenings()
    _settle_lost_endings(sql, backlog, rooms)
    matches = {room.lineup.setup.match for room in rooms if room.lineup}
    owners = [_owner_of(row, matches) for row in losses.rows["moves"]]
    any_room = pages_in_doubt or None in owners or bool(losses.rows["backlog"])
    any_room = any_room or not _TABLES_OF_PLAY.isdisjoint(losses.tables)

    def is_in_doubt(room: StoredRoom) -> bool:
        return lost_the_end or (any_room and not latest.touch(room))

    for match in set(owners) - {None}:
        sql.put("moves", match, 0, b"")  # the gap is marked under its true key
    mark_rooms_in_doubt(log, is_in_doubt)
    backlog.commit()


def _owner_of(moves: Row, matches: Collection[int]) -> int | None:
    """Find the match that a damaged row of moves belonged to. Its key may be the damaged part."""
    fitting = (match for match in matches if checksum_matches((match, *moves[1:])))
    return next(fitting, moves[0] if moves[0] in matches else None)


def _readable_rows(
    database: sqlite3.Connection, table: str, width: int, losses: Losses
) -> Iterator[Row]:
    """Read forwards up to the first unreadable page, and then backwards from the end."""
    try:
        for row in database.execute(f"SELECT * FROM {table}"):
            if len(row) != width:
                raise sqlite3.DatabaseError
            yield row
    except (sqlite3.Error, UnicodeError):
        losses.tables.add(table)
        losses.descriptions.append(f"part or all of the table {table}")
        try:
            query = "SELECT name FROM pragma_table_info(?) WHERE pk ORDER BY pk"
            key = [f"{name} DESC" for (name,) in database.execute(query, [table])] or ["rowid DESC"]
            rows = database.execute(f"SELECT * FROM {table} ORDER BY {', '.join(key)}")
            yield from (row for row in rows if len(row) == width)
        except (sqlite3.Error, UnicodeError):
            return


def _sound_rows(table: str, rows: Iterator[Row], losses: Losses) -> Iterator[Row]:
    placeholders = []
    for row in rows:
        if checksum_matches(row):
            yield row
        else:
            losses.rows[table].append(row)
            losses.descriptions.append(describe_row(table, row))
            placeholders.append(placeholder_for(table, row))
    yield from map(
        with_checksum, filter(None, placeholders)
    )  # last, so that none displaces a sound row


def _restore_counts(sql: Transaction, backlog: Backlog, rooms: list[StoredRoom]) -> None:
    """A count that was lost must not give out a number that is in use."""

    def highest(column: str, *tables: str) -> int:
        return max(sql.read(f"SELECT max({column}) FROM {table}")[0][0] or 0 for table in tables)

    running = (room.lineup.setup.match for room in rooms if room.lineup)
    in_use = {
        "last_match": max([highest("match", "records", "summaries", "points"), *running]),
        "last_player": max(highest("id", "players"), highest("player", "standings", "scores")),
        "last_tournament": highest("id", "tournaments", "past_tournaments"),
        "evening": max(highest("evening", "scoreboards"), highest("number", "evenings")),
        "season": highest("season", "evenings WHERE season > 1"),
        "last_contest": highest("position", "contests"),
    }
    for name, number in in_use.items():
        if number > backlog.facts.get(name, 0):
            backlog.set_fact(name, number)


def _settle_lost_endings(sql: Transaction, backlog: Backlog, rooms: list[StoredRoom]) -> None:
    """A room may say that its match is running, though other tables have its end."""
    log = SqliteLog(backlog)
    evenings, results = SqliteEvenings(sql, backlog), SqliteResults(sql, backlog)
    for room in rooms:
        if not (setup := room.running):
            continue
        if results.encoded_record(setup.match):
            log.forget_moves(setup.match)
            log.save_room(replace(room, lineup=None, round=room.round + 1, in_doubt=True))
        else:  # it goes on or is called off, and must not count twice
            results.take_back(setup.match, setup.game, evenings.take_back(setup.match))

"""Marking the rooms in which play may have gone further than the journal knows.

Their players may have seen a match end and its secret revealed, so the core trusts neither.
"""

import sqlite3
from collections.abc import Callable

from msgspec.msgpack import decode
from msgspec.structs import replace

from gamenight_server.core.world.journal import StoredRoom
from gamenight_server.storage.backlog import Backlog
from gamenight_server.storage.changes import Changes
from gamenight_server.storage.log import SqliteLog
from gamenight_server.storage.transaction import Transaction


def mark_every_room_in_doubt(database: sqlite3.Connection) -> None:
    backlog = Backlog(Transaction(database))
    mark_rooms_in_doubt(SqliteLog(backlog), lambda room: True)
    backlog.commit()


def mark_rooms_in_doubt(log: SqliteLog, is_in_doubt: Callable[[StoredRoom], bool]) -> None:
    for _, room in list(log.rooms()):
        if room and is_in_doubt(room):
            log.save_room(replace(room, in_doubt=True))


class LatestCommits:
    """The unbroken run of commits at the backlog's end. The rooms that they touch are current."""

    def __init__(self, sql: Transaction) -> None:
        self._codes: set[str] = set()
        self._matches: set[int] = set()
        rows = sql.rows("backlog", "ORDER BY number DESC")
        for age, (number, encoded) in enumerate(rows):
            if not encoded or number != rows[0][0] - age:
                break
            changes = decode(encoded, type=Changes)
            self._codes.update(code for code, _ in changes.rooms)
            self._matches.update(entry.match for entry in changes.moves if entry.move)

    def touch(self, room: StoredRoom) -> bool:
        moved = room.running is not None and room.running.match in self._matches
        return moved or room.code in self._codes

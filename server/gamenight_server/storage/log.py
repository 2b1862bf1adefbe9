"""The open rooms and their moves, in SQLite."""

from collections.abc import Iterator

from msgspec import DecodeError
from msgspec.msgpack import decode

from gamenight_protocol.codec import encode
from gamenight_server.core.world.journal import StoredMove, StoredRoom
from gamenight_server.storage.backlog import Backlog
from gamenight_server.storage.changes import Entry
from gamenight_server.storage.errors import JournalError


class SqliteLog:
    def __init__(self, backlog: Backlog) -> None:
        self._backlog = backlog

    def save_room(self, room: StoredRoom) -> None:
        self._backlog.pending.rooms.append((room.code, encode(room)))

    def forget_room(self, code: str) -> None:
        self._backlog.pending.rooms.append((code, None))

    def rooms(self) -> Iterator[tuple[str, StoredRoom | None]]:
        for code, room in self._backlog.rows("rooms", "ORDER BY rowid DESC"):
            try:
                yield code, decode(room, type=StoredRoom)
            except (DecodeError, ValueError, TypeError):
                yield code, None

    def new_match_id(self) -> int:
        return self._backlog.count("last_match")

    def add_move(self, match: int, number: int, move: StoredMove) -> None:
        self._backlog.pending.moves.append(Entry(match, number, move))

    def forget_moves(self, match: int) -> None:
        self._backlog.pending.moves.append(Entry(match, 0, None))

    def moves(self, match: int) -> list[StoredMove]:
        moves: list[StoredMove] = []
        for _, first, run in self._backlog.rows("moves", "WHERE match = ? ORDER BY first", match):
            if not run or first > len(moves) + 1:
                raise JournalError(f"Moves of match {match} were lost to damage.")
            moves[first - 1 :] = decode(run, type=list[StoredMove])  # a crash can make runs overlap
        return moves

    def fact(self, name: str) -> int:
        return self._backlog.facts.get(name, 0)

    def set_fact(self, name: str, value: int) -> None:
        self._backlog.set_fact(name, value)

    def is_paused(self) -> bool:
        return bool(self._backlog.facts.get("paused"))

    def set_paused(self, paused: bool) -> None:
        self._backlog.set_fact("paused", int(paused))

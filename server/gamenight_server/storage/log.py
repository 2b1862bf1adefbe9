"""The open rooms and their moves, in SQLite."""

from collections.abc import Iterator

from msgspec import DecodeError
from msgspec.msgpack import decode

from gamenight_protocol.codec import encode
from gamenight_protocol.records import Move
from gamenight_server.core.world.journal import StoredRoom
from gamenight_server.storage.backlog import Backlog, Entry


class SqliteLog:
    def __init__(self, backlog: Backlog) -> None:
        self._backlog = backlog

    def save_room(self, room: StoredRoom) -> None:
        self._backlog.news.rooms.append((room.code, encode(room)))

    def forget_room(self, code: str) -> None:
        self._backlog.news.rooms.append((code, None))

    def rooms(self) -> Iterator[tuple[str, StoredRoom | None]]:
        for code, room in self._backlog.read("SELECT code, room FROM rooms ORDER BY rowid DESC"):
            try:
                yield code, decode(room, type=StoredRoom)
            except (DecodeError, ValueError, TypeError):
                yield code, None

    def new_match_id(self) -> int:
        return self._backlog.count("last_match")

    def add_move(self, match: int, number: int, move: Move) -> None:
        self._backlog.news.moves.append(Entry(match, number, move))

    def forget_moves(self, match: int) -> None:
        self._backlog.news.moves.append(Entry(match, 0, None))

    def moves(self, match: int) -> list[Move]:
        rows = self._backlog.read("SELECT run FROM moves WHERE match = ? ORDER BY first", match)
        return [move for (run,) in rows for move in decode(run, type=list[Move])]

    def is_paused(self) -> bool:
        return bool(self._backlog.facts.get("paused"))

    def set_paused(self, paused: bool) -> None:
        self._backlog.set_fact("paused", int(paused))

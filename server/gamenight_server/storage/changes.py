"""What one commit adds to the backlog, and the net effect of many commits."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Final, TypeVar

from msgspec import Struct

from gamenight_protocol.codec import encode
from gamenight_server.core.world.journal import StoredMove
from gamenight_server.storage.transaction import Transaction

ROWS_PER_STEP: Final = 32

T = TypeVar("T")


class Entry(Struct, frozen=True, array_like=True, gc=False):
    match: int
    number: int
    move: StoredMove | None
    """None forgets all of the match's moves. It is the match's last entry."""


class Changes(Struct, array_like=True):
    moves: list[Entry] = []
    rooms: list[tuple[str, bytes | None]] = []
    """Each is a room's code and its new encoding. None in place of the encoding deletes it."""
    records: list[tuple[int, bytes, bytes]] = []
    facts: dict[str, int] = {}

    def __bool__(self) -> bool:
        return bool(self.moves or self.rooms or self.records or self.facts)


class MergedChanges:
    """The changes of many commits, without those that a later one has superseded."""

    def __init__(self) -> None:
        self.records: list[tuple[int, bytes, bytes]] = []
        self._runs: dict[int, list[Entry]] = defaultdict(list)
        self._forgotten: list[tuple[int]] = []
        self._rooms: dict[str, bytes] = {}
        self._closed: list[tuple[str]] = []
        self._facts: dict[str, int] = {}

    def __bool__(self) -> bool:
        moves, rooms = self._runs or self._forgotten, self._rooms or self._closed
        return bool(moves or rooms or self.records or self._facts)

    def add(self, changes: Changes) -> None:
        runs = self._runs
        for entry in changes.moves:
            if entry.move is None:
                runs.pop(entry.match, None)
                self._forgotten.append((entry.match,))
            else:
                runs[entry.match].append(entry)
        for code, room in changes.rooms:
            if room is None:
                self._rooms.pop(code, None)
                self._closed.append((code,))
            else:
                self._rooms[code] = room
        self.records += changes.records
        self._facts |= changes.facts

    def put_records(self, sql: Transaction) -> None:
        records, self.records = self.records, []
        unless_changed = "ON CONFLICT (match) DO NOTHING"  # by a void, or a change of name
        sql.put_rows("summaries", [(id, summary) for id, summary, _ in records], unless_changed)
        sql.put_rows("records", [(id, record) for id, _, record in records], unless_changed)

    def put_in_steps(self, sql: Transaction) -> Iterator[bool]:
        """Write all of it into the tables, and yield True after every few rows."""
        self.put_records(sql)
        sql.put_rows("facts", list(self._facts.items()))
        for forgotten in _in_steps(self._forgotten):
            sql.write_rows("DELETE FROM moves WHERE match = ?", forgotten)
            yield True
        for matches in _in_steps(sorted(self._runs)):  # in order, so that they share pages
            sql.put_rows("moves", [_row_of(self._runs.pop(match)) for match in matches])
            yield True
        # Rows stay in the order in which their rooms opened, even if a code is used again.
        for closed in _in_steps(self._closed):
            sql.write_rows("DELETE FROM rooms WHERE code = ?", closed)
            yield True
        in_place = "ON CONFLICT (code) DO UPDATE SET room=excluded.room, checksum=excluded.checksum"
        for rooms in _in_steps(list(self._rooms.items())):
            sql.put_rows("rooms", rooms, in_place)
            yield True


def _row_of(run: list[Entry]) -> tuple[int, int, bytes]:
    """A damaged commit leaves a gap in the numbers, which an empty run keeps visible."""
    whole = run[-1].number - run[0].number == len(run) - 1
    return run[0].match, run[0].number, encode([entry.move for entry in run]) if whole else b""


def _in_steps(items: Sequence[T]) -> Iterator[Sequence[T]]:
    return (items[at : at + ROWS_PER_STEP] for at in range(0, len(items), ROWS_PER_STEP))

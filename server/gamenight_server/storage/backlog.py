"""The journal's frequent changes: appended at once, and sorted into their tables in bulk.

Putting each change in its place would cost a statement and a page write apiece. So a commit only
appends one row to `backlog`, whatever it touches. By the time that those rows are sorted, many of
their rooms have changed again, and many of their matches have been forgotten.

The rows are numbered and the newest always stays, so the backlog also counts the commits.
"""

from collections import defaultdict
from operator import attrgetter
from typing import Final

from msgspec import Struct
from msgspec.msgpack import decode

from gamenight_protocol.codec import encode
from gamenight_protocol.records import Move
from gamenight_server.storage.checksums import Row, checksum
from gamenight_server.storage.transaction import Transaction

# Play stops during a sort, which takes a step for each move and a statement for each row.
SORT_AFTER_MOVES: Final = 4096
SORT_AFTER_ROWS: Final = 768
SORT_AFTER_MATCHES: Final = 320  # the dearest rows: on a large server, each is on a page of its own

_match_of = attrgetter("match")


class Entry(Struct, frozen=True, array_like=True, gc=False):
    match: int
    number: int
    move: Move | None
    """None forgets all of the match's moves. It is the match's last entry."""


class Changes(Struct, array_like=True):
    moves: list[Entry] = []
    rooms: list[tuple[str, bytes | None]] = []
    """A code and the room as it now is; or None, to forget it."""
    records: list[tuple[int, bytes, bytes]] = []
    facts: dict[str, int] = {}

    def __bool__(self) -> bool:
        return bool(self.moves or self.rooms or self.records or self.facts)

    def extend(self, later: "Changes") -> None:
        self.moves += later.moves
        self.rooms += later.rooms
        self.records += later.records
        self.facts |= later.facts


class Backlog:
    def __init__(self, transaction: Transaction) -> None:
        self.news = Changes()
        """What the next commit is to write."""
        self._sql = transaction
        self._unsorted = Changes()
        self._matches: set[int] = set()
        self.commits: int = transaction.read("SELECT max(number) FROM backlog")[0][0] or 0
        for _, changes in transaction.rows("backlog", "ORDER BY number"):
            if changes:
                self._unsorted.extend(decode(changes, type=Changes))
        self.facts: dict[str, int] = {row[0]: row[1] for row in self.rows("facts")}

    def rows(self, table: str, clauses: str = "", *values: object) -> list[Row]:
        """The sort is work that was due anyway: the more often it is asked for, the shorter."""
        self.sort()
        return self._sql.rows(table, clauses, *values)

    def set_fact(self, name: str, value: int) -> None:
        self.facts[name] = self.news.facts[name] = value

    def count(self, name: str) -> int:
        self.set_fact(name, self.facts.get(name, 0) + 1)
        return self.facts[name]

    def commit(self) -> None:
        """The news, and whatever else the transaction holds."""
        if self._is_long():
            self.sort()
        news, self.news, number = self.news, Changes(), self.commits + 1
        changes = encode(news)
        self._sql.commit_with(
            "INSERT INTO backlog VALUES (?, ?, ?)", number, changes, checksum(number, changes)
        )
        self.commits = number
        self._unsorted.extend(news)
        self._matches.update(map(_match_of, news.moves))

    def sort(self) -> None:
        """Bring the tables up to date, news included, as part of the next commit."""
        changes = self._unsorted
        changes.extend(self.news)
        if changes:
            self.news, self._unsorted, self._matches = Changes(), Changes(), set()
            self._sort_moves(changes.moves)
            self._sort_rooms(changes.rooms)
            self._sql.put_rows("summaries", [(id, summary) for id, summary, _ in changes.records])
            self._sql.put_rows("records", [(id, record) for id, _, record in changes.records])
            self._sql.put_rows("facts", list(changes.facts.items()))
            self._sql.write("DELETE FROM backlog")

    def _is_long(self) -> bool:
        unsorted, matches = self._unsorted, len(self._matches)
        return (
            matches >= SORT_AFTER_MATCHES
            or matches + len(unsorted.rooms) + len(unsorted.records) >= SORT_AFTER_ROWS
            or len(unsorted.moves) >= SORT_AFTER_MOVES
        )

    def _sort_moves(self, entries: list[Entry]) -> None:
        runs: dict[int, list[Entry]] = defaultdict(list)
        for entry in entries:
            runs[entry.match].append(entry)
        forgotten, rows = [], []
        for match, run in sorted(runs.items()):
            if run[-1].move is None:
                forgotten.append((match,))
            elif run[-1].number - run[0].number == len(run) - 1:
                rows.append((match, run[0].number, encode([entry.move for entry in run])))
            else:  # a damaged commit has left a gap, which must stay visible
                rows.append((match, run[0].number, b""))
        self._sql.write_rows("DELETE FROM moves WHERE match = ?", forgotten)
        self._sql.put_rows("moves", rows)

    def _sort_rooms(self, changes: list[tuple[str, bytes | None]]) -> None:
        """Rows stay in the order in which their rooms opened, even if a code is used again."""
        forgotten, latest = [], dict[str, bytes]()
        for code, room in changes:
            if room is None:
                forgotten.append((code,))
                latest.pop(code, None)
            else:
                latest[code] = room
        self._sql.write_rows("DELETE FROM rooms WHERE code = ?", forgotten)
        in_place = "ON CONFLICT (code) DO UPDATE SET room=excluded.room, checksum=excluded.checksum"
        self._sql.put_rows("rooms", list(latest.items()), in_place)

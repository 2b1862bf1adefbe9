"""The moves of the matches that rooms still hold.

Putting each move beside the others of its match would cost a page write a move. So a commit only
appends one row to `recent_moves`, whatever matches it touches, and now and then those rows are
sorted into `moves`, a run of moves to a row.
"""

from typing import Final, TypeAlias

from msgspec import DecodeError
from msgspec.msgpack import decode

from gamenight_protocol.codec import encode
from gamenight_protocol.records import Move
from gamenight_server.storage.errors import JournalError
from gamenight_server.storage.transaction import Transaction

SORT_AFTER_ENTRIES: Final = 512

Entry: TypeAlias = tuple[int, int, Move | None]
"""A match, a move's number, and the move; or None, to forget all of the match's moves."""


class MoveLog:
    def __init__(self, transaction: Transaction) -> None:
        self._sql = transaction
        self._unwritten: list[Entry] = []
        self._unsorted: list[Entry] = []
        for (entries,) in transaction.read("SELECT entries FROM recent_moves ORDER BY rowid"):
            try:
                self._unsorted += decode(entries, type=list[Entry])
            except (DecodeError, ValueError, TypeError) as error:
                problem = "The journal's latest moves are damaged. Restore it from a backup."
                raise JournalError(problem) from error

    @property
    def has_news(self) -> bool:
        return bool(self._unwritten)

    def add(self, entry: Entry) -> None:
        self._unwritten.append(entry)

    def write(self) -> None:
        if len(self._unsorted) >= SORT_AFTER_ENTRIES:
            self.sort()
        elif self._unwritten:
            self._sql.write("INSERT INTO recent_moves VALUES (?)", encode(self._unwritten))
            self._unsorted += self._unwritten
            self._unwritten.clear()

    def of_match(self, match: int) -> list[Move]:
        self.sort()
        rows = self._sql.read("SELECT run FROM moves WHERE match = ? ORDER BY first", match)
        return [move for (run,) in rows for move in decode(run, type=list[Move])]

    def sort(self) -> None:
        entries = self._unsorted + self._unwritten
        if not entries:
            return
        self._unsorted, self._unwritten = [], []
        runs: dict[int, tuple[int, list[Move]]] = {}
        forgotten = []
        for match, number, move in entries:
            if move is None:
                runs.pop(match, None)
                forgotten.append((match,))
            elif match in runs:
                runs[match][1].append(move)
            else:
                runs[match] = (number, [move])
        rows = [(match, first, encode(run)) for match, (first, run) in runs.items()]
        self._sql.write_rows("DELETE FROM moves WHERE match = ?", forgotten)
        self._sql.write_rows("INSERT INTO moves VALUES (?, ?, ?)", rows)
        self._sql.write("DELETE FROM recent_moves")

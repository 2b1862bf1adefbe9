"""Rows that add up outcomes: a standing, or a line of an evening's or a season's table."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress

from gamenight_protocol.terms import Outcome
from gamenight_server.core.world.club_journal import Tally
from gamenight_server.storage.checksums import Row
from gamenight_server.storage.errors import JournalError
from gamenight_server.storage.players import among, names_of
from gamenight_server.storage.transaction import Transaction

_ORDER = "ORDER BY points DESC, wins DESC, losses, player"


def as_counts(outcome: Outcome | None, times: int = 1) -> list[int]:
    return [times * (outcome == each) for each in ("win", "draw", "loss")]


def add_to_standings(sql: Transaction, game: str, counts: Mapping[int, Sequence[int]]) -> None:
    _add(sql, "standings", ("player", "game"), {(id, game): each for id, each in counts.items()})


def _add(
    sql: Transaction, table: str, key: tuple[str, str], changes: Mapping[Row, Sequence[int]]
) -> None:
    """Add in Python, as SQL would give a damaged total a valid checksum. Delete a row of zeros.

    The keys of the changes differ only in their player.
    """
    if not changes:
        return
    at = key.index("player")
    wanted = f"WHERE {key[1 - at]} = ? AND player IN {among(each[at] for each in changes)}"
    with suppress(JournalError):  # as with any write, the commit reports it
        before = {row[:2]: row[2:] for row in sql.rows(table, wanted, next(iter(changes))[1 - at])}
        rows = [(*each, *_sum(before.get(each), change)) for each, change in changes.items()]
        sql.put_rows(table, [row for row in rows if any(row[2:])])
        if empty := [row[:2] for row in rows if not any(row[2:])]:
            sql.write_rows(f"DELETE FROM {table} WHERE {key[0]} = ? AND {key[1]} = ?", empty)


def _sum(totals: Sequence[int] | None, change: Sequence[int]) -> list[int]:
    totals = totals or [0] * len(change)
    return [max(0, old + new) for old, new in zip(totals, change, strict=True)]


class SqliteTotals:
    def __init__(self, sql: Transaction, table: str, period: str) -> None:
        self._sql, self._table, self._period = sql, table, period
        self._rows_of_one = f"FROM {table} WHERE {period} = ?"

    def add(self, number: int, changes: Mapping[int, Sequence[int]]) -> None:
        """Add points, wins, draws and losses, by player."""
        keyed: dict[Row, Sequence[int]] = {(number, id): each for id, each in changes.items()}
        _add(self._sql, self._table, (self._period, "player"), keyed)

    def leaders(self, number: int, limit: int, offset: int = 0) -> list[Tally]:
        best = f"WHERE {self._period} = ? {_ORDER} LIMIT ? OFFSET ?"
        rows = self._sql.rows(self._table, best, number, limit, offset)
        names = names_of(self._sql, (row[1] for row in rows))
        return [Tally(id, names[id], *totals) for _, id, *totals in rows if id in names]

    def points_at(self, number: int, offset: int) -> int | None:
        query = f"SELECT points {self._rows_of_one} {_ORDER} LIMIT 1 OFFSET ?"
        rows = self._sql.read(query, number, offset)
        return int(rows[0][0]) if rows else None

    def last_with_points(self, before: int) -> int | None:
        query = f"SELECT max({self._period}) FROM {self._table} WHERE {self._period} < ?"
        number: int | None = self._sql.read(query, before)[0][0]
        return number

    def count_above(self, number: int, points: int) -> int:
        query = f"SELECT count(*) {self._rows_of_one} AND points > ?"
        return int(self._sql.read(query, number, points)[0][0])

    def points(self, number: int, players: Iterable[int]) -> dict[int, int]:
        theirs = f"WHERE {self._period} = ? AND player IN {among(players)}"
        return {id: points for _, id, points, *_ in self._sql.rows(self._table, theirs, number)}

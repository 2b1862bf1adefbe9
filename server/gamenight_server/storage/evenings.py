"""The evenings and their scoreboards, in SQLite."""

from gamenight_protocol.terms import Outcome
from gamenight_server.core.world.journal import Tally
from gamenight_server.storage.backlog import Backlog
from gamenight_server.storage.players import names_of
from gamenight_server.storage.totals import add_to_totals, as_counts
from gamenight_server.storage.transaction import Transaction

_ORDER = "ORDER BY points DESC, wins DESC, losses, player"


class SqliteEvenings:
    def __init__(self, sql: Transaction, backlog: Backlog) -> None:
        self._sql, self._backlog = sql, backlog

    def current(self) -> tuple[int, int]:
        facts = self._backlog.facts
        return facts.get("evening", 1), facts.get("last_played", 0)

    def set_current(self, evening: int, last_played: int) -> None:
        self._backlog.set_fact("evening", evening)
        self._backlog.set_fact("last_played", last_played)

    def add(self, evening: int, match: int, player: int, outcome: Outcome, points: int) -> None:
        self._sql.put("points", match, player, evening, outcome, points)
        self._count(1, evening, player, outcome, points)

    def take_back(self, match: int) -> dict[int, Outcome]:
        rows = self._sql.rows("points", "WHERE match = ?", match)
        for _, player, evening, outcome, points in rows:
            self._count(-1, evening, player, outcome, points)
        self._sql.write("DELETE FROM points WHERE match = ?", match)
        return {player: outcome for _, player, _, outcome, _ in rows}

    def leaders(self, evening: int, limit: int, offset: int = 0) -> list[Tally]:
        best = f"WHERE evening = ? {_ORDER} LIMIT ? OFFSET ?"
        rows = self._sql.rows("scoreboards", best, evening, limit, offset)
        names = names_of(self._sql, (row[1] for row in rows))
        return [Tally(id, names[id], *totals) for _, id, *totals in rows if id in names]

    def points_at(self, evening: int, offset: int) -> int | None:
        query = f"SELECT points FROM scoreboards WHERE evening = ? {_ORDER} LIMIT 1 OFFSET ?"
        rows = self._sql.read(query, evening, offset)
        return int(rows[0][0]) if rows else None

    def last_with_points(self, before: int) -> int | None:
        query = "SELECT max(evening) FROM scoreboards WHERE evening < ?"
        evening: int | None = self._sql.read(query, before)[0][0]
        return evening

    def count_above(self, evening: int, points: int) -> int:
        query = "SELECT count(*) FROM scoreboards WHERE evening = ? AND points > ?"
        return int(self._sql.read(query, evening, points)[0][0])

    def points(self, evening: int, player: int) -> int:
        rows = self._sql.rows("scoreboards", "WHERE evening = ? AND player = ?", evening, player)
        return sum(points for _, _, points, *_ in rows)

    def _count(self, times: int, evening: int, player: int, outcome: Outcome, points: int) -> None:
        key = {"evening": evening, "player": player}
        add_to_totals(self._sql, "scoreboards", key, (points, *as_counts(outcome)), times)

"""The evenings, their contests and their points, in SQLite."""

from collections.abc import Mapping, Sequence
from itertools import count

from msgspec.msgpack import Decoder

from gamenight_protocol.codec import encode
from gamenight_protocol.terms import Outcome
from gamenight_server.core.club.points import BY_LENGTH, BY_OUTCOME
from gamenight_server.core.world.club_journal import Contest, Period, Placing, StoredEvening
from gamenight_server.storage.backlog import Backlog
from gamenight_server.storage.checksums import Row
from gamenight_server.storage.totals import SqliteTotals, as_counts
from gamenight_server.storage.transaction import Transaction

_HAS_RESULTS = """(
    EXISTS (SELECT 1 FROM scoreboards WHERE evening = number)
    OR EXISTS (SELECT 1 FROM past_tournaments WHERE evening = number)
)"""
_decode_placings = Decoder(list[Placing]).decode


class SqliteEvenings:
    def __init__(self, sql: Transaction, backlog: Backlog) -> None:
        self._sql, self._backlog = sql, backlog
        self.totals: dict[Period, SqliteTotals] = {
            "evening": SqliteTotals(sql, "scoreboards", "evening"),
            "season": SqliteTotals(sql, "season_totals", "season"),
        }

    def current(self) -> tuple[int, int]:
        facts = self._backlog.facts
        return facts.get("evening", 1), facts.get("last_played", 0)

    def set_current(self, evening: int, last_played: int) -> None:
        self._backlog.set_fact("evening", evening)
        self._backlog.set_fact("last_played", last_played)

    def season(self) -> int:
        return self._backlog.facts.get("season", 1)

    def set_season(self, season: int) -> None:
        self._backlog.set_fact("season", season)

    # Evenings

    def save(self, evening: StoredEvening) -> None:
        self._sql.put("evenings", *map(int, evening))

    def with_number(self, number: int) -> StoredEvening | None:
        return next(iter(self._evenings("number = ?", number)), None)

    def with_results(self, season: int | None, limit: int, offset: int) -> list[StoredEvening]:
        latest = f"season = coalesce(?, season) AND {_HAS_RESULTS} ORDER BY number DESC"
        return self._evenings(f"{latest} LIMIT ? OFFSET ?", season, limit, offset)

    def spans(self) -> list[tuple[int, int, int, int]]:
        return self._sql.read(
            "SELECT season, count(*), coalesce(min(nullif(began_at, 0)), 0), max(began_at)"
            f" FROM evenings WHERE {_HAS_RESULTS} GROUP BY season ORDER BY season DESC"
        )

    def stale(self) -> list[StoredEvening]:
        return self._evenings("stale ORDER BY number DESC")

    def set_stale(self, number: int, stale: bool) -> None:
        if (evening := self.with_number(number)) and evening.stale != stale:
            self.save(evening._replace(stale=stale))

    def restore_evenings(self) -> None:
        """List again each evening whose row was lost to damage. Its date stays unknown."""
        lost = "evening NOT IN (SELECT number FROM evenings) GROUP BY evening ORDER BY evening"
        for number, most in self._sql.read(f"SELECT evening, max(points) FROM points WHERE {lost}"):
            before = self._evenings("number < ? ORDER BY number DESC LIMIT 1", number)
            season = before[0].season if before else 1
            self.save(StoredEvening(number, season, BY_LENGTH if most > 2 else BY_OUTCOME, 0))

    def _evenings(self, condition: str, *values: object) -> list[StoredEvening]:
        return [
            StoredEvening(*row) for row in self._sql.rows("evenings", f"WHERE {condition}", *values)
        ]

    # Contests

    def add(self, contest: Contest, points: Mapping[int, int]) -> None:
        self.put(self._backlog.count("last_contest"), contest)
        self.add_points(
            [
                (contest.id, each.player, contest.evening, each.outcome or "", points[each.player])
                for each in contest.placings
            ]
        )

    def put(self, position: int, contest: Contest) -> None:
        self._sql.put("contests", position, *contest[:-1], encode(contest.placings))

    def correct(self, contest: Contest, points: Mapping[int, int]) -> None:
        wrong = [
            row for row in self.points_rows(contest.id) if points.get(row[1], row[4]) != row[4]
        ]
        self._sql.put_rows("points", [(*row[:4], points[row[1]]) for row in wrong])
        changes = {player: (points[player] - old, 0, 0, 0) for _, player, _, _, old in wrong}
        self._add_to_totals(contest.evening, changes)

    def take_back(self, id: int) -> dict[int, Outcome]:
        if rows := self.points_rows(id):
            self.remove_points(rows)
            self.set_stale(rows[0][2], True)
        self._sql.write("DELETE FROM contests WHERE id = ?", id)
        return {player: outcome for _, player, _, outcome, _ in rows}

    def contest(self, id: int) -> Contest | None:
        found = self.find("id = ?", id)
        return found[1] if found else None

    def next_in_evening(self, evening: int, after: int) -> tuple[int, Contest] | None:
        return self.find("evening = ? AND position > ?", evening, after)

    def next_of_game(self, game: str, after: int) -> tuple[int, Contest] | None:
        return self.find("game = ? AND position > ?", game, after)

    def find(self, condition: str, *values: object) -> tuple[int, Contest] | None:
        """The first such contest, with its position. A damaged one is passed over."""
        query = f"WHERE {condition} ORDER BY position LIMIT 1 OFFSET ?"
        for offset in count():
            for position, id, evening, game, seconds, placings in self._sql.rows(
                "contests", query, *values, offset
            ):
                return position, Contest(id, evening, game, seconds, _decode_placings(placings))
            if not self._sql.read(f"SELECT 1 FROM contests {query}", *values, offset):
                break
        return None

    def games(self) -> list[str]:
        return list(self._sql.distinct("contests", "game"))

    # What each contest has added, as rows of (contest, player, evening, outcome, points)

    def earned(self, id: int, player: int) -> int | None:
        rows = self._sql.rows("points", "WHERE match = ? AND player = ?", id, player)
        return rows[0][4] if rows else None

    def points_rows(self, id: int) -> list[Row]:
        return self._sql.rows("points", "WHERE match = ?", id)

    def add_points(self, rows: Sequence[Row]) -> None:
        """The rows are of one contest."""
        self._sql.put_rows("points", rows)
        self._count(rows, 1)

    def remove_points(self, rows: Sequence[Row]) -> None:
        keys = [row[:2] for row in rows]
        self._sql.write_rows("DELETE FROM points WHERE match = ? AND player = ?", keys)
        self._count(rows, -1)

    def _count(self, rows: Sequence[Row], times: int) -> None:
        changes = {
            player: (times * points, *as_counts(outcome, times))
            for _, player, _, outcome, points in rows
        }
        self._add_to_totals(rows[0][2], changes)

    def _add_to_totals(self, number: int, changes: Mapping[int, Sequence[int]]) -> None:
        if changes:
            evening = self.with_number(number)
            self.totals["evening"].add(number, changes)
            self.totals["season"].add(evening.season if evening else self.season(), changes)

"""Records, standings and best scores, in SQLite."""

from collections.abc import Mapping, Sequence
from contextlib import suppress

from msgspec.msgpack import decode
from msgspec.structs import replace

from gamenight_protocol.codec import encode
from gamenight_protocol.messages import BestScore, MatchSummary, Standing
from gamenight_protocol.records import MatchRecord
from gamenight_protocol.terms import Outcome
from gamenight_server.core.world.namesakes import distinct_names
from gamenight_server.storage.backlog import Backlog
from gamenight_server.storage.checksums import Row
from gamenight_server.storage.errors import JournalError
from gamenight_server.storage.players import names_of
from gamenight_server.storage.totals import add_to_standings, as_counts
from gamenight_server.storage.transaction import Transaction


class SqliteResults:
    def __init__(self, sql: Transaction, backlog: Backlog) -> None:
        self._sql, self._backlog = sql, backlog

    def add_record(self, record: MatchRecord) -> None:
        setup, result = record.setup, record.result
        summary = MatchSummary(
            match=setup.match,
            game=setup.game,
            players=setup.players,
            outcomes=result.outcomes,
            scores=result.scores,
            finished_at=record.finished_at,
            aborted=result.aborted is not None,
        )
        self._backlog.pending.records.append((setup.match, encode(summary), encode(record)))

    def encoded_record(self, match: int) -> bytes | None:
        rows = self._backlog.rows("records", "WHERE match = ?", match)
        return rows[0][1] if rows else None

    def summaries(self, before: int | None, limit: int) -> list[MatchSummary]:
        latest = "WHERE match < ? ORDER BY match DESC LIMIT ?"
        rows = self._backlog.rows(
            "summaries", latest, 2**63 - 1 if before is None else before, limit
        )
        return [decode(summary, type=MatchSummary) for _, summary in rows]

    def summary(self, match: int) -> MatchSummary | None:
        encoded = self._encoded_summary(match)
        return decode(encoded, type=MatchSummary) if encoded else None

    def can_void(self, match: int) -> bool:
        # Format 1 had no such field, and did not note whose standings a match went into.
        return "voided" in decode(self._encoded_summary(match))

    def void(self, summary: MatchSummary, outcomes: Mapping[int, Outcome]) -> None:
        self._sql.put("summaries", summary.match, encode(replace(summary, voided=True)))
        self.take_back(summary.match, summary.game, outcomes)

    def take_back(self, match: int, game: str, outcomes: Mapping[int, Outcome]) -> None:
        """Remove a match from the standings and the best scores."""
        sql = self._sql
        add_to_standings(sql, game, {id: as_counts(each, -1) for id, each in outcomes.items()})
        scorers = [player for _, player, *_ in sql.rows("scores", "WHERE match = ?", match)]
        sql.write("DELETE FROM scores WHERE match = ?", match)
        for player in scorers:
            sql.write("DELETE FROM best_scores WHERE player = ?", player)
            rising = sql.rows("scores", "WHERE player = ? ORDER BY score", player)
            sql.put_rows("best_scores", [row[1:] for row in rising])

    def _encoded_summary(self, match: int) -> bytes:
        rows = self._backlog.rows("summaries", "WHERE match = ?", match)
        return rows[0][1] if rows else b""

    def add_outcomes(self, game: str, outcomes: Mapping[int, Outcome]) -> None:
        add_to_standings(self._sql, game, {id: as_counts(each) for id, each in outcomes.items()})

    def add_score(self, match: int, player: int, game: str, variant: str, score: int) -> None:
        row = (player, game, variant, score)
        self._sql.put("scores", match, *row)
        as_good = "WHERE player = ? AND game = ? AND variant = ? AND score >= ?"
        with suppress(JournalError):  # as with any write, the commit reports it
            if not self._sql.rows("best_scores", as_good, *row):
                self._sql.put("best_scores", *row)

    def standings(self, limit_per_game: int, page: int | None = None) -> list[Standing]:
        """Each game's leaders come straight off an index, however many have played it."""
        order = "ORDER BY wins DESC, draws DESC, losses, player"
        # The inner query reads only the index, so the rows that it skips cost little.
        # The `+` keeps SQLite from walking that whole index again for the outer one.
        players = f"SELECT player FROM standings WHERE game = ?1 {order} LIMIT ?2 OFFSET ?3"
        best = f"WHERE +game = ?1 AND player IN ({players}) {order}"
        offset = limit_per_game * ((page or 1) - 1)
        rows: list[Row] = []
        for game in self._sql.distinct("standings", "game"):
            rows += self._sql.rows("standings", best, game, limit_per_game, offset)
        return [Standing(*row) for row in self._named(rows, page)]

    def best_scores(self, limit: int, page: int | None = None) -> list[BestScore]:
        order = "ORDER BY variant != '', game, variant, score DESC, player"
        keys = f"SELECT player, game, variant FROM best_scores {order} LIMIT ? OFFSET ?"
        best = f"WHERE (player, game, variant) IN ({keys}) {order}"
        rows = self._sql.rows("best_scores", best, limit, limit * ((page or 1) - 1))
        return [BestScore(*row) for row in self._named(rows, page)]

    def has_more_than(self, rows: int) -> bool:
        standing = "SELECT 1 FROM standings WHERE game = ? LIMIT 1 OFFSET ?"
        if any(
            self._sql.read(standing, game, rows) for game in self._sql.distinct("standings", "game")
        ):
            return True
        return bool(self._sql.read("SELECT 1 FROM best_scores LIMIT 1 OFFSET ?", rows))

    def best_scores_of(self, player: int, limit: int) -> list[BestScore]:
        rows = self._sql.rows("best_scores", "WHERE player = ? LIMIT ?", player, limit)
        return [BestScore(*row) for row in self._named(rows)]

    def _named(self, rows: Sequence[Row], page: int | None = None) -> list[Row]:
        """Replace each row's player id by a distinct name. A page has the plain name and the id."""
        names = names_of(self._sql, (row[0] for row in rows))
        if not page:
            names = distinct_names(names.items())
        return [(names[id], *rest, id if page else None) for id, *rest in rows if id in names]

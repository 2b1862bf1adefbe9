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
from gamenight_server.storage.totals import add_to_totals, as_counts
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
        self._backlog.news.records.append((setup.match, encode(summary), encode(record)))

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
        """Out of the standings and the best scores."""
        sql = self._sql
        for player, outcome in outcomes.items():
            self._count(-1, player, game, outcome)
        scorers = [player for _, player, *_ in sql.rows("scores", "WHERE match = ?", match)]
        sql.write("DELETE FROM scores WHERE match = ?", match)
        for player in scorers:
            sql.write("DELETE FROM best_scores WHERE player = ?", player)
            rising = sql.rows("scores", "WHERE player = ? ORDER BY score", player)
            sql.put_rows("best_scores", [row[1:] for row in rising])

    def _encoded_summary(self, match: int) -> bytes:
        rows = self._backlog.rows("summaries", "WHERE match = ?", match)
        return rows[0][1] if rows else b""

    def add_outcome(self, player: int, game: str, outcome: Outcome) -> None:
        self._count(1, player, game, outcome)

    def _count(self, times: int, player: int, game: str, outcome: Outcome) -> None:
        key = {"player": player, "game": game}
        add_to_totals(self._sql, "standings", key, as_counts(outcome), times)

    def add_score(self, match: int, player: int, game: str, variant: str, score: int) -> None:
        row = (player, game, variant, score)
        self._sql.put("scores", match, *row)
        as_good = "WHERE player = ? AND game = ? AND variant = ? AND score >= ?"
        with suppress(JournalError):  # as with any write, the commit reports it
            if not self._sql.rows("best_scores", as_good, *row):
                self._sql.put("best_scores", *row)

    def standings(self, limit_per_game: int) -> list[Standing]:
        """Each game's leaders come straight off an index, however many have played it."""
        best = "WHERE game = ? ORDER BY wins DESC, draws DESC, losses, player LIMIT ?"
        next_game = "SELECT min(game) FROM standings WHERE game > ?"
        rows: list[Row] = []
        game = ""
        while (later := self._sql.read(next_game, game)[0][0]) and later != game:
            game = later
            rows += self._sql.rows("standings", best, game, limit_per_game)
        return [Standing(*row) for row in self._named(rows)]

    def best_scores(self, limit: int) -> list[BestScore]:
        best = "ORDER BY variant != '', game, variant, score DESC, player LIMIT ?"
        return [BestScore(*row) for row in self._named(self._sql.rows("best_scores", best, limit))]

    def best_scores_of(self, player: int, limit: int) -> list[BestScore]:
        rows = self._sql.rows("best_scores", "WHERE player = ? LIMIT ?", player, limit)
        return [BestScore(*row) for row in self._named(rows)]

    def _named(self, rows: Sequence[Row]) -> list[Row]:
        """With a distinct name in place of the id that each begins with."""
        names = distinct_names(names_of(self._sql, (row[0] for row in rows)).items())
        return [(names[id], *rest) for id, *rest in rows if id in names]

"""Records, standings and best scores, in SQLite."""

from collections.abc import Mapping, Sequence
from typing import Any

from msgspec.msgpack import decode
from msgspec.structs import replace

from gamenight_protocol.codec import encode
from gamenight_protocol.messages import BestScore, MatchSummary, Standing
from gamenight_protocol.records import MatchRecord
from gamenight_protocol.terms import Outcome
from gamenight_server.core.world.namesakes import distinct_names
from gamenight_server.storage.backlog import Backlog
from gamenight_server.storage.transaction import Transaction

_BEST_SCORES = "SELECT id, name, game, variant, score FROM best_scores JOIN players ON id = player"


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
        rows = self._backlog.read("SELECT record FROM records WHERE match = ?", match)
        return rows[0][0] if rows else None

    def summaries(self, before: int | None, limit: int) -> list[MatchSummary]:
        rows = self._backlog.read(
            "SELECT summary FROM records WHERE match < ? ORDER BY match DESC LIMIT ?",
            *(2**63 - 1 if before is None else before, limit),
        )
        return [decode(summary, type=MatchSummary) for (summary,) in rows]

    def summary(self, match: int) -> MatchSummary | None:
        encoded = self._encoded_summary(match)
        return decode(encoded, type=MatchSummary) if encoded else None

    def can_void(self, match: int) -> bool:
        # Format 1 had no such field, and did not note whose standings a match went into.
        return "voided" in decode(self._encoded_summary(match))

    def void(self, summary: MatchSummary, outcomes: Mapping[int, Outcome]) -> None:
        sql, match, voided = self._sql, summary.match, encode(replace(summary, voided=True))
        sql.write("UPDATE records SET summary = ? WHERE match = ?", voided, match)
        for player, outcome in outcomes.items():
            self._count(-1, player, summary.game, outcome)
            sql.write(
                "DELETE FROM standings WHERE player = ? AND wins + draws + losses = 0", player
            )
        scorers = sql.read("SELECT player FROM scores WHERE match = ?", match)
        sql.write("DELETE FROM scores WHERE match = ?", match)
        sql.write_rows("DELETE FROM best_scores WHERE player = ?", scorers)
        sql.write_rows(
            """INSERT INTO best_scores SELECT player, game, variant, max(score)
               FROM scores WHERE player = ? GROUP BY game, variant""",
            scorers,
        )

    def _encoded_summary(self, match: int) -> bytes:
        rows = self._backlog.read("SELECT summary FROM records WHERE match = ?", match)
        return rows[0][0] if rows else b""

    def add_outcome(self, player: int, game: str, outcome: Outcome) -> None:
        self._count(1, player, game, outcome)

    def _count(self, times: int, player: int, game: str, outcome: Outcome) -> None:
        self._sql.write(
            """INSERT INTO standings VALUES (?, ?, ?, ?, ?)
               ON CONFLICT (player, game) DO UPDATE SET
               wins = wins + excluded.wins, draws = draws + excluded.draws,
               losses = losses + excluded.losses""",
            *(player, game, *(times * (outcome == each) for each in ("win", "draw", "loss"))),
        )

    def add_score(self, match: int, player: int, game: str, variant: str, score: int) -> None:
        row = (player, game, variant, score)
        self._sql.write("INSERT INTO scores VALUES (?, ?, ?, ?, ?)", match, *row)
        self._sql.write(
            """INSERT INTO best_scores VALUES (?, ?, ?, ?)
               ON CONFLICT (player, game, variant)
               DO UPDATE SET score = max(score, excluded.score)""",
            *row,
        )

    def standings(self, limit_per_game: int) -> list[Standing]:
        rows = self._sql.read(
            """SELECT id, name, game, wins, draws, losses FROM (
                   SELECT *, row_number() OVER (
                       PARTITION BY game ORDER BY wins DESC, draws DESC, losses, player
                   ) AS place FROM standings
               ) JOIN players ON id = player WHERE place <= ? ORDER BY game, place""",
            limit_per_game,
        )
        return [Standing(*row) for row in _told_apart(rows)]

    def best_scores(self, limit: int) -> list[BestScore]:
        query = f"{_BEST_SCORES} ORDER BY variant != '', game, variant, score DESC LIMIT ?"
        return [BestScore(*row) for row in _told_apart(self._sql.read(query, limit))]

    def best_scores_of(self, player: int, limit: int) -> list[BestScore]:
        rows = self._sql.read(f"{_BEST_SCORES} WHERE player = ? LIMIT ?", player, limit)
        return [BestScore(*row) for _, *row in rows]


def _told_apart(rows: Sequence[Any]) -> list[Any]:
    """Rows that begin with an id and a name, with one distinct name in place of the two."""
    names = distinct_names(row[:2] for row in rows)
    return [(names[id], *rest) for id, _, *rest in rows]

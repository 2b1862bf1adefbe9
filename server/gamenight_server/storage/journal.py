"""The core's journal, kept in SQLite."""

import sqlite3
from collections.abc import Callable, Collection, Iterator
from time import perf_counter
from typing import Any

import msgspec
from msgspec.msgpack import decode
from msgspec.structs import astuple

from gamenight_protocol.codec import encode
from gamenight_protocol.messages import BestScore, MatchSummary, Standing
from gamenight_protocol.records import MatchRecord, Move
from gamenight_protocol.terms import Outcome
from gamenight_server.core.journal import StoredPlayer, StoredRoom
from gamenight_server.storage.backlog import Backlog, Entry
from gamenight_server.storage.transaction import Transaction

_PLAYERS = "SELECT id, token_hash, name, bot, muted, kicked FROM players"
_BEST_SCORES = "SELECT name, game, variant, score FROM best_scores JOIN players ON id = player"


class SqliteJournal:
    """After a failed commit, make a new one on the same connection, which keeps its lock."""

    def __init__(
        self,
        database: sqlite3.Connection,
        on_commit: Callable[[float], None] = lambda seconds: None,
    ) -> None:
        self._sql = Transaction(database)
        self._backlog = Backlog(self._sql)
        self._on_commit = on_commit
        self._facts: dict[str, int] = dict(self._sql.read("SELECT name, value FROM facts"))

    def commit(self) -> None:
        if self._backlog.news or self._sql.begun:
            started = perf_counter()
            self._backlog.commit()
            self._on_commit(perf_counter() - started)

    def prove_writable(self) -> None:
        """Write a good deal more than a move takes, and commit it. Raises `JournalError`."""
        self._sql.write("INSERT INTO records VALUES (-1, x'', zeroblob(256 * 1024))")
        self._sql.write("DELETE FROM records WHERE match = -1")
        self.commit()

    def new_player_id(self) -> int:
        return self._count("last_player")

    def save_player(self, player: StoredPlayer) -> None:
        self._sql.write("REPLACE INTO players VALUES (?, ?, ?, ?, ?, ?)", *astuple(player))

    def forget_player(self, id: int) -> None:
        self._sql.write("DELETE FROM players WHERE id = ?", id)

    def forget_programs_except(self, ids: Collection[int]) -> None:
        for (id,) in self._sql.read("SELECT id FROM players WHERE bot"):
            if id not in ids:
                self.forget_player(id)

    def player_with_id(self, id: int) -> StoredPlayer | None:
        return next(iter(self._players("id = ?", id)), None)

    def player_with_token(self, token_hash: bytes) -> StoredPlayer | None:
        return next(iter(self._players("token_hash = ?", token_hash)), None)

    def muted_players(self) -> list[StoredPlayer]:
        return self._players("muted")

    def save_room(self, room: StoredRoom) -> None:
        self._backlog.news.rooms.append((room.code, encode(room)))

    def forget_room(self, code: str) -> None:
        self._backlog.news.rooms.append((code, None))

    def rooms(self) -> Iterator[tuple[str, StoredRoom | None]]:
        for code, room in self._read_sorted("SELECT code, room FROM rooms ORDER BY rowid DESC"):
            try:
                yield code, decode(room, type=StoredRoom)
            except (msgspec.DecodeError, ValueError, TypeError):
                yield code, None

    def new_match_id(self) -> int:
        return self._count("last_match")

    def add_move(self, match: int, number: int, move: Move) -> None:
        self._backlog.news.moves.append(Entry(match, number, move))

    def forget_moves(self, match: int) -> None:
        self._backlog.news.moves.append(Entry(match, 0, None))

    def moves(self, match: int) -> list[Move]:
        rows = self._read_sorted("SELECT run FROM moves WHERE match = ? ORDER BY first", match)
        return [move for (run,) in rows for move in decode(run, type=list[Move])]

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

    def record(self, match: int) -> bytes | None:
        rows = self._read_sorted("SELECT record FROM records WHERE match = ?", match)
        return rows[0][0] if rows else None

    def summaries(self, before: int | None, limit: int) -> list[MatchSummary]:
        rows = self._read_sorted(
            "SELECT summary FROM records WHERE match < ? ORDER BY match DESC LIMIT ?",
            *(2**63 - 1 if before is None else before, limit),
        )
        return [decode(summary, type=MatchSummary) for (summary,) in rows]

    def add_outcome(self, player: int, game: str, outcome: Outcome) -> None:
        self._sql.write(
            """INSERT INTO standings VALUES (?, ?, ?, ?, ?)
               ON CONFLICT (player, game) DO UPDATE SET
               wins = wins + excluded.wins, draws = draws + excluded.draws,
               losses = losses + excluded.losses""",
            *(player, game, outcome == "win", outcome == "draw", outcome == "loss"),
        )

    def add_score(self, player: int, game: str, variant: str, score: int) -> None:
        self._sql.write(
            """INSERT INTO best_scores VALUES (?, ?, ?, ?)
               ON CONFLICT (player, game, variant)
               DO UPDATE SET score = max(score, excluded.score)""",
            *(player, game, variant, score),
        )

    def standings(self, limit_per_game: int) -> list[Standing]:
        rows = self._sql.read(
            """SELECT name, game, wins, draws, losses FROM (
                   SELECT *, row_number() OVER (
                       PARTITION BY game ORDER BY wins DESC, draws DESC, losses, player
                   ) AS place FROM standings
               ) JOIN players ON id = player WHERE place <= ? ORDER BY game, place""",
            limit_per_game,
        )
        return [Standing(*row) for row in rows]

    def best_scores(self, limit: int) -> list[BestScore]:
        query = f"{_BEST_SCORES} ORDER BY variant != '', game, variant, score DESC LIMIT ?"
        return [BestScore(*row) for row in self._sql.read(query, limit)]

    def best_scores_of(self, player: int, limit: int) -> list[BestScore]:
        rows = self._sql.read(f"{_BEST_SCORES} WHERE player = ? LIMIT ?", player, limit)
        return [BestScore(*row) for row in rows]

    def is_locked(self) -> bool:
        return bool(self._facts.get("locked"))

    def set_locked(self, locked: bool) -> None:
        self._set_fact("locked", int(locked))

    def _read_sorted(self, query: str, *values: object) -> list[Any]:
        """The sort is work that was due anyway: the more often it is asked for, the shorter."""
        self._backlog.sort()
        return self._sql.read(query, *values)

    def _players(self, condition: str, *values: object) -> list[StoredPlayer]:
        return [
            StoredPlayer(id, token_hash, name, bool(bot), bool(muted), bool(kicked))
            for id, token_hash, name, bot, muted, kicked in self._sql.read(
                f"{_PLAYERS} WHERE {condition}", *values
            )
        ]

    def _count(self, name: str) -> int:
        self._set_fact(name, self._facts.get(name, 0) + 1)
        return self._facts[name]

    def _set_fact(self, name: str, value: int) -> None:
        self._facts[name] = self._backlog.news.facts[name] = value

"""The tournaments, in SQLite."""

from collections.abc import Sequence

from msgspec.msgpack import decode

from gamenight_protocol.codec import encode
from gamenight_protocol.messages import Tournament, TournamentSummary
from gamenight_server.core.world.journal import StoredPairing, StoredTournament
from gamenight_server.storage.backlog import Backlog
from gamenight_server.storage.transaction import Transaction


class SqliteTournaments:
    def __init__(self, sql: Transaction, backlog: Backlog) -> None:
        self._sql, self._backlog = sql, backlog

    def new_id(self) -> int:
        return self._backlog.count("last_tournament")

    def save(self, tournament: StoredTournament) -> None:
        self._sql.write("REPLACE INTO tournaments VALUES (?, ?)", tournament.id, encode(tournament))

    def save_round(self, id: int, number: int, pairings: Sequence[StoredPairing]) -> None:
        self._sql.write("REPLACE INTO rounds VALUES (?, ?, ?)", id, number, encode(pairings))

    def open_ids(self) -> list[int]:
        return [id for (id,) in self._sql.read("SELECT id FROM tournaments ORDER BY id")]

    def load(self, id: int) -> tuple[StoredTournament, list[list[StoredPairing]]]:
        ((tournament,),) = self._sql.read("SELECT tournament FROM tournaments WHERE id = ?", id)
        rows = self._sql.read("SELECT round FROM rounds WHERE tournament = ? ORDER BY number", id)
        rounds = [decode(round, type=list[StoredPairing]) for (round,) in rows]
        return decode(tournament, type=StoredTournament), rounds

    def archive(self, evening: int | None, summary: TournamentSummary, last: Tournament) -> None:
        id = summary.tournament
        self._sql.write("DELETE FROM tournaments WHERE id = ?", id)
        self._sql.write("DELETE FROM rounds WHERE tournament = ?", id)
        self._sql.write(
            "INSERT INTO past_tournaments VALUES (?, ?, ?, ?)",
            *(id, evening, encode(summary), encode(last)),
        )

    def encoded_past(self, id: int) -> bytes | None:
        rows = self._sql.read("SELECT message FROM past_tournaments WHERE id = ?", id)
        return rows[0][0] if rows else None

    def encoded_summaries(self, evening: int, limit: int) -> list[bytes]:
        query = "SELECT summary FROM past_tournaments WHERE evening = ? ORDER BY id DESC LIMIT ?"
        return [summary for (summary,) in self._sql.read(query, evening, limit)]

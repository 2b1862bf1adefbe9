"""The tournaments, in SQLite."""

from collections.abc import Sequence

from msgspec.msgpack import decode

from gamenight_protocol.codec import encode
from gamenight_protocol.messages import Tournament, TournamentSummary
from gamenight_server.core.world.journal import StoredPairing, StoredTournament
from gamenight_server.storage.backlog import Backlog
from gamenight_server.storage.errors import JournalError
from gamenight_server.storage.transaction import Transaction


class SqliteTournaments:
    def __init__(self, sql: Transaction, backlog: Backlog) -> None:
        self._sql, self._backlog = sql, backlog

    def new_id(self) -> int:
        return self._backlog.count("last_tournament")

    def save(self, tournament: StoredTournament) -> None:
        self._sql.put("tournaments", tournament.id, encode(tournament))

    def save_round(self, id: int, number: int, pairings: Sequence[StoredPairing]) -> None:
        self._sql.put("rounds", id, number, encode(pairings))

    def forget_round(self, id: int, number: int) -> None:
        self._sql.write("DELETE FROM rounds WHERE tournament = ? AND number = ?", id, number)

    def open_ids(self) -> list[int]:
        not_past = "WHERE id NOT IN (SELECT id FROM past_tournaments) ORDER BY id"
        return [id for id, _ in self._sql.rows("tournaments", not_past)]

    def load(self, id: int) -> tuple[StoredTournament, list[list[StoredPairing]]]:
        if not (found := self._sql.rows("tournaments", "WHERE id = ?", id)):
            raise JournalError("Its pairings were not kept.")
        ((_, tournament),) = found
        rounds: list[list[StoredPairing]] = []
        for _, number, round in self._sql.rows(
            "rounds", "WHERE tournament = ? ORDER BY number", id
        ):
            if not round or number != len(rounds):
                raise JournalError("One of its rounds was lost to damage.")
            rounds.append(decode(round, type=list[StoredPairing]))
        return decode(tournament, type=StoredTournament), rounds

    def archive(self, evening: int | None, summary: TournamentSummary, last: Tournament) -> None:
        """One that was played out keeps its pairings, since a void may open it again."""
        id = summary.tournament
        if last.cancelled:
            self._sql.write("DELETE FROM tournaments WHERE id = ?", id)
            self._sql.write("DELETE FROM rounds WHERE tournament = ?", id)
        self._sql.put("past_tournaments", id, evening, encode(summary), encode(last))

    def unarchive(self, id: int) -> None:
        self._sql.write("DELETE FROM past_tournaments WHERE id = ?", id)

    def note_matches(self, id: int, matches: Sequence[int]) -> None:
        self._sql.put("tournament_spans", id, min(matches, default=0), max(matches, default=0))

    def past_around(self, match: int, one: str, other: str) -> list[tuple[int, int, bytes]]:
        around = """
            WHERE id NOT IN (
                SELECT tournament FROM tournament_spans
                WHERE ? NOT BETWEEN first_match AND last_match
            )
            AND evening NOT NULL AND instr(message, ?) AND instr(message, ?) ORDER BY id DESC
        """
        rows = self._sql.rows("past_tournaments", around, match, encode(one), encode(other))
        return [(id, evening, message) for id, evening, _, message in rows]

    def encoded_past(self, id: int) -> bytes | None:
        rows = self._sql.rows("past_tournaments", "WHERE id = ?", id)
        return rows[0][-1] if rows else None

    def summaries(
        self, evening: int, limit: int, *, of_people: bool = False
    ) -> list[TournamentSummary]:
        kind = "AND EXISTS (SELECT 1 FROM entrants WHERE tournament = id)" if of_people else ""
        latest = f"WHERE evening = ? {kind} ORDER BY id DESC LIMIT ?"
        rows = self._sql.rows("past_tournaments", latest, evening, limit)
        return [decode(summary, type=TournamentSummary) for _, _, summary, _ in rows]

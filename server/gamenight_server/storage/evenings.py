"""The evenings and their scoreboards, in SQLite."""

from gamenight_protocol.terms import Outcome
from gamenight_server.core.world.journal import Tally
from gamenight_server.storage.backlog import Backlog
from gamenight_server.storage.transaction import Transaction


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
        self._sql.write(
            "INSERT INTO points VALUES (?, ?, ?, ?, ?)", *(match, player, evening, outcome, points)
        )
        self._count(1, evening, player, outcome, points)

    def take_back(self, match: int) -> dict[int, Outcome]:
        query = "SELECT evening, player, outcome, points FROM points WHERE match = ?"
        rows = self._sql.read(query, match)
        for evening, player, outcome, points in rows:
            self._count(-1, evening, player, outcome, points)
            self._sql.write(
                """DELETE FROM scoreboards
                   WHERE evening = ? AND player = ? AND wins + draws + losses = 0""",
                *(evening, player),
            )
        self._sql.write("DELETE FROM points WHERE match = ?", match)
        return {player: outcome for _, player, outcome, _ in rows}

    def leaders(self, evening: int, limit: int) -> list[Tally]:
        rows = self._sql.read(
            """SELECT id, name, points, wins, draws, losses
               FROM scoreboards JOIN players ON id = player WHERE evening = ?
               ORDER BY points DESC, wins DESC, losses, player LIMIT ?""",
            *(evening, limit),
        )
        return [Tally(*row) for row in rows]

    def points(self, evening: int, player: int) -> int:
        query = "SELECT points FROM scoreboards WHERE evening = ? AND player = ?"
        return sum(points for (points,) in self._sql.read(query, evening, player))

    def _count(self, times: int, evening: int, player: int, outcome: Outcome, points: int) -> None:
        counts = (points, outcome == "win", outcome == "draw", outcome == "loss")
        self._sql.write(
            """INSERT INTO scoreboards VALUES (?, ?, ?, ?, ?, ?)
               ON CONFLICT (evening, player) DO UPDATE SET
               points = points + excluded.points, wins = wins + excluded.wins,
               draws = draws + excluded.draws, losses = losses + excluded.losses""",
            *(evening, player, *(times * count for count in counts)),
        )

"""The players, in SQLite."""

from collections.abc import Collection

from msgspec.structs import astuple

from gamenight_server.core.world.journal import StoredPlayer
from gamenight_server.storage.backlog import Backlog
from gamenight_server.storage.transaction import Transaction


class SqlitePlayers:
    def __init__(self, sql: Transaction, backlog: Backlog) -> None:
        self._sql, self._backlog = sql, backlog

    def new_id(self) -> int:
        return self._backlog.count("last_player")

    def save(self, player: StoredPlayer) -> None:
        self._sql.write("REPLACE INTO players VALUES (?, ?, ?, ?, ?, ?)", *astuple(player))

    def forget(self, id: int) -> None:
        self._sql.write("DELETE FROM players WHERE id = ?", id)

    def forget_programs_except(self, ids: Collection[int]) -> None:
        for (id,) in self._sql.read("SELECT id FROM players WHERE bot"):
            if id not in ids:
                self.forget(id)

    def with_id(self, id: int) -> StoredPlayer | None:
        return next(iter(self._where("id = ?", id)), None)

    def with_token(self, token_hash: bytes) -> StoredPlayer | None:
        return next(iter(self._where("token_hash = ?", token_hash)), None)

    def muted(self) -> list[StoredPlayer]:
        return self._where("muted")

    def is_locked(self) -> bool:
        return bool(self._backlog.facts.get("locked"))

    def set_locked(self, locked: bool) -> None:
        self._backlog.set_fact("locked", int(locked))

    def _where(self, condition: str, *values: object) -> list[StoredPlayer]:
        query = f"SELECT id, token_hash, name, bot, muted, kicked FROM players WHERE {condition}"
        rows = self._sql.read(query, *values)
        return [
            StoredPlayer(id, token, name, *map(bool, flags)) for id, token, name, *flags in rows
        ]

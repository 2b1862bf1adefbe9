"""The players, in SQLite."""

from collections.abc import Collection, Iterable

from msgspec.structs import astuple

from gamenight_protocol.text import name_key
from gamenight_server.core.world.journal import StoredCode, StoredPlayer
from gamenight_server.storage.backlog import Backlog
from gamenight_server.storage.transaction import Transaction


class SqlitePlayers:
    def __init__(self, sql: Transaction, backlog: Backlog) -> None:
        self._sql, self._backlog = sql, backlog

    def new_id(self) -> int:
        return self._backlog.count("last_player")

    def save(self, player: StoredPlayer) -> None:
        id, token_hash, name, *flags = astuple(player)
        self._sql.put("players", id, token_hash, name, *map(int, flags))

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

    def with_hint(self, hint: bytes) -> StoredPlayer | None:
        bounds = hint, hint + b"\xff" * 32
        return next(iter(self._where("token_hash BETWEEN ? AND ? LIMIT 1", *bounds)), None)

    def people_called(self, name: str) -> list[StoredPlayer]:
        # SQLite can fold only ASCII, which spares Python most of the names.
        key, not_ascii = name_key(name), "length(name) < length(CAST(name AS BLOB))"
        likely = self._where(f"NOT bot AND (lower(name) = ? OR {not_ascii})", key)
        return [player for player in likely if name_key(player.name) == key]

    def muted(self) -> list[StoredPlayer]:
        return self._where("muted")

    def is_locked(self) -> bool:
        return bool(self._backlog.facts.get("locked"))

    def set_locked(self, locked: bool) -> None:
        self._backlog.set_fact("locked", int(locked))

    def server_id(self) -> int | None:
        return self._backlog.facts.get("server_id")

    def set_server_id(self, id: int) -> None:
        self._backlog.set_fact("server_id", id)

    def codes(self) -> list[StoredCode]:
        return [StoredCode(*row) for row in self._sql.rows("reclaim_codes")]

    def save_code(self, code: StoredCode) -> None:
        self._sql.put("reclaim_codes", *astuple(code))

    def forget_code(self, player: int) -> None:
        self._sql.write("DELETE FROM reclaim_codes WHERE player = ?", player)

    def _where(self, condition: str, *values: object) -> list[StoredPlayer]:
        rows = self._sql.rows("players", f"WHERE {condition}", *values)
        return [
            StoredPlayer(id, token, name, *map(bool, flags)) for id, token, name, *flags in rows
        ]


def names_of(sql: Transaction, ids: Iterable[int]) -> dict[int, str]:
    """Look up names by id. A player who was lost to damage is left out."""
    wanted = ", ".join(f"{id:d}" for id in set(ids))
    return {id: name for id, _, name, *_ in sql.rows("players", f"WHERE id IN ({wanted})")}

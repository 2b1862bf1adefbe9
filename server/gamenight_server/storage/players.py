"""The players, in SQLite."""

from collections.abc import Collection, Iterable

from msgspec.structs import astuple

from gamenight_protocol.text import name_key
from gamenight_server.core.world.journal import StoredBan, StoredCode, StoredPlayer
from gamenight_server.core.world.lookalikes import skeleton
from gamenight_server.storage.backlog import Backlog
from gamenight_server.storage.transaction import Transaction

NO_TOKEN = b"nobody has this token: "
"""With their number, this stands for the token's hash of someone who was merged or forgotten."""
_HASH_BEGINS = "token_hash BETWEEN ? AND ? LIMIT 1"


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
        if spare := self._sql.rows("spare_tokens", "WHERE token_hash = ?", token_hash):
            return self.with_id(spare[0][1])
        return next(iter(self._where("token_hash = ?", token_hash)), None)

    def with_hint(self, hint: bytes) -> bytes | None:
        if found := self._where(_HASH_BEGINS, *_bounds_of(hint)):
            return found[0].token_hash
        spare = self._sql.rows("spare_tokens", f"WHERE {_HASH_BEGINS}", *_bounds_of(hint))
        return spare[0][0] if spare else None

    def replace_token(self, player: int, old: bytes, new: bytes) -> None:
        spares = {each for each, _ in self._sql.rows("spare_tokens", "WHERE player = ?", player)}
        self._sql.write("DELETE FROM spare_tokens WHERE player = ?", player)
        table = "spare_tokens" if new in spares else "retired_tokens"
        self._sql.put_rows(table, [(each, player) for each in sorted({old, *spares} - {new})])

    def retired_token(self, hint: bytes) -> tuple[bytes, int] | None:
        rows = self._sql.rows("retired_tokens", f"WHERE {_HASH_BEGINS}", *_bounds_of(hint))
        return (rows[0][0], rows[0][1]) if rows else None

    def note_visit(self, player: StoredPlayer, at: int) -> None:
        self._sql.put("names", player.id, name_key(player.name), skeleton(player.name), at)

    def restore_names(self) -> None:
        """File again each person whose row of `names` was lost to damage."""
        for player in self._where("NOT bot AND id NOT IN (SELECT player FROM names)"):
            if not player.token_hash.startswith(NO_TOKEN):
                self.note_visit(player, 0)

    def people_called(self, name: str) -> list[StoredPlayer]:
        return self._where("id IN (SELECT player FROM names WHERE name_key = ?)", name_key(name))

    def people_like(self, name: str) -> list[StoredPlayer]:
        alike = "WHERE name_key = ? OR skeleton = ? ORDER BY last_seen DESC, player DESC"
        rows = self._sql.rows("names", alike, name_key(name), skeleton(name))
        return [player for id, *_ in rows if (player := self.with_id(id))]

    def is_remembered(self, id: int, since: int) -> bool:
        traces = """
            SELECT 1 FROM names WHERE player = ?1 AND last_seen >= ?2
            UNION ALL SELECT 1 FROM standings WHERE player = ?1
            UNION ALL SELECT 1 FROM best_scores WHERE player = ?1 LIMIT 1
        """
        return bool(self._sql.read(traces, id, since))

    def muted(self) -> list[StoredPlayer]:
        return self._where("muted")

    def bans(self) -> list[StoredBan]:
        return [StoredBan(*row) for row in self._sql.rows("bans")]

    def save_ban(self, ban: StoredBan) -> None:
        self._sql.put("bans", *astuple(ban))

    def forget_ban(self, player: int) -> None:
        self._sql.write("DELETE FROM bans WHERE player = ?", player)

    def host_tokens(self) -> list[bytes]:
        return [token_hash for (token_hash,) in self._sql.rows("hosts")]

    def set_host(self, token_hash: bytes, is_host: bool) -> None:
        if is_host:
            self._sql.put("hosts", token_hash)
        else:
            self._sql.write("DELETE FROM hosts WHERE token_hash = ?", token_hash)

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


def _bounds_of(hint: bytes) -> tuple[bytes, bytes]:
    return hint, hint + b"\xff" * 32


def names_of(sql: Transaction, ids: Iterable[int]) -> dict[int, str]:
    """Look up names by id. A player who was lost to damage is left out."""
    return {id: name for id, _, name, *_ in sql.rows("players", f"WHERE id IN {among(ids)}")}


def among(ids: Iterable[int]) -> str:
    """The ids as a list in SQL."""
    return f"({', '.join(f'{id:d}' for id in set(ids))})"

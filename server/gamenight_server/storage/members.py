"""Renaming, merging and forgetting people: at once for who they are, in steps for their history."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Final

from msgspec.structs import replace

from gamenight_protocol.terms import Seat
from gamenight_protocol.text import name_key
from gamenight_server.core.world.lookalikes import skeleton
from gamenight_server.core.world.namesakes import with_number
from gamenight_server.storage import relabelling
from gamenight_server.storage.backlog import Backlog
from gamenight_server.storage.checksums import Row
from gamenight_server.storage.erasing import UNERASED
from gamenight_server.storage.evenings import SqliteEvenings
from gamenight_server.storage.players import NO_TOKEN, SqlitePlayers, among
from gamenight_server.storage.totals import add_to_standings, as_counts
from gamenight_server.storage.transaction import Transaction

FORGOTTEN: Final = "Former member"


class SqliteMembers:
    def __init__(
        self, sql: Transaction, backlog: Backlog, players: SqlitePlayers, evenings: SqliteEvenings
    ) -> None:
        self._sql, self._backlog = sql, backlog
        self._players, self._evenings = players, evenings

    def add_seats(self, match: int, people: Mapping[Seat, int]) -> None:
        self._sql.put_rows("seats", [(player, match, seat) for seat, player in people.items()])

    def add_entrants(self, tournament: int, names: Mapping[int, str]) -> None:
        self._sql.put_rows("entrants", [(id, tournament, name) for id, name in names.items()])

    def seats(self, player: int, limit: int, offset: int) -> list[tuple[int, Seat]]:
        latest = "WHERE player = ? GROUP BY match ORDER BY match DESC LIMIT ? OFFSET ?"
        return [row[1:] for row in self._sql.rows("seats", latest, player, limit, offset)]  # type: ignore[misc]

    def names(self, ids: Sequence[int]) -> dict[int, str]:
        rows = self._sql.rows("players", f"WHERE id IN {among(ids)} AND NOT bot")
        return {id: name for id, token, name, *_ in rows if not token.startswith(NO_TOKEN)}

    def former_names(self, player: int) -> list[str]:
        return [key for _, key in self._sql.rows("former_names", "WHERE player = ?", player)]

    # What takes effect at once

    def rename(self, player: int, name: str) -> None:
        if stored := self._players.with_id(player):
            self._sql.put("former_names", player, name_key(stored.name))
            self._players.save(replace(stored, name=name))
        for *_, last_seen in self._sql.rows("names", "WHERE player = ?", player):
            self._sql.put("names", player, name_key(name), skeleton(name), last_seen)
        self._plan(player, player)

    def merge(self, player: int, into: int) -> None:
        sql = self._sql
        if stored := self._players.with_id(player):
            sql.put("former_names", player, name_key(stored.name))
            sql.put("spare_tokens", stored.token_hash, player)
        for table in ("spare_tokens", "retired_tokens"):
            theirs = sql.rows(table, "WHERE player = ?", player)
            sql.put_rows(table, [(token_hash, into) for token_hash, _ in theirs])
        former = sql.rows("former_names", "WHERE player = ?", player)
        sql.put_rows("former_names", [(into, key) for _, key in former])
        self._disown(player)
        self._plan(player, into)

    def forget(self, player: int) -> str:
        """Their results stay under a number, since the others' points and ratings rest on them."""
        self._disown(player, label := with_number(player, FORGOTTEN))
        self._plan(player, player, erase=True)
        return label

    def _disown(self, player: int, name: str | None = None) -> None:
        """Leave a player whom nobody can be, and no name finds."""
        for table in ("names", "former_names", "spare_tokens", "retired_tokens", "reclaim_codes"):
            self._sql.write(f"DELETE FROM {table} WHERE player = ?", player)
        if stored := self._players.with_id(player):
            token = NO_TOKEN + player.to_bytes(8)
            self._players.save(
                replace(stored, token_hash=token, name=name or stored.name, muted=False)
            )

    def _plan(self, player: int, into: int, *, erase: bool = False) -> None:
        last = self._sql.read("SELECT max(number) FROM rewrites")[0][0] or 0
        self._sql.put("rewrites", last + 1, player, into, int(erase))

    # What follows in steps

    def is_rewriting(self) -> bool:
        return bool(self._sql.rows("rewrites", "LIMIT 1"))

    def rewrite(self) -> Iterator[None]:
        for number, player, into, erase in self._sql.rows("rewrites", "ORDER BY number"):
            if player != into:
                yield from self._move_results(player, into)
            if stored := self._players.with_id(into):
                yield from self._relabel_matches(player, into, stored.name)
                yield from self._relabel_tournaments(player, into, stored.name)
            if player != into:
                self._players.forget(player)
            elif erase:
                yield from self._erase(player)
            self._sql.write("DELETE FROM rewrites WHERE number = ?", number)
            yield

    def _move_results(self, player: int, into: int) -> Iterator[None]:
        sql = self._sql
        while rows := sql.read("SELECT match FROM points WHERE player = ? LIMIT 1", player):
            self._move_placing(rows[0][0], player, into)
            sql.write("DELETE FROM points WHERE match = ? AND player = ?", rows[0][0], player)
            yield
        some = "WHERE rowid IN (SELECT rowid FROM scores WHERE player = ? LIMIT 16)"
        while sql.read(f"SELECT 1 FROM scores {some}", player):
            rows = sql.rows("scores", some, player)
            sql.write(f"DELETE FROM scores {some}", player)
            sql.put_rows("scores", [(match, into, *rest) for match, _, *rest in rows])
            yield
        for _, game, *counts in sql.rows("standings", "WHERE player = ?", player):
            add_to_standings(sql, game, {into: counts})  # what format 1 counted, and no more
        rising = sql.rows("best_scores", "WHERE player IN (?, ?) ORDER BY score", player, into)
        sql.put_rows("best_scores", [(into, *rest) for _, *rest in rising])
        self._drop_standings(player)

    def _move_placing(self, id: int, player: int, into: int) -> None:
        """Where both took part, the better place stands. Nobody wins against themselves alone."""
        evenings = self._evenings
        found, rows = evenings.find("id = ?", id), {row[1]: row for row in evenings.points_rows(id)}
        if not (own := [rows[each] for each in (into, player) if each in rows]):
            return
        kept = own[0]
        if found:
            position, contest = found
            both = [each for each in contest.placings if each.player in (player, into)]
            best = min(both, key=lambda each: (each.place, each.player != into))
            placings = [
                replace(each, player=into) if each is best else each
                for each in contest.placings
                if each is best or each not in both
            ]
            evenings.put(position, contest._replace(placings=placings))
            kept = rows.get(best.player, kept)
        moved: list[Row] = [(id, into, *kept[2:])] if len(rows) > len(own) else []
        evenings.remove_points(own)
        if moved:
            evenings.add_points(moved)
        else:
            evenings.take_back(id)
        evenings.set_stale(kept[2], True)
        if found and (game := found[1].game):
            add_to_standings(self._sql, game, {row[1]: as_counts(row[3], -1) for row in own})
            add_to_standings(self._sql, game, {row[1]: as_counts(row[3]) for row in moved})

    def _relabel_matches(self, player: int, into: int, name: str) -> Iterator[None]:
        sql, after = self._sql, (0, 0)
        following = "WHERE player = ? AND (match, seat) > (?, ?) ORDER BY match, seat LIMIT 1"
        while rows := sql.read(f"SELECT match, seat FROM seats {following}", player, *after):
            match, seat = after = rows[0]
            for table, relabel in (
                ("summaries", relabelling.summary),
                ("records", relabelling.record),
            ):
                for _, stored in self._backlog.rows(table, "WHERE match = ?", match):
                    if (changed := relabel(stored, seat, player, name)) != stored:
                        sql.put(table, match, changed)
            if player != into:
                sql.write(
                    "DELETE FROM seats WHERE (player, match, seat) = (?, ?, ?)", player, *after
                )
                sql.put("seats", into, match, seat)
            yield

    def _relabel_tournaments(self, player: int, into: int, name: str) -> Iterator[None]:
        sql = self._sql
        for _, id, old in sql.rows("entrants", "WHERE player = ?", player):
            new = yield from relabelling.tournament(sql, id, old, name, player, into)
            sql.write(
                "DELETE FROM entrants WHERE (player, tournament, name) = (?, ?, ?)", player, id, old
            )
            sql.put("entrants", into, id, new)
            yield

    def _erase(self, player: int) -> Iterator[None]:
        self._drop_standings(player)
        self._sql.write("DELETE FROM scores WHERE player = ?", player)
        yield from self._backlog.compact_gradually()
        self._sql.put("facts", UNERASED, 1)

    def _drop_standings(self, player: int) -> None:
        for table in ("standings", "best_scores"):
            self._sql.write(f"DELETE FROM {table} WHERE player = ?", player)

"""Who is banned, and from which addresses they came."""

from collections.abc import Iterator
from typing import Final

from gamenight_protocol.errors import ErrorCode, Refused
from gamenight_protocol.text import excerpt, name_key
from gamenight_server.core.world.journal import Players, StoredBan
from gamenight_server.core.world.namesakes import distinct_names, with_number
from gamenight_server.core.world.sessions import Player

MAX_LAST_ADDRESSES: Final = 2_000


class Bans:
    """A ban shuts one player out. A stranger from that player's address needs the host's nod."""

    def __init__(self, stored: Players) -> None:
        self._stored = stored
        self._by_player = {ban.player: ban for ban in stored.bans()}
        self._last_addresses: dict[int, str] = {}
        """By player, so that someone who has just left can still be banned."""

    def __iter__(self) -> Iterator[StoredBan]:
        return iter(self._by_player.values())

    def __contains__(self, player: Player) -> bool:
        return player.id in self._by_player

    def names(self) -> dict[int, str]:
        return distinct_names((ban.player, ban.name) for ban in self)

    def at(self, address: str) -> list[StoredBan]:
        return [ban for ban in self if ban.address == address]

    def note_arrival(self, player: Player, address: str) -> None:
        self._last_addresses.pop(player.id, None)
        self._last_addresses[player.id] = address
        if len(self._last_addresses) > MAX_LAST_ADDRESSES:
            del self._last_addresses[next(iter(self._last_addresses))]

    def last_to_arrive(self, count: int) -> list[int]:
        return list(self._last_addresses)[-count:]

    def last_seen_at(self, address: str) -> list[int]:
        return [id for id, last in self._last_addresses.items() if last == address]

    def add(self, player: Player) -> StoredBan:
        session = player.session
        address = session.peer.address if session else self._last_addresses.get(player.id)
        return self._save(StoredBan(player.id, player.name, address))

    def note_attempt(self, player: Player, address: str) -> None:
        """A ban follows its player's device, since a router hands out other addresses each week."""
        if (ban := self._by_player[player.id]).address != address:
            self._save(StoredBan(ban.player, ban.name, address))

    def note_name(self, player: Player) -> None:
        if ban := self._by_player.get(player.id):
            self._save(StoredBan(ban.player, player.name, ban.address))

    def named(self, name: str) -> StoredBan:
        labels, key = self.names(), name_key(name)
        for ban in self:
            if key in (name_key(labels[ban.player]), name_key(with_number(ban.player, ban.name))):
                return ban
        raise Refused(ErrorCode.NO_SUCH_PLAYER, f"No ban has the name {excerpt(name)!r}.")

    def lift(self, player: int) -> None:
        if self._by_player.pop(player, None):
            self._stored.forget_ban(player)

    def _save(self, ban: StoredBan) -> StoredBan:
        self._by_player[ban.player] = ban
        self._stored.save_ban(ban)
        return ban

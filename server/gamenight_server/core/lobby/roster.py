"""The players who are here, by token and by name. The others are only in the journal."""

from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import chain

from gamenight_protocol.errors import CloseCode, ErrorCode, Refused
from gamenight_protocol.recognition import Challenge, hash_token
from gamenight_protocol.text import excerpt, name_key
from gamenight_server.core.lobby.bans import Bans
from gamenight_server.core.lobby.claims import Claims
from gamenight_server.core.lobby.hosts import Hosts
from gamenight_server.core.lobby.reclaiming import ReclaimCodes
from gamenight_server.core.room.room import Room
from gamenight_server.core.world.journal import StoredPlayer
from gamenight_server.core.world.namesakes import number_in, with_number
from gamenight_server.core.world.sessions import Player, Session
from gamenight_server.core.world.world import World

NAME_KEPT_SECONDS = 30 * 24 * 60 * 60
"""Someone who has no results keeps their name for this long after their last visit."""


class Roster:
    def __init__(self, world: World, room_of: Mapping[Player, Room]) -> None:
        self.people: dict[Player, None] = {}
        """Connected, and not programs."""
        self.locked = world.journal.players.is_locked()
        self._world = world
        self._stored = world.journal.players
        self._room_of = room_of
        self._by_token: dict[bytes, Player] = {}
        """Connected, in a room, or kept."""
        self._by_name: dict[str, Player] = {}
        """Connected, seated, or kept."""
        self._kept: Counter[Player] = Counter()
        self.codes = ReclaimCodes(world)
        self.claims = Claims(world)
        self.bans = Bans(self._stored)
        self.hosts = Hosts(world, self.recall)
        if self._stored.server_id() is None:
            self._stored.set_server_id(int.from_bytes(world.random_bytes(8)) >> 1)
        self.server_id = f"{self._stored.server_id():016x}"
        """It is public, and belongs to the journal rather than to an address."""

    def __iter__(self) -> Iterator[Player]:
        return iter(self._by_token.values())

    def sign_in(self, session: Session, player: Player, name: str, token: str) -> None:
        """Attach the session to its player, who has this name and this token from now on."""
        stored = self._stored.with_id(player.id)
        reason = "You have connected from somewhere else."
        if hash_token(token) != player.token_hash:
            self._replace_token(player, hash_token(token))
            reason = "You have moved to another device. Join again to come back to this one."
        self._give_up_name(player)
        player.name, player.kicked = name, False
        if player.stored() != stored:
            self._stored.save(player.stored())
        if older := player.session:
            older.player = None
            self._world.outbox.dismiss(older, CloseCode.REPLACED, reason)
        session.player, player.session = player, session
        self.refile(player)
        if not player.bot:
            self.people[player] = None
            self.bans.note_arrival(player, session.peer.address)
            self._stored.note_visit(player.stored(), int(self._world.calendar()))
            verb = "is back" if stored else "joined"
            self._world.log.info("%s %s from %s.", name, verb, session.peer.address)

    def sign_out(self, player: Player) -> None:
        if session := player.session:
            session.player = player.session = None
        if player in self.people:
            del self.people[player]
            self._world.log.info("%s disconnected.", player.name)
        self.refile(player)

    def refile(self, player: Player) -> None:
        """The player has come, gone or moved: keep what they have a claim to, and no more."""
        if player.session or self.is_seated(player):
            self._by_name.setdefault(name_key(player.name), player)
        else:
            self._give_up_name(player)
        if player.session or player in self._room_of or player in self._kept:
            self._by_token[player.token_hash] = player
        elif self._by_token.pop(player.token_hash).bot:
            self._stored.forget(player.id)

    def is_seated(self, player: Player) -> bool:
        room = self._room_of.get(player)
        return player in self._kept or (room is not None and room.seating.plays(player))

    def keep(self, player: Player) -> None:
        """Until as many calls of `release`, they have the claims of someone who is seated."""
        self._kept[player] += 1
        self.refile(player)

    def release(self, player: Player) -> None:
        self._kept[player] -= 1
        if not self._kept[player]:
            del self._kept[player]
        self.refile(player)

    def recall(self, id: int) -> Player | None:
        """Someone who is here, or else in the journal."""
        stored = self._stored.with_id(id)
        return self._player(stored) if stored else None

    def with_token(self, token: str) -> Player | None:
        token_hash = hash_token(token)
        if player := self._by_token.get(token_hash):
            return player
        stored = self._stored.with_token(token_hash)
        return self._player(stored) if stored else None

    def with_retired_token(self, token: str) -> Player | None:
        """Return whoever had this token until they moved to another device."""
        retired = self._stored.retired_token(hash_token(token))
        return self.recall(retired[1]) if retired else None

    def using(self, name: str) -> Player | None:
        """Return the person or program that is connected or seated under this name."""
        return self._by_name.get(name_key(name))

    def owner_of(self, name: str) -> Player | None:
        """Return the person whose name this is, whether they are here or away."""
        if user := self.using(name):
            return None if user.bot else user
        owners = (each for each in self.owners_like(name) if name_key(each.name) == name_key(name))
        return next(owners, None)

    def owners_like(self, name: str) -> Iterator[Player]:
        """Yield the people who still own this name, or one that looks like it."""
        since = int(self._world.calendar()) - NAME_KEPT_SECONDS
        for stored in self._stored.people_like(name):
            if stored.token_hash in self._by_token or self._stored.is_remembered(stored.id, since):
                yield self._player(stored)

    def proofs(self, challenge: Challenge) -> list[str]:
        """Prove the hinted tokens that are good, or else those whose player has moved."""
        hints = challenge.hints
        hashes = list(filter(None, map(self._stored.with_hint, hints)))
        if not hashes:
            hashes = [each for each, _ in filter(None, map(self._stored.retired_token, hints))]
        return [challenge.proof(self.server_id, each) for each in hashes]

    def set_muted(self, player: Player, muted: bool) -> None:
        player.muted = muted
        self._stored.save(player.stored())

    def set_kicked(self, player: Player, kicked: bool) -> None:
        player.kicked = kicked
        self._stored.save(player.stored())

    def rename(self, player: Player, name: str) -> None:
        self._world.journal.members.rename(player.id, name)
        self._give_up_name(player)
        player.name = name
        self.bans.note_name(player)
        if player.token_hash in self._by_token:
            self.refile(player)

    def was_called(self, player: Player, name: str) -> bool:
        return name_key(name) in self._world.journal.members.former_names(player.id)

    def set_locked(self, locked: bool) -> None:
        self.locked = locked
        self._stored.set_locked(locked)

    def muted(self) -> list[Player]:
        return [self._player(stored) for stored in self._stored.muted()]

    def named(self, name: str) -> Player:
        """Whoever holds the name, or else someone who is away: numbered, a spectator, or muted."""
        key = name_key(name)
        if player := self._by_name.get(key) or self._numbered(name):
            return player
        for player in chain(self, self.muted()):
            if name_key(player.name) == key:
                return player
        raise Refused(ErrorCode.NO_SUCH_PLAYER, f"Nobody here is called {excerpt(name)}.")

    def here_or_lately(self, name: str) -> Player:
        """As `named`, or else the person who last had the name."""
        return self.using(name) or self.owner_of(name) or self.named(name)

    def ever_named(self, name: str) -> list[Player]:
        """All who might be meant, however long ago they left. Whoever holds the name is first."""
        holder = self._by_name.get(name_key(name))
        if not holder and (numbered := self._numbered(name)):
            return [numbered]
        found = [holder, *(self.recall(each.id) for each in self._stored.people_called(name))]
        return list(dict.fromkeys(filter(None, found)))

    def _numbered(self, label: str) -> Player | None:
        """Who is listed as `Ann #7`."""
        player = self.recall(number_in(label) or 0)
        if player and not (player.bot or self._world.journal.members.names([player.id])):
            return None  # merged or forgotten
        fits = player and name_key(with_number(player.id, player.name)) == name_key(label)
        return player if fits else None

    def _player(self, stored: StoredPlayer) -> Player:
        return self._by_token.get(stored.token_hash) or Player.restore(stored)

    def _replace_token(self, player: Player, token_hash: bytes) -> None:
        self.codes.cancel(player.id)
        self.hosts.dismiss(player)
        self._by_token.pop(player.token_hash, None)
        if not player.bot:
            self._stored.replace_token(player.id, player.token_hash, token_hash)
        player.token_hash = token_hash

    def _give_up_name(self, player: Player) -> None:
        key = name_key(player.name)
        if self._by_name.get(key) is player:
            del self._by_name[key]

"""The players who are here, by token and by name. The others are only in the journal."""

import logging
from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import chain

from gamenight_protocol.commands import Hello
from gamenight_protocol.errors import CloseCode, ErrorCode, Refused
from gamenight_protocol.recognition import Challenge, hash_token
from gamenight_protocol.text import clean_name, excerpt, name_key
from gamenight_server.core.lobby.reclaiming import CODE_SECONDS, ReclaimCodes
from gamenight_server.core.room.room import Room
from gamenight_server.core.world.namesakes import number_in, with_number
from gamenight_server.core.world.sessions import Player, Session
from gamenight_server.core.world.world import World

TOKEN_BYTES = 20

log = logging.getLogger("gamenight")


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
        if self._stored.server_id() is None:
            self._stored.set_server_id(int.from_bytes(world.random_bytes(8)) >> 1)
        self.server_id = f"{self._stored.server_id():016x}"
        """It is public, and belongs to the journal rather than to an address."""

    def __iter__(self) -> Iterator[Player]:
        return iter(self._by_token.values())

    def sign_in(self, session: Session, hello: Hello) -> tuple[Player, str]:
        """Attach the session to its player, old or new, and return them with their token."""
        known = self._recognise(hello)
        if self.locked and (known is None or known.kicked):
            raise Refused(ErrorCode.NOT_ALLOWED, "The host has locked this server to new players.")
        name = self._name_for(hello, known)
        token = hello.token or self._world.random_bytes(TOKEN_BYTES).hex()
        player = known or Player(self._stored.new_id(), hash_token(token), name, hello.bot)
        if hello.code:
            self.codes.cancel(player.id)
            self._by_token.pop(player.token_hash, None)
            player.token_hash = hash_token(token)
        if known is None or hello.code or player.name != name or player.kicked:
            self._give_up_name(player)
            player.name, player.kicked = name, False
            self._stored.save(player.stored())
        if older := player.session:
            older.player = None
            reason = "You have connected from somewhere else."
            self._world.outbox.dismiss(older, CloseCode.REPLACED, reason)
        session.player, player.session = player, session
        self.refile(player)
        if not player.bot:
            self.people[player] = None
            log.info("%s %s from %s.", name, "is back" if known else "joined", session.peer.address)
        return player, token

    def sign_out(self, player: Player) -> None:
        if session := player.session:
            session.player = player.session = None
        if player in self.people:
            del self.people[player]
            log.info("%s disconnected.", player.name)
        self.refile(player)

    def refile(self, player: Player) -> None:
        """The player has come, gone or moved: keep what they have a claim to, and no more."""
        if player.session or self._is_seated(player):
            self._by_name.setdefault(name_key(player.name), player)
        else:
            self._give_up_name(player)
        if player.session or player in self._room_of or player in self._kept:
            self._by_token[player.token_hash] = player
        elif self._by_token.pop(player.token_hash).bot:
            self._stored.forget(player.id)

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
        if stored := self._stored.with_id(id):
            return self._by_token.get(stored.token_hash) or Player.restore(stored)
        return None

    def proofs(self, challenge: Challenge) -> list[str]:
        """One for each of the hinted tokens that is still good."""
        known = filter(None, map(self._stored.with_hint, challenge.hints))
        return [challenge.proof(self.server_id, player.token_hash) for player in known]

    def set_muted(self, player: Player, muted: bool) -> None:
        player.muted = muted
        self._stored.save(player.stored())

    def mark_kicked(self, player: Player) -> None:
        player.kicked = True
        self._stored.save(player.stored())

    def set_locked(self, locked: bool) -> None:
        self.locked = locked
        self._stored.set_locked(locked)

    def named(self, name: str) -> Player:
        """Whoever holds the name, or else someone who is away: numbered, a spectator, or muted."""
        key = name_key(name)
        if player := self._by_name.get(key) or self._numbered(name):
            return player
        for player in chain(self, map(Player.restore, self._stored.muted())):
            if name_key(player.name) == key:
                return self._by_token.get(player.token_hash, player)
        raise Refused(ErrorCode.NO_SUCH_PLAYER, f"Nobody here is called {excerpt(name)}.")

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
        fits = player and name_key(with_number(player.id, player.name)) == name_key(label)
        return player if fits else None

    def _recognise(self, hello: Hello) -> Player | None:
        if hello.code is None:
            return None if hello.token is None else self._with_token(hello.token)
        if hello.token is not None:
            raise Refused(ErrorCode.BAD_MESSAGE, "Say hello with a token or a code, not both.")
        if player := self.recall(self.codes.owner(hello.code) or 0):
            return player
        problem = f"That code is wrong, used, or more than {CODE_SECONDS // 60} minutes old."
        advice = "Get another from your old device, or from the host."
        raise Refused(ErrorCode.BAD_CODE, f"{problem} {advice}")

    def _with_token(self, token: str) -> Player:
        token_hash = hash_token(token)
        if player := self._by_token.get(token_hash):
            return player
        if stored := self._stored.with_token(token_hash):
            return Player.restore(stored)
        problem = "This server does not know that token. Say hello without one to start afresh."
        raise Refused(ErrorCode.BAD_TOKEN, problem)

    def _name_for(self, hello: Hello, known: Player | None) -> str:
        if known and self._is_seated(known):
            return known.name
        name = known.name if known and hello.code else clean_name(hello.name)
        if self._by_name.get(name_key(name), known) is not known:
            advice = "Use the code once they have quit." if hello.code else "Pick another name."
            raise Refused(ErrorCode.NAME_TAKEN, f"Someone here is called {name}. {advice}")
        return name

    def _give_up_name(self, player: Player) -> None:
        key = name_key(player.name)
        if self._by_name.get(key) is player:
            del self._by_name[key]

    def _is_seated(self, player: Player) -> bool:
        room = self._room_of.get(player)
        return player in self._kept or (room is not None and room.seating.plays(player))

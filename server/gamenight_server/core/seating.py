"""Who is in a room: who plays next, who watches, and who owns it."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from operator import attrgetter

from gamenight_protocol.errors import ErrorCode, Refused
from gamenight_protocol.fairness import NO_ENTROPY
from gamenight_protocol.messages import SeatInfo
from gamenight_protocol.terms import Level, Seat
from gamenight_protocol.text import excerpt, name_key
from gamenight_server.core.journal import StoredMember, Terms
from gamenight_server.core.sessions import Player

BOT_NAMES = ("Manny", "Moe", "Jack", "Ada", "Otto", "Pixel", "Rusty", "Vera", "Ziggy")

_session_of, _readiness_of = attrgetter("session"), attrgetter("ready")


@dataclass(slots=True, eq=False)
class Member:
    """A client, or else a house bot, which has a name and a level of its own."""

    player: Player | None
    bot_name: str = ""
    level: Level | None = None
    ready: bool = False
    entropy: bytes = NO_ENTROPY
    wins: int = 0
    seat: Seat | None = None
    """In the running match, or else in the last one."""

    @property
    def name(self) -> str:
        return self.player.name if self.player else self.bot_name

    @property
    def present(self) -> bool:
        """Whether this is a client, and connected."""
        return self.player is not None and self.player.session is not None

    @property
    def person_id(self) -> int | None:
        """Whose standings this member's results count towards."""
        return self.player.id if self.player and not self.player.bot else None

    def info(self) -> SeatInfo:
        if (player := self.player) is None:
            return SeatInfo(self.bot_name, True, True, True, self.level, self.wins)
        connected = player.session is not None
        return SeatInfo(player.name, player.bot, connected, self.ready, None, self.wins)

    def stored(self) -> StoredMember:
        id = self.player.id if self.player else None
        return StoredMember(
            id, self.bot_name, self.level, self.ready, self.entropy, self.wins, self.seat
        )


class Seating:
    __slots__ = ("_terms", "clients", "owner", "seats", "spectators")

    def __init__(self, terms: Terms, owner: Player) -> None:
        self._terms = terms
        self.owner = owner
        self.seats: list[Member] = []
        """In order of arrival."""
        self.clients: dict[Player, Member] = {}
        """Those in `seats` who are not house bots."""
        self.spectators: dict[Player, Member] = {}

    @property
    def filled(self) -> bool:
        return len(self.seats) >= self._terms.min_seats

    @property
    def free_seats(self) -> int:
        return self._terms.max_seats - len(self.seats)

    @property
    def has_space(self) -> bool:
        """Whether a newcomer would get a seat, if need be a house bot's."""
        return len(self.clients) < self._terms.max_seats

    @property
    def attended(self) -> bool:
        return any(map(_session_of, self.clients))

    @property
    def can_start(self) -> bool:
        return all(map(_readiness_of, self.clients.values())) and self.filled and self.attended

    @property
    def held_up(self) -> bool:
        """Whether there are enough players, and some of them are ready but others not."""
        return len(set(map(_readiness_of, self.clients.values()))) == 2 and self.filled

    def member(self, player: Player) -> Member:
        return self.clients.get(player) or self.spectators[player]

    def everyone(self) -> Iterator[Player]:
        return chain(self.clients, self.spectators)

    def named(self, name: str) -> Member:
        key = name_key(name)
        for member in chain(self.seats, self.spectators.values()):
            if name_key(member.name) == key:
                return member
        raise Refused(ErrorCode.NO_SUCH_PLAYER, f"Nobody in this room is called {excerpt(name)}.")

    def add(self, member: Member) -> None:
        self.seats.append(member)
        if member.player:
            self.clients[member.player] = member

    def seat(self, player: Player) -> None:
        if not self.has_space:
            problem = f"All {self._terms.max_seats} seats in that room are taken. You can watch it."
            raise Refused(ErrorCode.ROOM_FULL, problem)
        bots = [member for member in self.seats if member.player is None]
        if not self.free_seats:
            self.seats.remove(bots.pop())
        self.add(self.spectators.pop(player, Member(player)))
        for bot in bots:
            if name_key(bot.bot_name) == name_key(player.name):
                bot.bot_name = self._unused_bot_name()
        if self.owner not in self.clients:
            self.pass_ownership()

    def add_bot(self, level: Level) -> None:
        if not self.free_seats:
            raise Refused(ErrorCode.ROOM_FULL, f"All {self._terms.max_seats} seats are taken.")
        self.add(Member(None, self._unused_bot_name(), level))

    def remove(self, member: Member) -> None:
        if member in self.seats:
            self.seats.remove(member)
        if member.player:
            self.clients.pop(member.player, None)
            self.spectators.pop(member.player, None)
        if member.player is self.owner:
            self.pass_ownership()

    def unseat_unready(self) -> list[Player]:
        unready = {player: member for player, member in self.clients.items() if not member.ready}
        for player, member in unready.items():
            self.remove(member)
            self.spectators[player] = member
        return list(unready)

    def number_seats(self) -> None:
        """A match starts, among those who are seated."""
        for member in self.spectators.values():
            member.seat = None
        for seat, member in enumerate(self.seats):
            member.seat = seat

    def pass_ownership(self) -> None:
        """To the longest-seated client who is connected, if the owner has no better claim."""
        heir = next((player for player in self.clients if player.session), None)
        if self.owner not in self.clients:
            self.owner = heir or next(iter(self.clients), self.owner)
        elif heir and not self.owner.session:
            self.owner = heir

    def _unused_bot_name(self) -> str:
        taken = {name_key(member.name) for member in self.seats}
        spares = (f"Bot {number}" for number in range(1, len(taken) + 2))
        return next(name for name in chain(BOT_NAMES, spares) if name_key(name) not in taken)

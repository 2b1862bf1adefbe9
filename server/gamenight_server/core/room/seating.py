"""Who is in a room: who plays next, who waits, who watches, and who owns it."""

# ruff: noqa: SIM110  # over so few seats, a plain loop costs less than `any` and `all`

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import Self

from gamenight_protocol.errors import ErrorCode, Refused
from gamenight_protocol.fairness import NO_ENTROPY
from gamenight_protocol.messages import SeatInfo
from gamenight_protocol.terms import Level, Outcome, Seat
from gamenight_protocol.text import excerpt, name_key
from gamenight_server.core.world.journal import StoredMember, StoredRoom
from gamenight_server.core.world.limits import MAX_BARRED, MOST_IN_A_SMALL_ROOM
from gamenight_server.core.world.namesakes import with_number
from gamenight_server.core.world.sessions import Player

BOT_NAMES = ("Manny", "Moe", "Jack", "Ada", "Otto", "Pixel", "Rusty", "Vera", "Ziggy")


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
    sat_out: int = 0
    """The id of the last match that they had to wait through."""
    resting: bool = False
    """They were away when the others were ready, and wait in the queue until they are back."""
    starts: int = 0
    """How many matches they have begun here while others waited."""
    last_met: dict[Player | None, int] = field(default_factory=dict)
    """Of those matches, the id of the last with each rival."""

    @classmethod
    def restored(cls, stored: StoredMember, player: Player | None) -> Self:
        return cls(
            player,
            stored.bot_name,
            stored.level,
            stored.ready,
            stored.entropy,
            stored.wins,
            stored.seat,
            stored.sat_out,
            stored.resting,
            stored.starts,
        )

    @property
    def name(self) -> str:
        return self.player.name if self.player else self.bot_name

    @property
    def present(self) -> bool:
        """Whether this is a client, and not away."""
        return self.player is not None and self.player.present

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
            id,
            self.bot_name,
            self.level,
            self.ready,
            self.entropy,
            self.wins,
            self.seat,
            self.sat_out,
            resting=self.resting,
            starts=self.starts,
        )


class Seating:
    __slots__ = (
        "_max_seats",
        "_min_seats",
        "barred",
        "clients",
        "owner",
        "queue",
        "seats",
        "spectators",
    )

    def __init__(self, min_seats: int, max_seats: int) -> None:
        self._min_seats, self._max_seats = min_seats, max_seats
        self.owner: Player | None = None
        """The first to sit down, until somebody has a better claim."""
        self.seats: list[Member] = []
        """In order of arrival."""
        self.clients: dict[Player, Member] = {}
        """Those in `seats` who are not house bots."""
        self.spectators: dict[Player, Member] = {}
        self.queue: dict[Player, Member] = {}
        """The spectators who wait for a seat, the next first."""
        self.barred: tuple[tuple[int, str], ...] = ()

    def restore(self, stored: StoredRoom, returning: Mapping[int | None, Player]) -> None:
        for each in stored.seats:
            if each.level or each.player in returning:
                self._add(Member.restored(each, returning.get(each.player)))
        queue = set(stored.queue)
        for each in stored.spectators:
            if (player := returning.get(each.player)) and (player.id in queue or not player.bot):
                self.spectators[player] = Member.restored(each, player)
        for player in (returning[id] for id in stored.queue if id in returning):
            self.queue[player] = self.spectators[player]
        self.owner, self.barred = returning.get(stored.owner), stored.barred
        self.pass_ownership()

    @property
    def crowded(self) -> bool:
        return len(self.clients) + len(self.spectators) > MOST_IN_A_SMALL_ROOM

    @property
    def filled(self) -> bool:
        return len(self.seats) >= self._min_seats

    @property
    def free_seats(self) -> int:
        return self._max_seats - len(self.seats)

    @property
    def has_space(self) -> bool:
        """Whether a newcomer would get a seat, if need be a house bot's."""
        return len(self.clients) < self._max_seats

    @property
    def attended(self) -> bool:
        """Whether a seated client is connected, even if only from a hidden page."""
        for player in self.clients:
            if player.session:
                return True
        return False

    @property
    def any_present(self) -> bool:
        return _any_present(self.clients)

    @property
    def all_present(self) -> bool:
        for player in self.clients:
            if not player.present:
                return False
        return True

    @property
    def clients_in_match(self) -> int:
        return sum([member.seat is not None for member in self.clients.values()])

    @property
    def owner_away(self) -> bool:
        return not (self.owner and self.owner.session)

    @property
    def all_ready(self) -> bool:
        for member in self.clients.values():
            if not member.ready:
                return False
        return self.filled

    @property
    def held_up(self) -> bool:
        """Whether there are enough players, and some are not ready while others are, or queue."""
        ready = 0
        for member in self.clients.values():
            ready += member.ready
        somebody_waits = ready > 0 or _any_present(self.queue)
        return somebody_waits and ready < len(self.clients) and self.filled

    def plays(self, player: Player | None) -> bool:
        """Whether they have a seat, or wait for one."""
        return player in self.clients or player in self.queue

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

    def bar(self, player: Player) -> None:
        self.barred = (*self.barred, (player.id, player.name))[-MAX_BARRED:]

    def bars(self, player: Player) -> bool:
        """By name too, since a new id costs no more than leaving out the token."""
        for id, name in self.barred:
            # A program that comes back without its token has the name with a number.
            spellings = name_key(name), name_key(with_number(player.id, name))
            if id == player.id or name_key(player.name) in spellings:
                return True
        return False

    def unbar(self, ids: Collection[int]) -> None:
        self.barred = tuple((id, name) for id, name in self.barred if id not in ids)

    def seat(self, player: Player) -> None:
        bots = [member for member in self.seats if member.player is None]
        if not self.free_seats:
            self.seats.remove(bots.pop())
        self.queue.pop(player, None)
        self._add(member := self.spectators.pop(player, None) or Member(player))
        member.resting = False
        for bot in bots:
            if name_key(bot.bot_name) == name_key(player.name):
                bot.bot_name = self._unused_bot_name()
        if not self.plays(self.owner):
            self.pass_ownership()

    def add_bot(self, level: Level, name: str = "") -> None:
        self._add(Member(None, name or self._unused_bot_name(), level))

    def add_spectator(self, player: Player) -> None:
        self.spectators[player] = Member(player)

    def enqueue(self, player: Player) -> None:
        """From a seat, from among the spectators, or from outside."""
        if seated := self.clients.pop(player, None):
            self.seats.remove(seated)
        self.queue[player] = self.spectators.setdefault(player, seated or Member(player))

    def resize(self, min_seats: int, max_seats: int) -> None:
        self._min_seats, self._max_seats = min_seats, max_seats

    def start_over(self, *, from_round_one: bool) -> None:
        """The settings have changed, so the house bots go, and everyone must accept them anew."""
        self.seats = list(self.clients.values())
        for member in chain(self.seats, self.spectators.values()):
            member.ready, member.entropy, member.seat = False, NO_ENTROPY, None
            if from_round_one:
                member.wins = 0

    def remove(self, member: Member) -> None:
        if member in self.seats:
            self.seats.remove(member)
        if member.player:
            self.clients.pop(member.player, None)
            self.spectators.pop(member.player, None)
            self.queue.pop(member.player, None)
        if member.player is self.owner:
            self.pass_ownership()

    def stand_up(self, player: Player) -> None:
        """From a seat or from the queue, to watch."""
        self.remove(member := self.member(player))
        member.ready, member.entropy = False, NO_ENTROPY
        self.spectators[player] = member

    def mark_ready(self, member: Member, entropy: bytes) -> None:
        member.ready, member.entropy = True, entropy

    def unready(self) -> None:
        for member in self.seats:
            member.ready, member.entropy = False, NO_ENTROPY

    def start_match(self) -> None:
        for member in self.spectators.values():
            member.seat = None
        for seat, member in enumerate(self.seats):
            member.seat = seat

    def end_match(self, match: int, outcomes: Sequence[Outcome]) -> None:
        """Without outcomes, nobody is given a win."""
        for member in chain(self.seats, self.queue.values()):
            if member.seat is None:
                member.sat_out = match
        self.unready()
        for member in self.seats:
            if outcomes and member.seat is not None and outcomes[member.seat] == "win":
                member.wins += 1

    def pass_ownership(self) -> None:
        """To the longest-seated client who is connected, if the owner has no better claim."""
        heir = next((player for player in self.clients if player.session), None)
        if not self.plays(self.owner):
            self.owner = heir or next(iter(self.clients), self.owner)
        elif heir and self.owner_away:
            self.owner = heir

    def _add(self, member: Member) -> None:
        self.seats.append(member)
        if member.player:
            self.clients[member.player] = member

    def _unused_bot_name(self) -> str:
        taken = {name_key(member.name) for member in self.seats}
        spares = (f"Bot {number}" for number in range(1, len(taken) + 2))
        return next(name for name in chain(BOT_NAMES, spares) if name_key(name) not in taken)


def _any_present(players: Iterable[Player]) -> bool:
    for player in players:
        if player.present:
            return True
    return False

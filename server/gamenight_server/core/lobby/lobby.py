"""All the rooms, and who is in which."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from gamenight_protocol.errors import ErrorCode, Refused
from gamenight_protocol.limits import ROOM_CODE_ALPHABET, ROOM_CODE_LENGTH
from gamenight_protocol.text import excerpt
from gamenight_server.core.lobby.listing import Listing
from gamenight_server.core.lobby.recovery import recover
from gamenight_server.core.lobby.results import ResultsKeeper
from gamenight_server.core.lobby.roster import Roster
from gamenight_server.core.room import arrivals
from gamenight_server.core.room.descriptions import stored_form_of
from gamenight_server.core.room.room import Room, RoomListener
from gamenight_server.core.world import limits
from gamenight_server.core.world.journal import RoomSettings
from gamenight_server.core.world.notices import ChatLog
from gamenight_server.core.world.rates import Allowances
from gamenight_server.core.world.sessions import Player, Session
from gamenight_server.core.world.world import World

# With half the codes free, drawing an unused one takes two tries on average.
MOST_ROOMS_POSSIBLE = len(ROOM_CODE_ALPHABET) ** ROOM_CODE_LENGTH // 2

log = logging.getLogger("gamenight")


@dataclass
class Summons:
    """The host's last order for everyone to play a game, kept for those who slept through it."""

    settings: RoomSettings
    ends_at: float
    told: set[int]
    rooms: list[str] = field(default_factory=list)
    under_way: bool = True


class Lobby(RoomListener):
    """It knows of each room only what that reports."""

    def __init__(self, world: World) -> None:
        self.world = world
        self.rooms: dict[str, Room] = {}
        self.room_of: dict[Player, Room] = {}
        self.roster = Roster(world, self.room_of)
        self.listing = Listing(world, self.roster)
        self.chat = ChatLog()
        self.summons: Summons | None = None
        self._allowances = Allowances()
        self._listeners: Sequence[RoomListener] = (self, self.listing, ResultsKeeper(world))
        self._unsaved: dict[Room, None] = {}
        self._shelved: set[str] = set()
        """The codes of stored rooms that could not be brought back, which stay reserved."""
        world.host_pause.listeners.append(self._follow_host_pause)

    def reopen(self, *listeners: RoomListener) -> None:
        """Go on as the journal left off. Every room will report to these listeners too."""
        self._listeners = (*self._listeners, *listeners)
        self._shelved = recover(self.world, self.roster, self._listeners)
        if self.world.host_pause.active:
            log.info("Play is still paused. `gamenight admin resume` ends the pause.")
        if self.rooms:
            counts = len(self.rooms), self.matches_running
            log.info("Rooms brought back: %d, with a match under way: %d.", *counts)

    @property
    def matches_running(self) -> int:
        return sum(room.rounds.running is not None for room in self.rooms.values())

    def open(self, owner: Player, settings: RoomSettings, bots: int) -> Room:
        room = self.new_room(settings)
        arrivals.seat(room, owner, bots)
        now, news = self.world.clock(), limits.LOBBY_NEWS
        if not (settings.unlisted or owner.bot or self._allowances.exhausted(news, now)):
            self._allowances.spend(news, now)
            self.report(f"{owner.name} opens room {room.code}, for {room.spec.title}.")
        return room

    def report(self, text: str) -> None:
        """News for the guests who are in no room."""
        self.world.notices.report(self.people_outside(), text)

    def people_outside(self) -> Iterator[Player]:
        return (player for player in self.roster.people if player not in self.room_of)

    def check_space(self, rooms: int = 1) -> None:
        limit = min(self.world.max_rooms, MOST_ROOMS_POSSIBLE)
        if len(self.rooms) + rooms > limit:
            problem = f"This server has reached its limit of {limit} rooms. Join one, or try later."
            raise Refused(ErrorCode.SERVER_FULL, problem)

    def new_room(self, settings: RoomSettings) -> Room:
        """It is listed and stored from when somebody is seated in it."""
        self.check_space()
        code, secret = self._unused_code(), self.world.draw_secret()
        return Room(self.world, self._listeners, code, settings, secret)

    def find(self, code: str, guesser: Session) -> Room:
        guesser.check_may_guess(self.world.clock())
        if room := self.rooms.get(code.strip().upper()):
            return room
        problem = f"There is no room {excerpt(code)!r}. Check the code, or list the rooms."
        raise Refused(ErrorCode.NO_SUCH_ROOM, problem)

    def sign_out(self, player: Player) -> None:
        self.roster.sign_out(player)
        if room := self.room_of.get(player):
            arrivals.note_absence(room, player)

    def entered(self, room: Room, player: Player) -> None:
        self.room_of[player] = room
        self.roster.refile(player)

    def left(self, room: Room, player: Player) -> None:
        del self.room_of[player]
        self.roster.refile(player)

    def changed(self, room: Room) -> None:
        self.rooms[room.code] = room
        self._unsaved[room] = None

    def closed(self, room: Room) -> None:
        del self.rooms[room.code]
        self._unsaved.pop(room, None)
        self.world.journal.log.forget_room(room.code)

    def save_changes(self) -> None:
        """Each room once, however much has changed in it."""
        for room in self._unsaved:
            self.world.journal.log.save_room(stored_form_of(room))
        self._unsaved.clear()

    def _follow_host_pause(self) -> None:
        for room in list(self.rooms.values()):
            room.follow_pause()

    def _unused_code(self) -> str:
        while True:
            code = self.world.random_code(ROOM_CODE_LENGTH)
            if code not in self.rooms and code not in self._shelved:
                return code

"""All the rooms: opening one, finding one, and listing them."""

from itertools import chain, islice

from gamenight_protocol.codec import encode
from gamenight_protocol.commands import QuickMatch, RoomRequest
from gamenight_protocol.errors import ErrorCode, Refused
from gamenight_protocol.limits import ROOM_CODE_ALPHABET, ROOM_CODE_LENGTH
from gamenight_protocol.messages import Rooms
from gamenight_protocol.text import excerpt
from gamenight_server.core import portraits
from gamenight_server.core.limits import LISTING_INTERVAL_SECONDS, MAX_LISTED
from gamenight_server.core.room import Room
from gamenight_server.core.roster import Roster
from gamenight_server.core.sessions import Player, Session
from gamenight_server.core.terms import terms_of
from gamenight_server.core.world import World

# With half the codes free, drawing an unused one takes two tries on average.
MOST_ROOMS_POSSIBLE = len(ROOM_CODE_ALPHABET) ** ROOM_CODE_LENGTH // 2


class Lobby:
    def __init__(self, world: World) -> None:
        self.world = world
        self.rooms: dict[str, Room] = {}
        self.room_of: dict[Player, Room] = {}
        self.roster = Roster(world, self.room_of)
        self.shelved: set[str] = set()
        """The codes of stored rooms that could not be brought back, which stay reserved."""
        self.followers: dict[Session, tuple[bytes, float]] = {}
        """With the listing that each was last sent, and when."""
        self._listed: dict[Room, None] = {}
        self._inviting: dict[str, dict[Room, None]] = {game: {} for game in world.games}
        """By game: the listed rooms in which somebody is waiting for more players."""
        self._changed: dict[Room, None] = {}

    def open(self, owner: Player, request: RoomRequest) -> None:
        terms = terms_of(request, self.world.games)
        limit = min(self.world.max_rooms, MOST_ROOMS_POSSIBLE)
        if len(self.rooms) >= limit:
            problem = f"This server has reached its limit of {limit} rooms. Join one, or try later."
            raise Refused(ErrorCode.SERVER_FULL, problem)
        code = self._unused_code()
        room = self.rooms[code] = Room(self, code, terms, owner, self.world.draw_secret())
        room.seat(owner, request.bots)

    def quick_match(self, player: Player, request: QuickMatch) -> None:
        wanted = terms_of(request, self.world.games)
        for room in self._inviting[wanted.game]:
            terms = room.terms
            right_size = (
                request.seats is None or request.seats == terms.min_seats == terms.max_seats
            )
            asked_for = request.options or {}
            if right_size and all(
                terms.options[name] == wanted.options[name] for name in asked_for
            ):
                room.seat(player)
                return
        self.open(player, request)

    def find(self, code: str) -> Room:
        if room := self.rooms.get(code.strip().upper()):
            return room
        problem = f"There is no room {excerpt(code)!r}. Check the code, or list the rooms."
        raise Refused(ErrorCode.NO_SUCH_ROOM, problem)

    def sign_out(self, player: Player) -> None:
        self.roster.sign_out(player)
        if room := self.room_of.get(player):
            room.note_absence(player)

    def entered(self, room: Room, player: Player) -> None:
        self.room_of[player] = room
        self.roster.refile(player)

    def left(self, room: Room, player: Player) -> None:
        del self.room_of[player]
        self.roster.refile(player)

    def refile(self, room: Room) -> None:
        """The room has changed."""
        self._changed[room] = None
        if room.terms.unlisted:
            return
        self._listed[room] = None
        seating, inviting = room.seating, self._inviting[room.terms.game]
        if seating.has_space and seating.attended and not (room.running or room.terms.practice):
            inviting[room] = None
        else:
            inviting.pop(room, None)

    def forget(self, room: Room) -> None:
        del self.rooms[room.code]
        for index in (self._listed, self._inviting[room.terms.game], self._changed):
            index.pop(room, None)
        self.world.journal.forget_room(room.code)

    def record_changes(self) -> None:
        for room in self._changed:
            room.seal_notice()
            self.world.journal.save_room(portraits.for_journal(room))
        self._changed.clear()

    def send_listing(self, session: Session, *, follow: bool) -> None:
        listing = self._listing()
        self.world.outbox.send(session, listing)
        if follow:
            now = self.world.clock()
            self.followers[session] = (listing, now)
            self.world.alarms.set(self, now + LISTING_INTERVAL_SECONDS)
        else:
            self.followers.pop(session, None)

    def ring(self, now: float) -> None:
        # Comparing listings on a timer keeps the cost of a join the same however many follow.
        listing = self._listing()
        for session, (seen, seen_at) in self.followers.items():
            if seen != listing and now - seen_at >= LISTING_INTERVAL_SECONDS:
                self.followers[session] = (listing, now)
                self.world.outbox.send(session, listing)
        if self.followers:
            self.world.alarms.set(self, now + LISTING_INTERVAL_SECONDS / 4)

    def _listing(self) -> bytes:
        inviting = (islice(rooms, MAX_LISTED) for rooms in self._inviting.values())
        rooms = dict.fromkeys(chain(*inviting, islice(self._listed, MAX_LISTED)))
        summaries = [portraits.for_listing(room) for room in islice(rooms, MAX_LISTED)]
        return encode(Rooms(summaries, [p.name for p in islice(self.roster.people, MAX_LISTED)]))

    def _unused_code(self) -> str:
        while True:
            picks = self.world.random_bytes(ROOM_CODE_LENGTH)
            code = "".join(ROOM_CODE_ALPHABET[pick % len(ROOM_CODE_ALPHABET)] for pick in picks)
            if code not in self.rooms and code not in self.shelved:
                return code

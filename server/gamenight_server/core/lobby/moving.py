"""Moving people to new tables, which are as few and as even as their game allows."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice

from gamenight_protocol.codec import encode
from gamenight_protocol.errors import Refused
from gamenight_protocol.messages import Announcement, NewTable
from gamenight_server.core.lobby.lobby import Lobby
from gamenight_server.core.room import arrivals
from gamenight_server.core.room.room import Room
from gamenight_server.core.world.journal import RoomSettings
from gamenight_server.core.world.limits import PEOPLE_MOVED_AT_ONCE
from gamenight_server.core.world.sessions import Player


def table_sizes(people: int, max_seats: int) -> list[int]:
    """The largest first. Seven people at a game for three make tables of 3, 2 and 2."""
    tables = -(-people // max_seats)
    return [people // tables + (table < people % tables) for table in range(tables)]


def in_groups(people: Iterable[Player], sizes: Iterable[int]) -> list[list[Player]]:
    """Those whose phones are asleep sit together, so that they keep at most one table waiting."""
    line = iter(sorted(people, key=lambda player: not player.present))
    return [list(islice(line, size)) for size in sizes]


@dataclass(eq=False)
class Move:
    """Seats each group at a new table, a few people at each tick so that other tables play on.

    No match starts at a table that is being filled, or in a room that people have yet to leave.
    There, the going of someone who is not ready would start one for those who are.
    """

    lobby: Lobby
    settings: RoomSettings
    why: str
    """The sentence that everyone who moves is told."""
    reason_to_stay: Callable[[Player], str | None]
    """It is asked when a person's turn comes, since they may have begun a match by then."""
    bots: int = 0
    on_finish: Callable[[], object] = lambda: None
    tables: list[NewTable] = field(default_factory=list)
    stayed: dict[str, list[str]] = field(default_factory=dict)
    """Names, by the reason why they were not moved."""
    _yet_to_leave: Counter[Room] = field(default_factory=Counter)
    _steps: Iterator[None] = field(init=False)

    def start(
        self, groups: Iterable[Sequence[Player]], advice: Iterable[tuple[Player, str]] = ()
    ) -> None:
        """`advice` has a sentence for each of those who are told why, but do not move."""
        held = [[(player, self._hold_room_of(player)) for player in group] for group in groups]
        self._steps = self._a_person_at_a_time(held, advice)
        self.on_timer(self.lobby.world.clock())

    def on_timer(self, now: float) -> None:
        if len(list(islice(self._steps, PEOPLE_MOVED_AT_ONCE))) == PEOPLE_MOVED_AT_ONCE:
            self.lobby.world.timers.set(self, now)
        else:
            self.on_finish()

    def note_table(self, room: Room) -> None:
        people = [player.name for player in room.seating.clients]
        self.tables.append(NewTable(room.code, people, len(room.seating.seats) - len(people)))

    def note_staying(self, player: Player, reason: str) -> None:
        self.stayed.setdefault(reason, []).append(player.name)

    def seat(self, player: Player, room: Room) -> None:
        if old := self.lobby.room_of.get(player):
            old.let_go(player)
        arrivals.seat(room, player, quietly=True)
        world, text = self.lobby.world, f"{self.why} Your table is room {room.code}."
        world.notices.tell(player, text, urgent=True)
        world.outbox.send(player.program_session, encode(Announcement(text)))

    def _a_person_at_a_time(
        self,
        groups: Iterable[Sequence[tuple[Player, Room | None]]],
        advice: Iterable[tuple[Player, str]],
    ) -> Iterator[None]:
        for group in groups:
            table = None
            for number, (player, old) in enumerate(group, 1):
                table = self._seat_at_or_beside(player, table)
                self._release(old)
                if number == len(group):
                    self._finish_table(table)
                yield
        for player, text in advice:
            self.lobby.world.notices.tell(player, f"{self.why} {text}")
            yield

    def _seat_at_or_beside(self, player: Player, table: Room | None) -> Room | None:
        """Return the table that is being filled. Others may have filled or closed the last one."""
        if reason := self.reason_to_stay(player):
            self.note_staying(player, reason)
            return table
        if table and self.lobby.room_of.get(player) is table and player in table.seating.clients:
            return table
        if not (table and self._is_open(table) and table.seating.has_space):
            self._finish_table(table)
            try:
                table = self.lobby.new_room(self.settings)
            except Refused:
                self.note_staying(player, "beyond the server's limit of rooms")
                return None
            table.hold()
            table.makes_up_numbers = True
        self.seat(player, table)
        return table

    def _finish_table(self, table: Room | None) -> None:
        if table is None or not self._is_open(table):
            return
        for _ in range(bots_for(len(table.seating.seats), table.settings, self.bots)):
            arrivals.seat_bot(table, "", table.settings.level)
        self.note_table(table)
        table.proceed()

    def _is_open(self, room: Room) -> bool:
        return self.lobby.rooms.get(room.code) is room

    def _hold_room_of(self, player: Player) -> Room | None:
        room = self.lobby.room_of.get(player)
        if room is None or room.rounds.running or room.settings.tournament:
            return None
        room.hold()
        self._yet_to_leave[room] += 1
        return room

    def _release(self, room: Room | None) -> None:
        if room is None:
            return
        self._yet_to_leave[room] -= 1
        if not self._yet_to_leave[room]:
            del self._yet_to_leave[room]
            if self._is_open(room):
                room.proceed()


def bots_for(people: int, settings: RoomSettings, wanted: int) -> int:
    """As many as were wanted and fit, and at least enough for a match to start."""
    return max(min(wanted, settings.max_seats - people), settings.min_seats - people)

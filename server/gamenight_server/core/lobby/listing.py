"""The list of open rooms, and those who follow it."""

from collections.abc import Callable, Sequence
from itertools import chain, islice
from typing import Any

from gamenight_protocol.codec import encode
from gamenight_protocol.messages import Rooms
from gamenight_server.core.lobby.roster import Roster
from gamenight_server.core.room.descriptions import summary_of
from gamenight_server.core.room.room import Room, RoomListener
from gamenight_server.core.world.limits import LISTING_INTERVAL_SECONDS, MAX_LISTED
from gamenight_server.core.world.sessions import Session
from gamenight_server.core.world.world import World


class Listing(RoomListener):
    def __init__(self, world: World, roster: Roster) -> None:
        self.inviting: dict[str, dict[Room, None]] = {game: {} for game in world.games}
        """By game: the listed rooms in which somebody is waiting for more players."""
        self.followers: dict[Session, tuple[bytes, float]] = {}
        """With the listing that each was last sent, and when."""
        self.tournaments: Callable[[], Sequence[Any]] = tuple
        """Gives their summaries, which are listed with the rooms."""
        self._world = world
        self._roster = roster
        self._listed: dict[Room, str] = {}
        """With the game that each is filed under."""

    def changed(self, room: Room) -> None:
        if room.settings.unlisted:
            return
        game, seating = room.settings.game, room.seating
        if (filed_under := self._listed.get(room, game)) != game:
            self.inviting[filed_under].pop(room, None)
        self._listed[room], inviting = game, self.inviting[game]
        waiting = not room.rounds.running and room.pause.by is None
        private = room.settings.practice or room.settings.tournament
        if waiting and not private and seating.has_space and seating.attended:
            inviting[room] = None
        else:
            inviting.pop(room, None)

    def closed(self, room: Room) -> None:
        self._listed.pop(room, None)
        self.inviting[room.settings.game].pop(room, None)

    def send(self, session: Session, *, follow: bool) -> None:
        listing, now = self._encoded(), self._world.clock()
        self._world.outbox.send(session, listing)
        if follow:
            self.followers[session] = (listing, now)
            self._world.timers.set(self, now + LISTING_INTERVAL_SECONDS)
        else:
            self.unfollow(session)

    def unfollow(self, session: Session) -> None:
        self.followers.pop(session, None)

    def on_timer(self, now: float) -> None:
        # Comparing listings on a timer keeps the cost of a join the same however many follow.
        listing = self._encoded()
        for session, (seen, seen_at) in self.followers.items():
            if seen != listing and now - seen_at >= LISTING_INTERVAL_SECONDS:
                self.followers[session] = (listing, now)
                self._world.outbox.send(session, listing)
        if self.followers:
            self._world.timers.set(self, now + LISTING_INTERVAL_SECONDS / 4)

    @property
    def count(self) -> int:
        return len(self._listed)

    def rooms(self, most: int | None = None) -> list[Room]:
        """The listed rooms, with those that wait for players first."""
        inviting = (islice(rooms, most) for rooms in self.inviting.values())
        return list(dict.fromkeys(chain(*inviting, islice(self._listed, most))))[:most]

    def _encoded(self) -> bytes:
        summaries = [summary_of(room) for room in self.rooms(MAX_LISTED)]
        people = [player.name for player in islice(self._roster.people, MAX_LISTED)]
        return encode(Rooms(summaries, people, self.tournaments()))

"""Who has sent a command, and the checks that many commands share.

A command's handler only checks. It raises `Refused`, or else returns the step that carries the
command out. The hub takes that step. A screen drops it, and so learns whether to offer the command.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, TypeAlias

from gamenight_protocol.codec import encode
from gamenight_protocol.errors import ErrorCode, Refused
from gamenight_protocol.messages import Message
from gamenight_server.core.evening.evening import Evening
from gamenight_server.core.lobby.lobby import Lobby
from gamenight_server.core.room.room import Room
from gamenight_server.core.world.rates import Rate
from gamenight_server.core.world.sessions import Player, Session
from gamenight_server.core.world.world import World


@dataclass(slots=True)
class Sender:
    evening: Evening
    session: Session
    player: Player

    @property
    def lobby(self) -> Lobby:
        return self.evening.lobby

    @property
    def world(self) -> World:
        return self.evening.lobby.world

    @property
    def room(self) -> Room | None:
        return self.evening.lobby.room_of.get(self.player)

    @property
    def pairing_at_stake(self) -> bool:
        """Whether they sit at a tournament's table, and would forfeit by leaving it."""
        room = self.room
        pairing = room and self.evening.tournaments.pairing_at(room)
        return bool(room and pairing and not pairing.decided and room.seating.plays(self.player))

    def current_room(self) -> Room:
        if room := self.room:
            return room
        raise Refused(ErrorCode.NOT_IN_ROOM, "You are not in a room. Create or join one first.")

    def own_room(self) -> Room:
        room = self.current_room()
        check_not_a_table(room)
        if (owner := room.seating.owner) is not self.player:
            problem = f"Only the room's owner, {owner.name if owner else 'nobody'}, can do that."
            raise Refused(ErrorCode.NOT_ALLOWED, problem)
        return room

    def check_roomless(self) -> None:
        if room := self.room:
            problem = f"You are already in room {room.code}. Leave it first."
            raise Refused(ErrorCode.ALREADY_IN_ROOM, problem)

    def spend(self, rate: Rate) -> None:
        """A step calls this first. It raises `Refused` if the sender is going too fast."""
        self.session.allowances.take(rate, self.world.clock())

    def send(self, message: Message) -> None:
        self.world.outbox.send(self.session, encode(message))


Step: TypeAlias = Callable[[], object]
Handlers: TypeAlias = Mapping[type, Callable[[Sender, Any], Step]]


def do_nothing() -> None:
    pass


def check_not_a_table(room: Room) -> None:
    if tournament := room.settings.tournament:
        problem = f"Tournament {tournament} decides who plays what in room {room.code}."
        raise Refused(ErrorCode.NOT_ALLOWED, f"{problem} Anyone can watch.")

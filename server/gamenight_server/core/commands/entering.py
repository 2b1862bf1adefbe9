"""Opening, entering and leaving rooms."""

import re
import unicodedata
from functools import partial

from gamenight_protocol import commands
from gamenight_protocol.errors import ErrorCode, Refused
from gamenight_server.core.commands.sender import (
    Handlers,
    Sender,
    Step,
    check_not_a_table,
    do_nothing,
)
from gamenight_server.core.lobby.quick_match import waiting_room
from gamenight_server.core.room import arrivals
from gamenight_server.core.room.room import Room
from gamenight_server.core.room.settings import settings_from

_BEFORE_THE_CODE = re.compile(r"^.*(#|--room)", re.DOTALL)


def create(sender: Sender, command: commands.Create) -> Step:
    sender.check_roomless()
    settings = settings_from(command, sender.world)
    sender.lobby.check_space()
    return partial(sender.lobby.open, sender.player, settings, command.bots)


def quick_match(sender: Sender, command: commands.QuickMatch) -> Step:
    sender.check_roomless()
    lobby, player = sender.lobby, sender.player
    settings = settings_from(command, sender.world)
    if (found := waiting_room(lobby, player, command, settings)) is None:
        lobby.check_space()

    def sit_down() -> None:
        room = found or lobby.open(player, settings, command.bots)
        if found:
            arrivals.seat(room, player)
        if command.gather and len(lobby.roster.people) > 1:
            room.gather()

    return sit_down


def join(sender: Sender, command: commands.Join | commands.Queue) -> Step:
    room = _find(sender, command.room)
    check_not_a_table(room)
    if sender.player not in room.seating.spectators:
        sender.check_roomless()
    if isinstance(command, commands.Join) and not room.seating.has_space:
        problem = f"All {room.settings.max_seats} seats in that room are taken. You can watch it."
        raise Refused(ErrorCode.ROOM_FULL, problem)
    return _moving(sender, room, to_play=True)


def watch(sender: Sender, command: commands.Watch) -> Step:
    """From a tournament's table at which they have nothing to play, they go straight there."""
    here = sender.room
    if here is None or here.settings.tournament is None or _is_needed(sender):
        sender.check_roomless()
    room = _find(sender, command.room)
    if room is here:
        sender.check_roomless()
    return _moving(sender, room, to_play=False)


def go(sender: Sender, command: commands.Go) -> Step:
    typed = _BEFORE_THE_CODE.sub("", unicodedata.normalize("NFKC", command.room))
    room = _find(sender, "".join(typed.split()).strip("/."))
    to_play = not command.watch and room.settings.tournament is None
    plays = room.seating.plays(sender.player)
    if room is sender.room and (plays == to_play or room.settings.tournament):
        return do_nothing
    if _is_needed(sender):
        raise Refused(ErrorCode.NOT_ALLOWED, f"Finish here first, and then go to room {room.code}.")
    if plays:
        return _standing_up(sender, room)
    return _moving(sender, room, to_play=to_play)


def _standing_up(sender: Sender, room: Room) -> Step:
    if sender.player in room.seating.clients:
        if len(room.seating.clients) == 1:
            raise Refused(ErrorCode.NOT_ALLOWED, "Nobody would be left to watch.")
        if len(room.seating.spectators) >= sender.world.max_spectators:
            raise Refused(ErrorCode.ROOM_FULL, "This room has all the spectators that it may.")
    return partial(arrivals.stand_up, room, sender.player)


def leave(sender: Sender, _: commands.Leave) -> Step:
    return partial(sender.current_room().let_go, sender.player)


def _find(sender: Sender, code: str) -> Room:
    room = sender.lobby.find(code, sender.session)
    if room.seating.bars(sender.player):
        problem = f"The owner has removed you from room {room.code}. Pick another, or open one."
        raise Refused(ErrorCode.NOT_ALLOWED, problem)
    return room


def _is_needed(sender: Sender) -> bool:
    return sender.pairing_at_stake or bool(sender.room and sender.room.is_playing(sender.player))


def _moving(sender: Sender, room: Room, *, to_play: bool) -> Step:
    here, player = sender.room, sender.player
    gets_a_seat = to_play and room.seating.has_space
    if not gets_a_seat and room is not here:
        arrivals.spectator_to_drop(room)

    def move() -> None:
        if here and here is not room:
            here.let_go(player)
        if gets_a_seat:
            arrivals.seat(room, player)
        elif to_play:
            arrivals.enqueue(room, player)
        else:
            arrivals.add_spectator(room, player)

    return move


HANDLERS: Handlers = {
    commands.Create: create,
    commands.QuickMatch: quick_match,
    commands.Join: join,
    commands.Queue: join,
    commands.Watch: watch,
    commands.Go: go,
    commands.Leave: leave,
}

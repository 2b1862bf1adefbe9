"""Getting ready, and resigning. A move goes straight from the hub to its room."""

from functools import partial

from gamenight_protocol import commands
from gamenight_protocol.errors import ErrorCode, Refused
from gamenight_protocol.fairness import NO_ENTROPY
from gamenight_server.core.commands.sender import Handlers, Sender, Step
from gamenight_server.core.room.room import NOT_PLAYING


def ready(sender: Sender, command: commands.Ready) -> Step:
    room, player = sender.current_room(), sender.player
    if player in room.seating.queue:
        raise Refused(ErrorCode.NOT_ALLOWED, "You are in the queue. Wait for a seat.")
    if (member := room.seating.clients.get(player)) is None:
        raise Refused(ErrorCode.NOT_ALLOWED, "You are watching. Join the room to play.")
    room.rounds.check_ready(command)

    def get_ready() -> None:
        if room.spec.needs_consent and room.spec.name not in player.accepted:
            player.accepted += (room.spec.name,)
        room.ready(member, command.entropy or NO_ENTROPY)

    return get_ready


def resign(sender: Sender, command: commands.Resign) -> Step:
    if (room := sender.room) is None:
        raise Refused(*NOT_PLAYING)
    turns, seat = room.seat_in_match(sender.player)
    turns.check_match(command.match)
    return partial(room.resign, turns, seat)


HANDLERS: Handlers = {commands.Ready: ready, commands.Resign: resign}

"""The owner gives a room another game, or other settings, and its people stay together."""

from msgspec.structs import replace

from gamenight_protocol.commands import ChangeGame
from gamenight_protocol.errors import ErrorCode, Refused
from gamenight_server.core.room import queue
from gamenight_server.core.room.room import Room
from gamenight_server.core.room.settings import settings_from
from gamenight_server.core.world.sessions import Player
from gamenight_server.core.world.world import World


def change_game(world: World, room: Room, owner: Player, request: ChangeGame) -> None:
    seating, old, most = room.seating, room.settings, world.max_spectators
    if room.rounds.running:
        raise Refused(ErrorCode.NOT_ALLOWED, "A match is under way. Change the game after it.")
    new = replace(settings_from(request, world), unlisted=old.unlisted, practice=old.practice)
    if len(seating.clients) + len(seating.spectators) - new.max_seats > most:
        problem = f"With so few seats, more would wait than the limit of {most} spectators."
        raise Refused(ErrorCode.ROOM_FULL, problem)
    from_round_one = new.game != old.game or new.options != old.options
    room.rounds.start_over(from_round_one=from_round_one)
    seating.start_over(from_round_one=from_round_one)
    queue.reseat(seating, new.min_seats, new.max_seats)
    room.adopt(owner, new, request.bots)

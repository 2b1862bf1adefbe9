"""Finding a table for whoever picks a game, so that those who pick together play together."""

from collections.abc import Iterable
from itertools import chain

from gamenight_protocol.commands import QuickMatch
from gamenight_server.core.lobby.lobby import Lobby
from gamenight_server.core.room.room import Room
from gamenight_server.core.world.journal import RoomSettings
from gamenight_server.core.world.limits import MAX_LISTED
from gamenight_server.core.world.sessions import Player


def waiting_room(
    lobby: Lobby, player: Player, request: QuickMatch, wanted: RoomSettings
) -> Room | None:
    """A person who comes just too late for their friends' match joins them for the next."""
    rooms: Iterable[Room] = lobby.listing.inviting[wanted.game]
    if request.gather and not player.bot:
        rooms = chain(rooms, filter(_will_soon_have_a_seat, lobby.listing.rooms(MAX_LISTED)))
    for room in rooms:
        unfit = room.seating.bars(player) or (player.bot and _only_gathers(room))
        if _suits(room.settings, request, wanted, exactly=not player.bot) and not unfit:
            return room
    return None


def _will_soon_have_a_seat(room: Room) -> bool:
    turns, seating = room.rounds.running, room.seating
    if turns is None or room.settings.tournament or room.settings.practice or room.pause.by:
        return False
    has_people = any(player.present and not player.bot for player in seating.clients)
    return has_people and seating.has_space and not turns.commentary.is_puzzle(0)


def _suits(
    settings: RoomSettings, request: QuickMatch, wanted: RoomSettings, *, exactly: bool
) -> bool:
    """A program takes any room that has what it asked for. A person expects the usual otherwise."""
    right_size = request.seats is None or request.seats == settings.min_seats == settings.max_seats
    if settings.game != wanted.game or not right_size:
        return False
    if exactly and request.gather and settings.turn_seconds != wanted.turn_seconds:
        return False
    names = wanted.options if exactly else request.options or {}
    return all(settings.options.get(name) == wanted.options[name] for name in names)


def _only_gathers(room: Room) -> bool:
    """It needs nobody more, and a program would start sooner at a table of its own."""
    return room.deadlines.gathering and room.seating.filled

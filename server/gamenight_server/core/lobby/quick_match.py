"""Finding a table for whoever picks a game, so that those who pick together play together."""

from gamenight_protocol.commands import QuickMatch
from gamenight_server.core.lobby.lobby import Lobby
from gamenight_server.core.room.room import Room
from gamenight_server.core.world.journal import RoomSettings
from gamenight_server.core.world.sessions import Player


def waiting_room(
    lobby: Lobby, player: Player, request: QuickMatch, wanted: RoomSettings
) -> Room | None:
    for room in lobby.listing.inviting[wanted.game]:
        unfit = room.seating.bars(player) or (player.bot and _only_gathers(room))
        if _suits(room.settings, request, wanted) and not unfit:
            return room
    return None


def _suits(settings: RoomSettings, request: QuickMatch, wanted: RoomSettings) -> bool:
    right_size = request.seats is None or request.seats == settings.min_seats == settings.max_seats
    asked_for = request.options or {}
    return right_size and all(settings.options[name] == wanted.options[name] for name in asked_for)


def _only_gathers(room: Room) -> bool:
    """It needs nobody more, and a program would start sooner at a table of its own."""
    return room.deadlines.gathering and room.seating.filled

"""A room as data: for those in it, for the lobby's listing, and for the journal."""

from typing import TYPE_CHECKING

from gamenight_protocol import messages
from gamenight_server.core.journal import StoredRoom

if TYPE_CHECKING:
    from gamenight_server.core.room import Room


def for_members(room: "Room") -> messages.Room:
    terms, seating = room.terms, room.seating
    return messages.Room(
        room=room.code,
        game=terms.game,
        options=terms.options,
        variant=room.variant,
        phase=room.phase,
        owner=seating.owner.name,
        seats=[member.info() for member in seating.seats],
        commitment=room.commitment,
        min_seats=terms.min_seats,
        max_seats=terms.max_seats,
        spectators=len(seating.spectators),
        round=room.round,
        turn_seconds=terms.turn_seconds,
        ready_seconds_left=room.waits.ready_seconds_left(room.world.clock()),
    )


def for_listing(room: "Room") -> messages.RoomSummary:
    seating = room.seating
    names = [member.name for member in seating.seats]
    bots = len(names) - len(seating.clients)
    return messages.RoomSummary(
        room.code, room.terms.game, room.phase, names, seating.free_seats, bots, room.variant
    )


def for_journal(room: "Room") -> StoredRoom:
    seating, table = room.seating, room.table
    return StoredRoom(
        room.code,
        room.terms,
        [member.stored() for member in seating.seats],
        [member.stored() for member in seating.spectators.values()],
        seating.owner.id,
        room.round,
        room.secret,
        table.lineup if table else None,
        table.match.result if table else None,
    )

"""The owner puts somebody out: never to win by it, and for good."""

from gamenight_protocol.errors import ErrorCode, Refused
from gamenight_server.core.room.room import Room
from gamenight_server.core.room.seating import Member
from gamenight_server.core.world.limits import HOLDING_UP_SECONDS


def remove(room: Room, name: str, now: float) -> None:
    member = room.seating.named(name)
    if member.player is room.seating.owner:
        raise Refused(ErrorCode.NOT_ALLOWED, "You cannot remove yourself. Leave the room instead.")
    if member.player:
        _check_not_a_rival(room, member, now)
        room.seating.bar(member.player)
    room.put_out(member, "removed")


def _check_not_a_rival(room: Room, member: Member, now: float) -> None:
    """Unless nothing else would end the wait for them."""
    turns = room.rounds.running
    if turns is None or member.seat in (None, *(each.seat for each in turns.match.withdrawn)):
        return
    problem = f"{member.name} is playing in this match, and can be removed after it"
    if room.settings.turn_seconds:
        raise Refused(ErrorCode.NOT_ALLOWED, f"{problem}. The turn timer ends any wait.")
    awaited = member.seat in turns.match.to_act and not room.pause.active
    if not awaited or (member.present and now - turns.waiting_since < HOLDING_UP_SECONDS):
        unless = f"or on their turn, once they are away or have taken {HOLDING_UP_SECONDS} seconds"
        raise Refused(ErrorCode.NOT_ALLOWED, f"{problem}, {unless}.")

"""More people than seats: who waits, and who makes way for them.

The queue is first come, first served, and a seat is given up by whoever sat out longest ago. So
nobody sits out twice while another never does. Whoever is away is passed over, and keeps
their place, so that they hold nobody up.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from gamenight_protocol.terms import Seat
from gamenight_server.core.room.seating import Member, Seating
from gamenight_server.core.world.sessions import Player


class Reseating(NamedTuple):
    seated: Sequence[Player] = ()
    queued: Sequence[Player] = ()


def fill_seats(seating: Seating) -> Reseating:
    """Give the free seats to those who wait."""
    seated = []
    for player in sorted(seating.queue, key=_is_away):
        if seating.has_space and (player.present or not seating.queue[player].resting):
            seating.seat(player)
            seated.append(player)
    return Reseating(seated)


def rotate(seating: Seating, members: Iterable[Member]) -> Reseating:
    """As many of these seated clients make way as there are people waiting."""
    waiting = [player for player in seating.queue if not _is_away(player)]
    leaving = _in_order_of_leaving(members)[: len(waiting)]
    coming = waiting[: len(leaving)]
    if stayer := _stays_to_mix(seating, leaving, coming):
        leaving.remove(stayer)
        coming.pop()
    for leaver, comer in zip(leaving, coming, strict=True):
        seating.enqueue(leaver)
        seating.seat(comer)
    return Reseating(coming, leaving)


def _stays_to_mix(seating: Seating, leaving: list[Player], coming: list[Player]) -> Player | None:
    """If two groups would only ever swap, one player stays on to meet the next in the queue."""
    if len(coming) < 2 or len(leaving) < len(seating.clients):
        return None
    last_met = seating.queue[coming[0]].last_met
    latest = max(last_met.values(), default=None)
    if latest is None or any(last_met.get(player) != latest for player in coming[1:]):
        return None
    present = [player for player in leaving if player.present]
    return min(present, key=lambda player: last_met.get(player, 0), default=None)


def note_match(seating: Seating, match: int, first_mover: Seat | None) -> None:
    played = [member for member in seating.clients.values() if member.seat is not None]
    for member in played:
        member.starts += member.seat == first_mover
        member.last_met = {each: member.last_met.get(each, 0) for each in seating.everyone()}
        member.last_met |= {rival.player: match for rival in played if rival is not member}


def take_turns_to_begin(seating: Seating, first_mover: Seat | None) -> None:
    """Put whoever has begun the fewest matches in the seat that will move first."""
    seats = seating.seats
    if first_mover is not None and seats[first_mover].player:
        due = min([seats[first_mover], *seating.clients.values()], key=lambda each: each.starts)
        other = seats.index(due)
        seats[first_mover], seats[other] = due, seats[first_mover]


def reseat(seating: Seating, min_seats: int, max_seats: int) -> Reseating:
    """Fit everyone who plays to a table of another size. Among equals, the first to come stay."""
    too_many = max(len(seating.clients) - max_seats, 0)
    leaving = _in_order_of_leaving(reversed(seating.clients.values()))[:too_many]
    for player in reversed(leaving):  # whoever came closest to keeping a seat is next to get one
        seating.enqueue(player)
    seating.resize(min_seats, max_seats)
    return Reseating(fill_seats(seating).seated, leaving)


def _in_order_of_leaving(members: Iterable[Member]) -> list[Player]:
    """Those who are away, then whoever sat out longest ago."""
    ranked = sorted(members, key=lambda member: (member.present, member.sat_out))
    return [member.player for member in ranked if member.player]


def _is_away(player: Player) -> bool:
    return not player.present

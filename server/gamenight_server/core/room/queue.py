"""More people than seats: who waits, and who makes way for them.

The queue is first come, first served, and a seat is given up by whoever sat out longest ago. So
nobody sits out twice while another never does. Whoever is disconnected is passed over, and keeps
their place, so that they hold nobody up.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from gamenight_server.core.room.seating import Member, Seating
from gamenight_server.core.world.sessions import Player


class Reseating(NamedTuple):
    seated: Sequence[Player] = ()
    queued: Sequence[Player] = ()


def fill_seats(seating: Seating) -> Reseating:
    """Give the free seats to those who wait."""
    seated = []
    for player in sorted(seating.queue, key=_is_away):
        if seating.has_space:
            seating.seat(player)
            seated.append(player)
    return Reseating(seated)


def rotate(seating: Seating, members: Iterable[Member]) -> Reseating:
    """As many of these seated clients make way as there are people waiting."""
    waiting = [player for player in seating.queue if not _is_away(player)]
    leaving = _in_order_of_leaving(members)[: len(waiting)]
    coming = waiting[: len(leaving)]
    for leaver, comer in zip(leaving, coming, strict=True):
        seating.enqueue(leaver)
        seating.seat(comer)
    return Reseating(coming, leaving)


def reseat(seating: Seating, min_seats: int, max_seats: int) -> Reseating:
    """Fit everyone who plays to a table of another size. Among equals, the first to come stay."""
    too_many = max(len(seating.clients) - max_seats, 0)
    leaving = _in_order_of_leaving(reversed(seating.clients.values()))[:too_many]
    for player in reversed(leaving):  # whoever came closest to keeping a seat is next to get one
        seating.enqueue(player)
    seating.resize(min_seats, max_seats)
    return Reseating(fill_seats(seating).seated, leaving)


def _in_order_of_leaving(members: Iterable[Member]) -> list[Player]:
    """The disconnected, then whoever sat out longest ago."""
    ranked = sorted(members, key=lambda member: (member.present, member.sat_out))
    return [member.player for member in ranked if member.player]


def _is_away(player: Player) -> bool:
    return player.session is None

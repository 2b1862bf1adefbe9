"""What a room is waiting for, and when it stops waiting."""

from dataclasses import dataclass
from math import inf

from gamenight_server.core.room.seating import Seating
from gamenight_server.core.world import limits
from gamenight_server.core.world.journal import RoomSettings


@dataclass(slots=True)
class Deadlines:
    """Deadlines by the core's clock; infinite where nothing is awaited."""

    for_ready: float = inf
    for_owner: float = inf
    for_anyone: float = inf
    first: float = inf

    def update(self, seating: Seating, settings: RoomSettings, waiting: bool, now: float) -> None:
        """Start the waits that have become due, keep those under way, and drop the rest."""
        attended, practice = seating.attended, settings.practice
        held_up = waiting and seating.held_up
        ownerless = attended and seating.owner_away
        if settings.tournament:  # others wait for this table, even if nobody at it does
            attended, held_up = True, waiting and seating.filled and not seating.all_ready
        patience = limits.ABANDONED_PRACTICE_SECONDS if practice else limits.ABANDONED_SECONDS
        self.for_ready = min(self.for_ready, now + limits.READY_SECONDS) if held_up else inf
        self.for_owner = min(self.for_owner, now + limits.OWNER_AWAY_SECONDS) if ownerless else inf
        self.for_anyone = inf if attended else min(self.for_anyone, now + patience)
        self.first = min(self.for_ready, self.for_owner, self.for_anyone)

    def ready_seconds_left(self, now: float) -> float | None:
        return None if self.for_ready == inf else round(max(self.for_ready - now, 0.0), 1)

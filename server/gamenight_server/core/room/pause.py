"""A room's pause: who may ask for one, who has, and the time that the room's clocks had left."""

from collections.abc import Sequence

from gamenight_protocol.errors import ErrorCode, Refused
from gamenight_server.core.room.seating import Seating
from gamenight_server.core.world.host_pause import HostPause
from gamenight_server.core.world.journal import StoredPause, TurnTime
from gamenight_server.core.world.sessions import Player

HOST_HAS_PAUSED = "The host has paused the whole server, and only the host can resume."


class Pause:
    __slots__ = ("_host", "_organised", "_ready", "_seating", "_spent", "_turns", "by")

    def __init__(self, host: HostPause, seating: Seating, *, organised: bool) -> None:
        self._host, self._seating, self._organised = host, seating, organised
        self.restore(StoredPause())

    def restore(self, stored: StoredPause) -> None:
        self.by = stored.by
        """The name of the player or organiser who has paused this room."""
        self._spent, self._turns, self._ready = stored.spent, stored.turns, stored.ready_seconds

    def stored(self) -> StoredPause:
        return StoredPause(self.by, self._spent, self._turns, self._ready)

    @property
    def active(self) -> bool:
        return self.by is not None or self._host.active

    @property
    def by_host(self) -> bool:
        return self._host.active

    @property
    def limited(self) -> bool:
        """Whether it must end by itself: it is not the host's, and keeps somebody waiting."""
        return self.by is not None and (self._shared or self._organised)

    def check_may_pause(self, player: Player) -> None:
        self.check_say_of(player)
        if self.by is not None:
            raise Refused(ErrorCode.NOT_ALLOWED, f"{self.by} has already paused this room.")
        if self._shared and player.id in self._spent:
            problem = "Each player may pause once a match, and you have. Ask another to."
            raise Refused(ErrorCode.NOT_ALLOWED, problem)

    def spend_turn_of(self, player: Player) -> None:
        if self._shared:
            self._spent = (*self._spent, player.id)

    def check_say_of(self, player: Player) -> None:
        """Raises `Refused` unless pausing and resuming are up to this player."""
        if self._host.active:
            problem = HOST_HAS_PAUSED
        elif self._organised:
            problem = "In a tournament only the organiser and the host can pause and resume."
        elif player not in self._seating.clients:
            problem = "Only those who have a seat can pause and resume."
        else:
            return
        raise Refused(ErrorCode.NOT_ALLOWED, problem)

    def set(self, by: str | None) -> None:
        self.by = by

    def renew(self) -> None:
        """A match has begun or ended: everyone may pause again, and no time carries over."""
        self._spent, self._turns, self._ready = (), (), None

    # Clocks that stand already have nothing to hand in, and what they had stays kept.

    def keep_turn_times(self, times: Sequence[TurnTime]) -> None:
        self._turns = tuple(times) or self._turns

    def keep_ready_time(self, seconds: float | None) -> None:
        self._ready = self._ready if seconds is None else seconds

    def take_turn_times(self) -> Sequence[TurnTime]:
        times, self._turns = self._turns, ()
        return times

    def take_ready_time(self) -> float | None:
        seconds, self._ready = self._ready, None
        return seconds

    @property
    def _shared(self) -> bool:
        return len(self._seating.clients) + len(self._seating.queue) > 1

"""What a room is waiting for, and when it stops waiting."""

from dataclasses import dataclass, field
from math import inf

from gamenight_server.core.room.pause import Pause
from gamenight_server.core.room.seating import Seating
from gamenight_server.core.world import limits
from gamenight_server.core.world.countdown import Countdown, seconds_until
from gamenight_server.core.world.journal import RoomSettings


@dataclass(slots=True)
class Deadlines:
    """Deadlines by the core's clock; infinite where nothing is awaited."""

    seating: Seating
    pause: Pause
    for_company: Countdown = field(default_factory=Countdown)
    """Until then no match starts, so that others who pick the same game land at this table."""
    for_ready: float = inf
    for_resuming: Countdown = field(default_factory=Countdown)
    for_owner: float = inf
    for_anyone: float = inf
    first: float = inf

    @property
    def gathering(self) -> bool:
        return self.for_company.started

    def update(
        self, settings: RoomSettings, waiting: bool, ticking: bool, pause_seconds: float, now: float
    ) -> None:
        """Start the waits that have become due, keep those under way, and drop the rest."""
        seating, pause = self.seating, self.pause
        attended = seating.attended
        held_up = waiting and seating.held_up
        ownerless = attended and seating.owner_away
        if settings.tournament:  # others wait for this table, even if nobody at it does
            attended, held_up = True, waiting and seating.filled and not seating.all_ready
        company, resuming = self.for_company, self.for_resuming
        if company.started and now < company.deadline and seating.has_space:
            company.run(limits.GATHERING_SECONDS, now, held=pause.active)
        else:
            company.stop()
        if pause.limited:
            resuming.run(pause_seconds, now, held=pause.by_host)
        else:
            resuming.stop()
        ready, owner, anyone = inf, inf, inf
        if ticking:
            kept = pause.take_ready_time()
            if held_up:
                ready = min(self.for_ready, now + (limits.READY_SECONDS if kept is None else kept))
        else:
            pause.keep_ready_time(seconds_until(self.for_ready, now))
        if ownerless and not pause.active:
            owner = min(self.for_owner, now + limits.OWNER_AWAY_SECONDS)
        if not (attended or pause.by_host):
            practice = settings.practice
            patience = limits.ABANDONED_PRACTICE_SECONDS if practice else limits.ABANDONED_SECONDS
            anyone = min(self.for_anyone, now + patience)
        self.for_ready, self.for_owner, self.for_anyone = ready, owner, anyone
        self._find_first()

    def postpone_ready(self, seconds: float) -> None:
        self.for_ready += seconds
        self._find_first()

    def _find_first(self) -> None:
        countdowns = self.for_company.deadline, self.for_resuming.deadline
        self.first = min(self.for_ready, self.for_owner, self.for_anyone, *countdowns)

    def gather(self, now: float) -> None:
        self.for_company = Countdown(now + limits.GATHERING_SECONDS)

    def ask_anew(self) -> None:
        """Somebody has only just been asked to get ready, and gets the whole time for it."""
        self.for_ready = inf
        self.pause.take_ready_time()

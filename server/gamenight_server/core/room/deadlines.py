"""What a room is waiting for, and when it stops waiting."""

from dataclasses import dataclass, field
from math import inf

from gamenight_protocol.limits import DEFAULT_TURN_SECONDS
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

    def update(self, settings: RoomSettings, waiting: bool, now: float) -> None:
        """Start the waits that have become due, keep those under way, and drop the rest."""
        seating, pause = self.seating, self.pause
        attended, ticking = seating.attended, not pause.active
        held_up = waiting and seating.held_up
        ownerless = attended and seating.owner_away
        if settings.tournament:  # others wait for this table, even if nobody at it does
            attended, held_up = True, waiting and seating.filled and not seating.all_ready
        company, resuming = self.for_company, self.for_resuming
        if company.started and now < company.deadline and seating.has_space:
            company.run(limits.GATHERING_SECONDS, now, held=not ticking)
        else:
            company.stop()
        if pause.limited:
            resuming.run(limits.PAUSE_SECONDS, now, held=pause.by_host)
        else:
            resuming.stop()
        ready, owner, anyone = inf, inf, inf
        if ticking and held_up:
            ready = min(self.for_ready, now + limits.READY_SECONDS)
        if ticking and ownerless:
            owner = min(self.for_owner, now + limits.OWNER_AWAY_SECONDS)
        if not (attended or pause.by_host):
            practice = settings.practice
            patience = limits.ABANDONED_PRACTICE_SECONDS if practice else limits.ABANDONED_SECONDS
            anyone = min(self.for_anyone, now + patience)
        self.for_ready, self.for_owner, self.for_anyone = ready, owner, anyone
        self.first = min(company.deadline, ready, resuming.deadline, owner, anyone)

    def gather(self, now: float) -> None:
        self.for_company = Countdown(now + limits.GATHERING_SECONDS)

    def ask_anew(self) -> None:
        """Somebody has only just been asked to get ready, and gets the whole time for it."""
        self.for_ready = inf
        self.pause.take_ready_time()

    def follow_pause(self, now: float) -> None:
        if self.pause.active:
            self.pause.keep_ready_time(seconds_until(self.for_ready, now))
        elif (kept := self.pause.take_ready_time()) is not None:
            self.for_ready = now + kept

    def turn_seconds(self, settings: RoomSettings) -> float:
        """Someone who plays alone, or against house bots, holds nobody up but a tournament."""
        if self.pause.active:
            return 0
        if settings.tournament:
            away = not all(player.session for player in self.seating.clients)
            return settings.turn_seconds or (DEFAULT_TURN_SECONDS if away else 0)
        return settings.turn_seconds if len(self.seating.clients) > 1 else 0

"""Making a room's clocks follow its pause, and who is there."""

from math import inf

from gamenight_protocol.limits import DEFAULT_TURN_SECONDS
from gamenight_server.core.match.clocks import Effect
from gamenight_server.core.match.turns import Turns
from gamenight_server.core.room.absence import Absence
from gamenight_server.core.room.deadlines import Deadlines
from gamenight_server.core.room.pause import Pause
from gamenight_server.core.room.seating import Seating
from gamenight_server.core.world import limits
from gamenight_server.core.world.journal import RoomSettings
from gamenight_server.core.world.sessions import Player


class Timekeeper:
    """No clock that decides a result runs during a pause, or while nobody is there."""

    __slots__ = ("_pause", "_pauser", "_seating", "absence", "deadlines", "tournament_attended")

    def __init__(self, seating: Seating, pause: Pause, *, at_table: bool) -> None:
        self.deadlines = Deadlines(seating, pause)
        self.absence = Absence(seating)
        self.tournament_attended = False if at_table else None
        """At a tournament's table, whether any of the tournament's people is there."""
        self._seating, self._pause = seating, pause
        self._pauser: Player | None = None

    @property
    def ticking(self) -> bool:
        attended = self.tournament_attended
        if attended is None:
            attended = self._seating.any_present or not self._seating.clients
        return attended and not self._pause.active

    def turn_seconds(self, settings: RoomSettings, turns: Turns) -> float:
        """Someone who plays alone, or against house bots, holds nobody up but a tournament."""
        if not self.ticking:
            return 0
        if not settings.tournament:
            return settings.turn_seconds if self._seating.clients_in_match > 1 else 0
        clients, to_act = self._seating.clients.values(), turns.match.to_act
        waits_for_the_absent = any(each.seat in to_act and not each.present for each in clients)
        return settings.turn_seconds or (DEFAULT_TURN_SECONDS if waits_for_the_absent else 0)

    def update(self, settings: RoomSettings, turns: Turns | None, held: bool, now: float) -> None:
        """Start the room's waits that have become due, and drop those that are over."""
        self.absence.settle(turns, self.deadlines, now)
        waiting = turns is None and not held
        self.deadlines.update(settings, waiting, self.ticking, self._pause_seconds, now)
        self.absence.extend(turns, self.deadlines, now, ready=settings.tournament is not None)

    def time_turns(self, settings: RoomSettings, turns: Turns, now: float) -> Effect:
        """Stop the turn timer, or start it with the time that it had left."""
        self.absence.settle(turns, self.deadlines, now)
        self._pause.keep_turn_times(() if self.ticking else turns.times_left(now))
        kept = self._pause.take_turn_times() if self.ticking else ()
        effect = turns.set_ticking(self.ticking)
        effect = turns.limit_turns(self.turn_seconds(settings, turns), kept) or effect
        self.absence.extend(turns, self.deadlines, now, ready=False)
        return effect

    def restart(self) -> None:
        self.deadlines = Deadlines(self._seating, self._pause)
        self.absence.drop_extensions()

    def renew_allowances(self) -> None:
        self.absence.renew()
        self._pauser = None

    def give_time(self, turns: Turns | None, now: float) -> list[Player]:
        """To those who are away. Returns them. `update` then puts it on their clocks."""
        self.absence.settle(turns, self.deadlines, now)
        for player in (away := list(self.absence.away())):
            self.absence.spend(player, -limits.ALLOWANCE_SECONDS)
        return away

    def begin_pause(self, pauser: Player | None) -> None:
        """A player's pause lasts as long as their allowance does."""
        self._pauser = pauser

    def end_pause(self, now: float) -> None:
        left = self.deadlines.for_resuming.deadline - now
        if self._pauser and left < inf:
            self.absence.spend(self._pauser, self._pause_seconds - left)
        self._pauser = None

    @property
    def _pause_seconds(self) -> float:
        return self.absence.allowance_of(self._pauser) if self._pauser else limits.PAUSE_SECONDS

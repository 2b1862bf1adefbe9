"""A room's part on time: what follows when a deadline passes, or its clocks stop or start."""

from abc import ABC, abstractmethod
from math import inf

from gamenight_protocol.wording import listed
from gamenight_server.core.match.clocks import Effect
from gamenight_server.core.match.turns import Turns
from gamenight_server.core.room.announcer import Announcer
from gamenight_server.core.room.broadcast import Broadcast
from gamenight_server.core.room.deadlines import Deadlines
from gamenight_server.core.room.pause import Pause
from gamenight_server.core.room.rounds import Rounds
from gamenight_server.core.room.seating import Seating
from gamenight_server.core.room.timekeeper import Timekeeper
from gamenight_server.core.world.journal import RoomSettings
from gamenight_server.core.world.sessions import Player
from gamenight_server.core.world.world import World


class TimedRoom(ABC):
    __slots__ = (
        "announcer",
        "broadcast",
        "pause",
        "rounds",
        "seating",
        "settings",
        "time",
        "world",
    )

    announcer: Announcer
    broadcast: Broadcast
    pause: Pause
    rounds: Rounds
    seating: Seating
    settings: RoomSettings
    time: Timekeeper
    world: World

    @abstractmethod
    def changed(self) -> None: ...
    @abstractmethod
    def review(self) -> None: ...
    @abstractmethod
    def close(self) -> None: ...
    @abstractmethod
    def _follow_up(self, turns: Turns, effect: Effect) -> None: ...
    @abstractmethod
    def _unseat_unready(self) -> None: ...

    @property
    def deadlines(self) -> Deadlines:
        return self.time.deadlines

    def on_timer(self, now: float) -> None:
        deadlines = self.deadlines
        if deadlines.for_resuming.deadline <= now:
            self.resume()
        if not self.pause.active:
            self._play_due(now)
        if deadlines.for_anyone <= now:
            if (turns := self.rounds.running) and len(turns.match.turns) > 1:
                self._follow_up(turns, turns.call_off("Its players had all gone away."))
            self.close()
            return
        if deadlines.for_ready <= now:
            self._unseat_unready()
        if deadlines.for_owner <= now:
            self.seating.pass_ownership()
        if deadlines.first <= now:
            self.changed()
        elif deadlines.first < inf:
            self.world.timers.set(self, deadlines.first)
        self.review()

    def _play_due(self, now: float) -> None:
        while turns := self.rounds.running:
            if (effect := turns.play_due(now)) is None:
                return
            self._follow_up(turns, effect)
            if (seat := turns.latecomer) is not None:
                withdrawn = turns.match.has_withdrawn(seat)
                title = self.world.title_of(self.settings.game)
                self.announcer.timed_out(seat, title, turns.match.rules, withdrawn=withdrawn)
                self.broadcast.redraw()

    def pause_for(self, name: str, pauser: Player | None = None) -> None:
        """For a player or an organiser. Whether they may is for the caller to ask."""
        self.pause.set(by=name)
        self.time.begin_pause(pauser)
        self.follow_pause()
        self.announcer.paused(name, self.deadlines.for_resuming.deadline - self.world.clock())

    def resume(self) -> None:
        if self.pause.by is not None:
            self.time.end_pause(self.world.clock())
            self.pause.set(by=None)
            self.announcer.report("The pause is over.")
            self.follow_pause()

    def follow_pause(self) -> None:
        self.follow_clocks()
        if turns := self.rounds.running:
            turns.waiting_since = self.world.clock()
            self.world.timers.set(self, turns.waiting_since)  # A house bot's move may be waiting.
            if not self.pause.active:
                self.broadcast.call_back_to_play(turns)

    def follow_clocks(self, returning: Player | None = None) -> bool:
        """Stop or start the clocks as need be. Tells whether the match has been sent again."""
        turns, now = self.rounds.running, self.world.clock()
        before = turns and (turns.seconds_left(None, now), turns.away)
        self.changed()
        if turns is None:
            return False
        effect = self.time.time_turns(self.settings, turns, now)
        if returning:
            self.time.absence.time_to_look(turns, returning, now)
        if changed := bool(effect) or before != (turns.seconds_left(None, now), turns.away):
            self.broadcast.match(turns)
        return changed

    def give_time(self, giver: Player) -> None:
        names = listed(p.name for p in self.time.give_time(self.rounds.running, self.world.clock()))
        self.announcer.report(f"{giver.name} gives {names} more time.")
        self.follow_clocks()

    def restart_clocks(self) -> None:
        self.time.restart()
        if turns := self.rounds.running:
            turns.restart_phase()
            turns.ticking = self.time.ticking
            turns.restart_clocks(self.time.turn_seconds(self.settings, turns))
        self.changed()
        if turns:
            self._follow_up(turns, "changed")
        self.review()

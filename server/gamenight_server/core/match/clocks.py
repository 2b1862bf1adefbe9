"""What a match is waiting for: each turn's timer, the phase's deadline, and the house bots."""

from collections.abc import Mapping, Sequence
from math import inf
from typing import Literal, TypeAlias

from gamenight_protocol.terms import Seat
from gamenight_server.core.match.bot_turns import BotTurns
from gamenight_server.core.match.match import Match
from gamenight_server.core.match.phase_clock import PhaseClock
from gamenight_server.core.world.journal import Lineup, TurnTime
from gamenight_server.core.world.limits import SHORTEST_TURN_SECONDS
from gamenight_server.core.world.timers import TimerTarget
from gamenight_server.core.world.world import World
from gamenight_server.games.rules import defines

Effect: TypeAlias = Literal["changed", "ended", "bots_changed"] | None
"""What a call did to the match. The caller tells those who look on."""

_NONE_KEPT: Mapping[Seat, float] = {}


class Clocks:
    """`Turns` adds the moves. It inherits from this, so that a move costs no further call."""

    __slots__ = (
        "_bots",
        "_clients",
        "_fresh",
        "_kept",
        "_missed",
        "_phase",
        "_soonest",
        "_target",
        "_timed",
        "_world",
        "away",
        "match",
        "ticking",
        "turn_seconds",
        "waiting_since",
    )

    def __init__(
        self, world: World, target: TimerTarget, lineup: Lineup, *, practice: bool
    ) -> None:
        game = world.games[lineup.setup.game]
        self.match = match = Match(game.rules, lineup.setup, world.guards[game.name], game.choices)
        self.away: Sequence[Seat] = ()
        """The seats that are to act, and whose players are away."""
        self.waiting_since = world.clock()
        """For the next move. It is kept only while there is no timer."""
        self._world = world
        self._target = target
        self._clients = lineup.levels.count(None)
        with_bots = any(lineup.levels) or match.spec.stand_ins
        self._bots = (
            BotTurns(world, target, match, lineup, practice=practice) if with_bots else None
        )
        self.turn_seconds: float = 0
        self.ticking = True
        """Whether a phase's own deadline draws nearer."""
        # People need time to read, and a phase that ended early would tell them who was acting.
        among_people = sum(person is not None for person in lineup.people) > 1
        pace = 0 if practice and not among_people else world.bot_pace
        self._phase = PhaseClock(pace) if defines(game.rules, "deadline") else None
        self._timed: tuple[Seat, ...] = ()
        """The seats that have a deadline."""
        self._fresh = inf
        """The deadline of the turns that began last."""
        self._kept = _NONE_KEPT
        """Those of the turns that were already under way then."""
        self._missed: dict[Seat, int] | None = None
        """How many turns in a row each of these seats has let run out."""
        self._soonest = inf
        """Of the deadlines. A timer is set for then, or for earlier."""

    def restart_clocks(self, turn_seconds: float, kept: Sequence[TurnTime] = ()) -> Effect:
        """Each turn has this long, those under way too unless they `kept` less. 0 is no limit."""
        now, turns = self._world.clock(), self.match.turns
        self.turn_seconds = turn_seconds
        return self._start_turns({t.seat: now + t.seconds for t in kept if t.turn == turns[t.seat]})

    def limit_turns(self, turn_seconds: float, kept: Sequence[TurnTime] = ()) -> Effect:
        """Start or stop the timer, unless it is so already."""
        if turn_seconds == self.turn_seconds:
            return None
        timed = self._timed
        self.restart_clocks(turn_seconds, kept)
        return "changed" if timed or self._timed else None

    def is_timed(self, seat: Seat, turn: int | None = None) -> bool:
        return seat in self._timed and turn in (None, self.match.turns[seat])

    def postpone(self, seat: Seat, seconds: float) -> None:
        deadlines = {each: self._deadline_of(each) for each in self._timed}
        self._start_turns(deadlines | {seat: deadlines[seat] + seconds})

    def shown_to(self, seat: Seat | None) -> object:
        """It changes when the viewer must be sent their state again."""
        ends_at = self._phase.ends_at if self._phase else inf
        if seat in self._timed or (self._timed and not self.match.spec.private_turns):
            ends_at = self._deadline_of(seat) if seat is not None else self._soonest
        return self.match.id, self.match.revision_for(seat), self.away, round(ends_at, 1)

    def set_ticking(self, ticking: bool) -> Effect:
        changed, self.ticking = ticking != self.ticking and self.match.deadline is not None, ticking
        self._follow_phase()
        return "changed" if changed else None

    def restart_phase(self) -> None:
        if self._phase:
            self._phase.restart(self.match.deadline)

    def times_left(self, now: float) -> list[TurnTime]:
        turns = self.match.turns
        return [TurnTime(seat, turns[seat], self._deadline_of(seat) - now) for seat in self._timed]

    def seconds_left(self, seat: Seat | None, now: float) -> float | None:
        """To a tenth: the seat's own, or else that of whoever must act first."""
        if not self._timed:
            return self._phase.seconds_left(now) if self._phase else None
        if self.match.spec.private_turns and seat not in self._timed:
            return None
        left = self._soonest - now
        if seat is not None and seat in self._timed:
            left = self._deadline_of(seat) - now
        return int(left * 10.0 + 0.5) / 10 if left > 0.0 else 0.0

    def _time_gone(self) -> int | None:
        timed = self._phase and self.match.deadline
        return self._phase.milliseconds_gone(self._world.clock()) if self._phase and timed else None

    def _follow_phase(self) -> None:
        if phase := self._phase:
            match, now = self.match, self._world.clock()
            phase.follow(match.deadline, now, idle=not match.to_act, ticking=self.ticking)
            if phase.ends_at < inf:
                self._world.timers.set(self._target, phase.ends_at)

    def _deadline_of(self, seat: Seat) -> float:
        return self._kept.get(seat, self._fresh)

    def _deadlines_but_for(self, mover: Seat) -> Mapping[Seat, float]:
        return {seat: self._deadline_of(seat) for seat in self._timed if seat != mover}

    def _seconds_for(self, seat: Seat | None) -> float:
        """Each time-out in a row halves the next turn, or one absent player would stall a table."""
        missed = self._missed.get(seat, 0) if self._missed and seat is not None else 0
        return max(self.turn_seconds * 0.5**missed, min(self.turn_seconds, SHORTEST_TURN_SECONDS))

    def _hurry_if_deserted(self) -> None:
        """Once only house bots are left, those who have withdrawn just want the result."""
        if self._bots and len(self.match.withdrawn) >= self._clients:
            self._bots.hurry()
            if self._phase:
                self._phase.hurry()

    def _start_turns(self, kept: Mapping[Seat, float] = _NONE_KEPT) -> Effect:
        """Give each client that is to act a deadline, unless it has kept one."""
        timed, now = self.match.to_act, self._world.clock()
        if self.match.withdrawn:
            self._hurry_if_deserted()
        if self._phase:
            self._follow_phase()
        if not self.turn_seconds or self.match.deadline:
            timed, self.waiting_since = (), now
        elif self._bots:
            timed = self._bots.others_among(timed)
        if self._missed and timed:
            kept = {seat: now + self._seconds_for(seat) for seat in self._missed} | dict(kept)
        self._timed, self._kept, self._fresh = timed, kept, now + self.turn_seconds
        soonest = inf
        if timed:
            soonest = min(map(self._deadline_of, timed)) if kept else self._fresh
        if soonest < self._soonest:
            self._world.timers.set(self._target, soonest)
        self._soonest = soonest
        if self._bots:
            self._bots.start_turns()
        return "ended" if self.match.result else "changed"

"""A match as it is played: checking moves, recording them, and timing turns."""

import logging
from collections.abc import Mapping, Sequence
from functools import partial
from math import inf
from typing import Final, Literal, Self, TypeAlias

from gamenight_protocol.commands import Act
from gamenight_protocol.errors import ErrorCode, GamenightError, Refused
from gamenight_protocol.records import NOBODY, Move
from gamenight_protocol.terms import Seat
from gamenight_server.core.match.bot_turns import BotTurns
from gamenight_server.core.match.commentary import Commentary, TurnTimer
from gamenight_server.core.match.match import Match
from gamenight_server.core.match.phase_clock import PhaseClock
from gamenight_server.core.world.journal import Lineup, StoredMove, StoredRoom, TurnTime
from gamenight_server.core.world.limits import MAX_MOVES_OUT_OF_TURN
from gamenight_server.core.world.timers import TimerTarget
from gamenight_server.core.world.world import World
from gamenight_server.games.guard import BrokenRules, GameFault
from gamenight_server.games.rules import defines, plays_version

Effect: TypeAlias = Literal["changed", "ended", "bots_changed"] | None
"""What a call did to the match. The caller tells those who look on."""

GAME_CHANGED: Final = "After a restart, the game's code no longer gave the match that was played."
MOVES_LOST: Final = "Some of its moves were lost to damage on the host's disk."
SECRETS_SHOWN: Final = (
    "The server has gone back to an earlier moment, and what was hidden may have been shown since."
)

_NONE_KEPT: Mapping[Seat, float] = {}

log = logging.getLogger("gamenight")


class Turns:
    """It wakes the target when a move may be due, who then calls `play_due`."""

    __slots__ = (
        "_bots",
        "_commentary",
        "_fresh",
        "_guard",
        "_kept",
        "_out_of_turn",
        "_phase",
        "_soonest",
        "_target",
        "_timed",
        "_world",
        "away",
        "deal_digest",
        "interruption",
        "lineup",
        "match",
        "random_bots",
        "ticking",
        "turn_seconds",
        "waiting_since",
    )

    def __init__(
        self, world: World, target: TimerTarget, lineup: Lineup, *, practice: bool
    ) -> None:
        self.lineup = lineup
        game = world.games[lineup.setup.game]
        self.match = match = Match(game.rules, lineup.setup, world.guards[game.name], game.choices)
        self.away: Sequence[Seat] = ()
        """The seats that are to act, and whose players are away."""
        self.deal_digest: int | None = None
        self.interruption: str | None = None
        """Why a restored match cannot go on, in words for its players."""
        self.random_bots = game.random_bots
        self._guard = match.guards.rules
        self.waiting_since = world.clock()
        """For the next move. It is kept only while there is no timer."""
        self._world = world
        self._target = target
        with_bots = any(lineup.levels)
        self._bots = (
            BotTurns(world, target, match, lineup, practice=practice) if with_bots else None
        )
        self._commentary: Commentary | None = None
        self.turn_seconds: float = 0
        self.ticking = True
        """Whether a phase's own deadline draws nearer."""
        pace = 0 if practice else world.bot_pace
        self._phase = PhaseClock(pace) if defines(game.rules, "deadline") else None
        self._out_of_turn: dict[Seat, int] | None = None
        self._timed: tuple[Seat, ...] = ()
        """The seats that have a deadline."""
        self._fresh = inf
        """The deadline of the turns that began last."""
        self._kept = _NONE_KEPT
        """Those of the turns that were already under way then."""
        self._soonest = inf
        """Of the deadlines. A timer is set for then, or for earlier."""

    @classmethod
    def restore(cls, world: World, target: TimerTarget, room: StoredRoom) -> Self | None:
        """The room's running match, or else its last. No clock runs until `restart_clocks`."""
        if room.lineup is None:
            return None
        fresh = partial(cls, world, target, room.lineup, practice=room.settings.practice)
        turns, setup, log_of_moves = fresh(), room.lineup.setup, world.journal.log
        moves: list[StoredMove] | None = None
        try:
            moves = log_of_moves.moves(setup.match)
            turns._resume(room, moves)
        except Exception as fault:
            if room.result:
                # Its record stands. Only its last view is lost to those who return.
                log_of_moves.forget_moves(setup.match)
                return None
            if not plays_version(turns.match.rules, setup.rules_version):
                raise  # it can come back with the version that it was played under
            trace = fault.__cause__ if isinstance(fault, GamenightError) else fault
            log.warning("Match %d cannot be played again. %s", setup.match, fault, exc_info=trace)
            turns = fresh()  # so that nobody is shown what it has now come to
            turns.match.recall(moves or ())
            turns.interruption = MOVES_LOST if moves is None else GAME_CHANGED
        return turns

    def _resume(self, room: StoredRoom, moves: Sequence[StoredMove]) -> None:
        match, self.deal_digest = self.match, room.deal_digest
        match.recall(moves)
        match.resume([room.deal_digest, *(move.digest for move in moves)], room.last_views)
        if room.result:
            match.end(room.result)
        elif match.result:
            raise GamenightError("It was under way, but the game now has it over.")
        elif room.in_doubt and not match.spec.hides_nothing:
            self.interruption = SECRETS_SHOWN

    @property
    def commentary(self) -> Commentary:
        """It is made when first needed, since programs have no use for it."""
        if self._commentary is None:
            self._commentary = Commentary(self.match)
        return self._commentary

    def narrated_state(
        self, seat: Seat | None, now: float, *, view: bool, allowance: float = 0
    ) -> bytes:
        seconds = self._phase.seconds if self._phase and self.match.deadline else self.turn_seconds
        timer = TurnTimer(self.seconds_left(seat, now), seconds, allowance, self.away)
        return self.commentary.state(seat, timer, view=view)

    def call_off_if_interrupted(self) -> Effect:
        if self.interruption is None:
            return None
        setup = self.match.setup
        log.warning("Match %d of %s is called off. %s", setup.match, setup.game, self.interruption)
        return self.call_off(self.interruption)

    def deal(self, turn_seconds: float) -> Effect:
        try:
            self.match.guards.check_on_offer()
        except Refused as refusal:
            return self.call_off(refusal.message)
        if self.match.rules.pack_format and not self.match.setup.items:
            return self.call_off("Its pack is not loaded. Change the game's options.")
        try:
            self._guard.run(self.match.deal)
            self.deal_digest = self.match.digest()
        except Exception as fault:
            return self._fail(fault)
        return self.restart_clocks(turn_seconds)

    def act(self, seat: Seat, command: Act, muted: bool = False) -> Effect:
        match = self.match
        if command.turn != match.turns[seat] or command.match != match.id:
            self.check_match(command.match)
            problem = f"That move is for turn {command.turn}, but yours is {match.turns[seat]}."
            raise Refused(ErrorCode.STALE_TURN, f"{problem} Use `turn` from the latest `state`.")
        try:
            if seat in match.legal and not (muted or match.deadline):  # This is nearly every move.
                self._guard.run(Match.act, match, seat, command.action)
            else:
                self._act_otherwise(seat, command.action, muted)
        except (GameFault, BrokenRules) as fault:
            return self._fail(fault)
        return self._record()

    def _act_otherwise(self, seat: Seat, action: object, muted: bool) -> None:
        made = self._out_of_turn = self._out_of_turn or {}
        optional = seat not in self.match.legal
        if optional and made.get(seat, 0) >= MAX_MOVES_OUT_OF_TURN:
            raise Refused(ErrorCode.NOT_YOUR_TURN, "You have made too many moves out of turn.")
        self._guard.run(partial(self.match.act, muted=muted), seat, action, self._time_gone())
        made[seat] = made.get(seat, 0) + optional

    def _time_gone(self) -> int | None:
        timed = self._phase and self.match.deadline
        return self._phase.milliseconds_gone(self._world.clock()) if self._phase and timed else None

    def play(self, move: Move) -> Effect:
        try:
            changed = self._guard.run(self.match.play, move)
        except Exception as fault:
            return self._fail(fault)
        return self._record() if changed else None

    def play_due(self, now: float) -> Effect:
        """Make one move that time has brought: a time-out, or a house bot's. None if none is."""
        if self._bots and self._bots.at_random and not self.random_bots:
            self.random_bots = True
            return "bots_changed"
        if self._phase and self._phase.ends_at <= now:
            return self.play(Move(NOBODY, event="deadline"))
        for seat in self.match.to_act:
            if seat in self._timed and self._deadline_of(seat) <= now:
                return self.play(Move(seat, withdrew="timeout"))
            if self._bots and (due := self._bots.due(seat)) is not None:
                if not isinstance(due, Move):
                    return self._fail(due)
                return self.play(Move(seat, due.action, milliseconds=self._time_gone()))
        if self._timed:
            self._world.timers.set(self._target, self._soonest)
        self._follow_phase()
        return None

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

    def call_off(self, why: str) -> Effect:
        self.match.call_off(why)
        return self._start_turns()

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
            self._phase.restart()

    def _follow_phase(self) -> None:
        if phase := self._phase:
            match, now = self.match, self._world.clock()
            phase.follow(match.deadline, now, idle=not match.to_act, ticking=self.ticking)
            if phase.ends_at < inf:
                self._world.timers.set(self._target, phase.ends_at)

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

    def _deadline_of(self, seat: Seat) -> float:
        return self._kept.get(seat, self._fresh)

    def _record(self) -> Effect:
        match, world = self.match, self._world
        move = match.moves[-1]
        stored = StoredMove(
            move.seat, move.action, move.withdrew, move.event, move.milliseconds, match.digest()
        )
        world.journal.log.add_move(match.id, len(match.moves), stored)
        world.counters.moves += 1
        if self._bots:
            self._bots.end_turn(move.seat)
        if self._timed == (move.seat,):  # as is usual, nobody else has a deadline to keep
            return self._start_turns()
        return self._start_turns(self._deadlines_but_for(move.seat))

    def _deadlines_but_for(self, mover: Seat) -> Mapping[Seat, float]:
        return {seat: self._deadline_of(seat) for seat in self._timed if seat != mover}

    def check_match(self, match: int) -> None:
        if match != self.match.id:
            problem = "That was meant for another match. Use `match` from the latest `state`."
            raise Refused(ErrorCode.STALE_TURN, problem)

    def _fail(self, fault: BaseException) -> Effect:
        setup = self.match.setup
        log.error("Match %d of %s is called off.", setup.match, setup.game, exc_info=fault)
        # The exception's own text stays in the log: it is for the game's author, not its players.
        return self.call_off("The game's code failed. The host's log has the details.")

    def _start_turns(self, kept: Mapping[Seat, float] = _NONE_KEPT) -> Effect:
        """Give each client that is to act a deadline, unless it has kept one."""
        timed, now = self.match.to_act, self._world.clock()
        if self._phase:
            self._follow_phase()
        if not self.turn_seconds or self.match.deadline:
            timed, self.waiting_since = (), now
        elif self._bots:
            timed = self._bots.others_among(timed)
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

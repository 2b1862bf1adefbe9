"""A match as it is played: checking moves, making those that are due, and recording them."""

import logging
from functools import partial
from typing import Final

from gamenight_protocol.commands import Act
from gamenight_protocol.errors import ErrorCode, Refused
from gamenight_protocol.records import NOBODY, Move
from gamenight_protocol.terms import Seat
from gamenight_server.core.match.clocks import Clocks, Effect
from gamenight_server.core.match.commentary import Commentary, TurnTimer
from gamenight_server.core.match.match import Match
from gamenight_server.core.world.journal import Lineup, StoredMove
from gamenight_server.core.world.limits import MAX_MOVES_OUT_OF_TURN
from gamenight_server.core.world.timers import TimerTarget
from gamenight_server.core.world.world import World
from gamenight_server.games.guard import BrokenRules, GameFault

MOST_PAUSES_SKIPPED: Final = 8

log = logging.getLogger("gamenight")


class Turns(Clocks):
    """It wakes the target when a move may be due, who then calls `play_due`."""

    __slots__ = (
        "_commentary",
        "_guard",
        "_out_of_turn",
        "deal_digest",
        "interruption",
        "latecomer",
        "lineup",
        "random_bots",
    )

    def __init__(
        self, world: World, target: TimerTarget, lineup: Lineup, *, practice: bool
    ) -> None:
        super().__init__(world, target, lineup, practice=practice)
        self._commentary: Commentary | None = None
        self._guard = self.match.guards.rules
        self._out_of_turn: dict[Seat, int] | None = None
        self.deal_digest: int | None = None
        self.interruption: str | None = None
        """Why a restored match cannot go on, in words for its players."""
        self.latecomer: Seat | None = None
        """The seat whose turn ran out in the latest call of `play_due`, if one did."""
        self.lineup = lineup
        self.random_bots = world.games[lineup.setup.game].random_bots

    @property
    def commentary(self) -> Commentary:
        """It is made when first needed, since programs have no use for it."""
        if self._commentary is None:
            self._commentary = Commentary(self.match)
        return self._commentary

    def narrated_state(
        self, seat: Seat | None, now: float, *, view: bool, allowance: float = 0
    ) -> bytes:
        phase = self._phase if self.match.deadline else None
        seconds = phase.seconds if phase else self._seconds_for(seat)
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
        if self._missed:
            self._missed.pop(seat, None)
        return self._record()

    def _act_otherwise(self, seat: Seat, action: object, muted: bool) -> None:
        made = self._out_of_turn = self._out_of_turn or {}
        optional = seat not in self.match.legal
        if optional and made.get(seat, 0) >= MAX_MOVES_OUT_OF_TURN:
            raise Refused(ErrorCode.NOT_YOUR_TURN, "You have made too many moves out of turn.")
        self._guard.run(partial(self.match.act, muted=muted), seat, action, self._time_gone())
        made[seat] = made.get(seat, 0) + optional

    def play(self, move: Move) -> Effect:
        try:
            changed = self._guard.run(self.match.play, move)
        except Exception as fault:
            return self._fail(fault)
        if changed and move.event == "struck" and self._commentary:
            self._commentary.forget_news()
        return self._record() if changed else None

    @property
    def skips_pause(self) -> bool:
        """Among programs, a pause that has no length does not even wait for the timers' tick."""
        phase, match = self._phase, self.match
        if not (phase and match.deadline and not phase.seconds and self.ticking):
            return False
        # A game that only ever pauses must not hold the event loop.
        has_just_moved = any(move.is_action for move in match.moves[-MOST_PAUSES_SKIPPED:])
        return has_just_moved and all(person is None for person in self.lineup.people)

    def play_due(self, now: float) -> Effect:
        """Make one move that time has brought: a time-out, or a house bot's. None if none is."""
        self.latecomer = None
        if self._bots and self._bots.at_random and not self.random_bots:
            self.random_bots = True
            return "bots_changed"
        if self._phase and (self._phase.ends_at <= now or self.skips_pause):
            return self.play(Move(NOBODY, event="deadline"))
        for seat in self.match.to_act:
            if seat in self._timed and self._deadline_of(seat) <= now:
                return self._time_out(seat)
            if self._bots and (due := self._bots.due(seat)) is not None:
                if not isinstance(due, Move):
                    return self._fail(due)
                return self.play(Move(seat, due.action, milliseconds=self._time_gone()))
        if self._timed:
            self._world.timers.set(self._target, self._soonest)
        self._follow_phase()
        return None

    def _time_out(self, seat: Seat) -> Effect:
        try:
            move = self._guard.run(self.match.move_on_timeout, seat)
        except Exception as fault:
            return self._fail(fault)
        self.latecomer = seat
        if move.is_action:
            missed = self._missed = self._missed or {}
            missed[seat] = missed.get(seat, 0) + 1
        return self.play(move)

    def call_off(self, why: str) -> Effect:
        self.match.call_off(why)
        return self._start_turns()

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

    def check_match(self, match: int) -> None:
        if match != self.match.id:
            problem = "That was meant for another match. Use `match` from the latest `state`."
            raise Refused(ErrorCode.STALE_TURN, problem)

    def _fail(self, fault: BaseException) -> Effect:
        setup = self.match.setup
        log.error("Match %d of %s is called off.", setup.match, setup.game, exc_info=fault)
        # The exception's own text stays in the log: it is for the game's author, not its players.
        return self.call_off("The game's code failed. The host's log has the details.")

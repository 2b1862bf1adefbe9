"""A match as it is played: checking moves, turn deadlines, house bots, and telling everyone."""

import logging
from dataclasses import dataclass
from functools import partial
from math import inf
from typing import TYPE_CHECKING, Any

from gamenight_protocol.commands import Act
from gamenight_protocol.errors import ErrorCode, Refused
from gamenight_protocol.records import Move
from gamenight_protocol.terms import Level, Seat
from gamenight_server.bots.strategy import Situation
from gamenight_server.core.journal import Lineup
from gamenight_server.core.match import BrokenRules, Match

if TYPE_CHECKING:
    from gamenight_server.core.room import Room

log = logging.getLogger("gamenight")


@dataclass(slots=True, eq=False)
class _Thought:
    """A house bot's turn. It thinks during its pause, so that the delay shows nothing."""

    due: float
    action: Any = None


class Table:
    __slots__ = ("_deadlines", "_room", "_soonest", "_thoughts", "_world", "lineup", "match")

    def __init__(self, room: "Room", lineup: Lineup) -> None:
        self.lineup = lineup
        self.match = Match(room.game.rules, lineup.setup)
        self._room = room
        self._world = room.world
        self._deadlines: dict[Seat | None, float] = {}
        self._soonest = inf
        """Of the deadlines. An alarm is set for then, or for earlier."""
        self._thoughts: dict[Seat, _Thought] = {}

    def deal(self) -> None:
        try:
            self.match.deal()
        except Exception as fault:
            self._call_off(fault)
        self._go_on()

    def check_match(self, match: int) -> None:
        if match != self.lineup.setup.match:
            problem = "That was meant for another match. Use `match` from the latest `state`."
            raise Refused(ErrorCode.STALE_TURN, problem)

    def act(self, seat: Seat, command: Act) -> None:
        match = self.match
        if command.turn != match.turns[seat] or command.match != match.setup.match:
            self.check_match(command.match)
            problem = f"That move is for turn {command.turn}, but yours is {match.turns[seat]}."
            raise Refused(ErrorCode.STALE_TURN, f"{problem} Use `turn` from the latest `state`.")
        if seat not in match.to_act:
            raise Refused(ErrorCode.NOT_YOUR_TURN, "It is not your turn.")
        action = match.rules.spec.read_action(command.action)
        if action not in match.legal[seat]:
            problem = "That move is not possible now. Choose one of those in `legal`."
            raise Refused(ErrorCode.ILLEGAL_ACTION, problem)
        self.play(Move(seat, action))

    def play(self, move: Move) -> None:
        match, world = self.match, self._world
        if match.result:
            return
        try:
            if not match.play(move):
                return
        except Exception as fault:
            self._call_off(fault)
        else:
            world.journal.add_move(match.setup.match, len(match.moves), move)
            world.counters.moves += 1
        self._deadlines.pop(move.seat, None)
        self._thoughts.pop(move.seat, None)
        self._go_on()

    def wind_up(self) -> None:
        """End the match by withdrawing whoever holds it up, until nobody does."""
        while self.match.to_act:
            self.play(Move(self.match.to_act[0], withdrew="closed"))

    def restart_clocks(self) -> None:
        self._deadlines.clear()
        self._start_turns(self._world.clock())
        self.tell_everyone()

    def adjust_clocks(self) -> None:
        """A second client has come, or the last but one has gone: start or stop the turn timer."""
        timed = bool(self._deadlines)
        self._start_turns(self._world.clock())
        if timed != bool(self._deadlines):
            self.tell_everyone()

    def ring(self, now: float) -> None:
        for seat in self.match.to_act:
            if (deadline := self._deadlines.get(seat)) is not None and deadline <= now:
                self.play(Move(seat, withdrew="timeout"))
            elif thought := self._thoughts.get(seat):
                self._follow_thought(seat, thought)
        if self._deadlines:
            self._world.alarms.set(self, self._soonest)

    def state_for(self, seat: Seat | None, now: float) -> bytes:
        if not self._deadlines:
            return self.match.state_for(seat, None)
        left = self._deadlines.get(seat, self._soonest) - now
        return self.match.state_for(seat, (left * 10 + 0.5) // 1 / 10 if left > 0 else 0.0)

    def tell_everyone(self) -> None:
        room, send, now = self._room, self._world.outbox.send, self._world.clock()
        room.seal_notice()
        for player, member in room.seating.clients.items():
            send(player.session, self.state_for(member.seat, now))
        if room.seating.spectators:
            for_spectators = self.state_for(None, now)
            for player, member in room.seating.spectators.items():
                own = member.seat is not None  # they played this match, and then lost their seat
                send(player.session, self.state_for(member.seat, now) if own else for_spectators)

    def _go_on(self) -> None:
        if self.match.result:
            self._deadlines.clear()
            self._thoughts.clear()
            self._world.alarms.cancel(self)
            self._room.conclude(self, self.match.result)
        else:
            self._start_turns(self._world.clock())
        self.tell_everyone()

    def _start_turns(self, now: float) -> None:
        """Give each seat that is to act a deadline or a thought, unless it has one."""
        room, to_act = self._room, self.match.to_act
        turn_seconds = room.terms.turn_seconds if len(room.seating.clients) > 1 else 0
        deadlines: dict[Seat | None, float] = {}
        thoughts, soonest = {}, inf
        for seat in to_act:
            if level := self.lineup.levels[seat]:
                thoughts[seat] = self._thoughts.get(seat) or self._think(seat, level, now)
            elif turn_seconds:
                deadline = deadlines[seat] = self._deadlines.get(seat, now + turn_seconds)
                if deadline < soonest:
                    soonest = deadline
        if soonest < self._soonest:
            self._world.alarms.set(self, soonest)
        self._deadlines, self._thoughts, self._soonest = deadlines, thoughts, soonest

    def _think(self, seat: Seat, level: Level, now: float) -> _Thought:
        match, room = self.match, self._room
        luck = match.seed.derive("bot", seat, match.turns[seat])
        pause = 0 if room.terms.practice else match.rules.spec.bot_pause_seconds
        # Not from `luck`: the delay is public, and must say nothing about the match's seed.
        whim = 0.75 + self._world.random_bytes(1)[0] / 512 if pause else 0
        thought = _Thought(due=now + pause * whim * self._world.bot_pace)
        situation = Situation(match.options, seat, match.view_of(seat), match.legal[seat], luck)
        answer = partial(self._hear_bot, seat, thought, situation)
        self._world.thinker.think(room.game.strategies[level], situation, answer)
        return thought

    def _hear_bot(
        self, seat: Seat, thought: _Thought, situation: Situation[Any, Any, Any], answer: Any
    ) -> None:
        if self._thoughts.get(seat) is not thought:
            return
        if isinstance(answer, BaseException):
            self._call_off(answer)
            self._go_on()
        elif answer not in situation.legal:
            self._call_off(BrokenRules("a house bot chose an illegal action"))
            self._go_on()
        else:
            thought.action = answer
            self._follow_thought(seat, thought)

    def _follow_thought(self, seat: Seat, thought: _Thought) -> None:
        if thought.action is None:
            return
        now = self._world.clock()
        if thought.due > now:
            self._world.alarms.set(self, thought.due)
        elif thought.action in self.match.legal[seat]:
            self.play(Move(seat, thought.action))
        else:  # in a race, a rival's move has since ruled it out
            del self._thoughts[seat]
            self._start_turns(now)

    def _call_off(self, fault: BaseException) -> None:
        setup = self.match.setup
        log.error("Match %d of %s is called off.", setup.match, setup.game, exc_info=fault)
        # The exception's own text stays in the log: it is for the game's author, not its players.
        self.match.call_off("The game's code failed. The host's log has the details.")

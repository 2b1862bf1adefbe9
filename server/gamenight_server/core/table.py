"""A match as it is played: checking moves, timing turns, and telling everyone."""

import logging
from math import inf
from typing import TYPE_CHECKING

from gamenight_protocol.commands import Act
from gamenight_protocol.errors import ErrorCode, Refused
from gamenight_protocol.records import Move
from gamenight_protocol.terms import Seat
from gamenight_server.core.house import House
from gamenight_server.core.journal import Lineup
from gamenight_server.core.match import Match

if TYPE_CHECKING:
    from gamenight_server.core.room import Room

log = logging.getLogger("gamenight")


class Table:
    __slots__ = ("_deadlines", "_house", "_room", "_soonest", "_world", "lineup", "match")

    def __init__(self, room: "Room", lineup: Lineup) -> None:
        self.lineup = lineup
        self.match = Match(room.game.rules, lineup.setup)
        self._room = room
        self._world = room.world
        self._house = House(room) if any(lineup.levels) else None
        self._deadlines: dict[Seat | None, float] = {}
        self._soonest = inf
        """Of the deadlines. An alarm is set for then, or for earlier."""

    def deal(self) -> None:
        try:
            self.match.deal()
        except Exception as fault:
            self.call_off(fault)
        else:
            self._go_on()

    def check_match(self, match: int) -> None:
        if match != self.lineup.setup.match:
            problem = "That was meant for another match. Use `match` from the latest `state`."
            raise Refused(ErrorCode.STALE_TURN, problem)

    def act(self, seat: Seat, command: Act) -> None:
        match = self.match
        if command.turn != match.turns[seat] or command.match != match.id:
            self.check_match(command.match)
            problem = f"That move is for turn {command.turn}, but yours is {match.turns[seat]}."
            raise Refused(ErrorCode.STALE_TURN, f"{problem} Use `turn` from the latest `state`.")
        if seat not in match.legal:
            raise Refused(ErrorCode.NOT_YOUR_TURN, "It is not your turn.")
        action = match.spec.read_action(command.action)
        if action not in match.legal[seat].value:
            problem = "That move is not possible now. Choose one of those in `legal`."
            raise Refused(ErrorCode.ILLEGAL_ACTION, problem)
        self.play(Move(seat, action))

    def play(self, move: Move) -> None:
        match, world = self.match, self._world
        try:
            if not match.play(move):
                return
        except Exception as fault:
            self.call_off(fault)
            return
        world.journal.add_move(match.id, len(match.moves), move)
        world.counters.moves += 1
        self._deadlines.pop(move.seat, None)
        if self._house:
            self._house.end_turn(move.seat)
        self._go_on()

    def call_off(self, fault: BaseException) -> None:
        setup = self.match.setup
        log.error("Match %d of %s is called off.", setup.match, setup.game, exc_info=fault)
        # The exception's own text stays in the log: it is for the game's author, not its players.
        self.match.call_off("The game's code failed. The host's log has the details.")
        self._go_on()

    def wind_up(self) -> None:
        """End the match by withdrawing whoever holds it up, until nobody does."""
        while self.match.to_act:
            self.play(Move(self.match.to_act[0], withdrew="closed"))

    def restart_clocks(self) -> None:
        self._deadlines.clear()
        self._go_on()

    def adjust_clocks(self) -> None:
        """A second client has come, or the last but one has gone: start or stop the turn timer."""
        timed, now = bool(self._deadlines), self._world.clock()
        self._start_turns(now)
        if timed != bool(self._deadlines):
            self._tell_everyone(now)

    def ring(self, now: float) -> None:
        for seat in self.match.to_act:
            if self._deadlines.get(seat, inf) <= now:
                self.play(Move(seat, withdrew="timeout"))
            elif self._house:
                self._house.move_if_ready(self, seat)
        if self._deadlines:
            self._world.alarms.set(self, self._soonest)

    def state_for(self, seat: Seat | None, now: float) -> bytes:
        return self.match.state_for(seat, self._seconds_left(seat, now))

    def _go_on(self) -> None:
        now = self._world.clock()
        self._start_turns(now)
        if result := self.match.result:
            self._world.alarms.cancel(self)
            self._room.conclude(self, result)
        self._tell_everyone(now)

    def _start_turns(self, now: float) -> None:
        """Give each client that is to act a deadline, unless it has one, and take the others'."""
        room, earlier = self._room, self._deadlines
        self._deadlines = deadlines = {}
        soonest = inf
        if (turn_seconds := room.terms.turn_seconds) and len(room.seating.clients) > 1:
            for seat in self.match.to_act:
                if not self.lineup.levels[seat]:
                    deadline = deadlines[seat] = earlier.get(seat, now + turn_seconds)
                    if deadline < soonest:
                        soonest = deadline
        if soonest < self._soonest:
            self._world.alarms.set(self, soonest)
        self._soonest = soonest
        if self._house:
            self._house.start_turns(self)

    def _seconds_left(self, seat: Seat | None, now: float) -> float | None:
        """To a tenth: the seat's own, or else that of whoever must act first."""
        if not self._deadlines:
            return None
        left = self._deadlines.get(seat, self._soonest) - now
        return int(left * 10.0 + 0.5) / 10 if left > 0.0 else 0.0

    def _tell_everyone(self, now: float) -> None:
        self._room.seal_notice()
        seating, outbox = self._room.seating, self._world.outbox
        seconds_left = self._seconds_left(None, now)
        racing = len(self._deadlines) > 1
        for player, member in seating.clients.items():
            if racing:
                seconds_left = self._seconds_left(member.seat, now)
            outbox.send(player.session, self.match.state_for(member.seat, seconds_left))
        if seating.spectators:
            public = self.state_for(None, now)
            for player, member in seating.spectators.items():
                played = member.seat is not None  # in this match, and then lost their seat
                outbox.send(player.session, self.state_for(member.seat, now) if played else public)

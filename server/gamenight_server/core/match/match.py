"""One match: the deal, and the moves that take it from one position to the next."""

import logging
from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any

from msgspec import Raw
from msgspec.msgpack import decode
from msgspec.structs import astuple, replace

from gamenight_protocol.codec import encode, validate
from gamenight_protocol.errors import ErrorCode, GamenightError, Refused
from gamenight_protocol.messages import Withdrawal
from gamenight_protocol.records import Move, Result
from gamenight_protocol.terms import Seat
from gamenight_protocol.text import excerpt
from gamenight_server.bots.search.guess import guess_for
from gamenight_server.bots.strategy import Situation, Strategy
from gamenight_server.core.match.position import Position
from gamenight_server.games import steps
from gamenight_server.games.guard import BrokenRules
from gamenight_server.games.open_moves import Illegal
from gamenight_server.games.replay import replay
from gamenight_server.games.rules import defines

LONG_MATCH_MOVES = 100
"""A shorter one is quickly played again, which spares every room the bytes of its last views."""

log = logging.getLogger("gamenight")


class Match(Position):
    """Whatever calls the game's code may raise anything, and then leaves the match as it was.

    On a server, the caller runs `deal`, `act`, `play` and `situation_for` under one of the guards.
    """

    __slots__ = ()

    @property
    def cut_short(self) -> bool:
        """Whether the owner has removed one of its players."""
        return any(each.reason == "removed" for each in self.withdrawn)

    def has_withdrawn(self, seat: Seat) -> bool:
        return any(each.seat == seat for each in self.withdrawn)

    def next_to_withdraw(self) -> Seat | None:
        """Whom to withdraw so as to bring the match to an end. None if that would not do it."""
        if self.spec.stand_ins:
            return next((seat for seat in self._seats if not self.has_withdrawn(seat)), None)
        return None if self.deadline else self.to_act[0]

    def deal(self) -> None:
        seats, round = len(self.turns), self.setup.round
        self.options = validate(self.setup.options, self.spec.options)
        state = steps.deal(self.rules, self.options, seats, self.seed, round, self.setup.items)
        self._enter(state, ())

    def recall(self, moves: Iterable[Move]) -> None:
        """In place of `deal`, take these as the moves so far. `resume` then plays them."""
        for move in moves:
            self.moves.append(Move(*astuple(move)[: len(Move.__struct_fields__)]))
            if move.withdrew:
                self.withdrawn += (Withdrawal(move.seat, move.withdrew),)
            else:
                self._count_turn(move)

    def resume(self, digests: Sequence[int | None], last_views: Sequence[bytes] = ()) -> None:
        """Raises unless the deal and each move show what the digests say that they showed."""
        run = self.guards.rules.run
        self.options = run(validate, self.setup.options, self.spec.options)
        if last_views and self.setup.rules_version == self.spec.version:
            read = partial(decode, type=self.spec.view)
            self._public, *self._private = (run(read, view) for view in last_views)
            self._public_raw, *self._private_raw = map(Raw, last_views)
        else:
            # Step by step, or a long match would be taken for a loop.
            states, withdrawn = replay(self.rules, self.setup, self.moves), self.withdrawn
            for number, digest in enumerate(digests):
                state, is_last = run(states.__next__), number == len(self.moves)
                if is_last or digest is not None:
                    run(self._enter, state, withdrawn if is_last else ())
                if digest is not None and digest != self.digest():
                    step = f"Move {number}" if number else "The deal"
                    raise GamenightError(f"{step} no longer shows what its players saw.")
        if self.spec.hides_nothing:
            actions = (move for move in self.moves if move.is_action)
            self._history = [Move(m.seat, run(self.spec.read_action, m.action)) for m in actions]

    def last_views(self) -> Sequence[bytes]:
        """What spares `resume` a long match that is over: the public view, and then each seat's."""
        if self.result and len(self.moves) >= LONG_MATCH_MOVES:
            return [bytes(raw) for raw in (self._public_raw, *self._private_raw)]
        return ()

    def act(
        self, seat: Seat, given: object, milliseconds: int | None = None, *, muted: bool = False
    ) -> None:
        """Play an action as a client sent it. What goes wrong once it is legal is `BrokenRules`."""
        choices = self.legal.get(seat)
        move = choices.move(self.spec, given) if choices else None
        if move is None:
            move = self._open_move(seat, given, milliseconds, muted=muted)
        elif milliseconds is not None:
            move = Move(seat, move.action, milliseconds=milliseconds)
        try:
            self.play(move)
        except Exception as fault:
            raise BrokenRules("a legal move failed") from fault

    def _open_move(self, seat: Seat, given: object, milliseconds: int | None, muted: bool) -> Move:
        rules, on_turn = self.rules, seat in self.legal
        code = ErrorCode.ILLEGAL_ACTION if on_turn else ErrorCode.NOT_YOUR_TURN
        if not defines(rules, "open_move") or self.has_withdrawn(seat):
            advice = "That move is not possible now. Choose one of those in `legal`."
            raise Refused(code, advice if on_turn else "It is not your turn.")
        action = self.spec.read_action(given)
        try:
            move = Move(
                seat, rules.open_move(self.view_of(seat), action), milliseconds=milliseconds
            )
            after = steps.advance(rules, self._state, move) if muted else None
            has_text = muted and rules.strike(after, seat) != after
        except Illegal as refusal:
            raise Refused(code, excerpt(str(refusal))) from None
        except Exception as fault:
            raise BrokenRules("`open_move` failed") from fault
        if has_text:
            raise Refused(ErrorCode.NOT_ALLOWED, "The host has muted you.")
        return move

    def actions_of(self, seat: Seat) -> Sequence[Any]:
        """The legal actions of a seat that is to act, whoever plays it."""
        return (self.legal.get(seat) or self.stood_in[seat]).actions

    def move_on_timeout(self, seat: Seat) -> Move:
        view = self.view_of(seat)
        if (action := self.rules.move_on_timeout(view)) is None:
            return Move(seat, withdrew="timeout")
        if (action := steps.permitted(self.rules, view, self.actions_of(seat), action)) is None:
            raise BrokenRules("`move_on_timeout` gave an illegal action")
        return Move(seat, action)

    def play(self, move: Move) -> bool:
        """Make a legal move, a withdrawal or an event, and tell whether that changed anything."""
        if move.withdrew or move.event:
            return self._take_step(move)
        played = move
        if self.is_plug_in:
            # It may change the action that it is handed, so the one that is kept is encoded.
            move = replace(move, action=Raw(encode(move.action)))
            played = replace(move, action=self.spec.read_action(move.action))
        self._enter(steps.advance(self.rules, self._state, played), self.withdrawn)
        self.turns[move.seat] += 1
        if self.spec.hides_nothing:
            self._history.append(played)
        self.moves.append(move)
        return True

    def _take_step(self, move: Move) -> bool:
        if self.result or (move.withdrew and self.has_withdrawn(move.seat)):
            return False
        state, withdrawn = steps.advance(self.rules, self._state, move), self.withdrawn
        if move.event == "deadline":
            after = self.rules.deadline(state)
            if after and self.deadline and after.phase == self.deadline.phase:
                raise BrokenRules("`time_up` left the deadline's phase as it was")
        elif state == self._state and not (move.withdrew and move.seat in self.to_act):
            return False
        if move.withdrew:
            withdrawn = (*withdrawn, Withdrawal(move.seat, move.withdrew))
        self._enter(state, withdrawn)
        self._count_turn(move)
        self.moves.append(move)
        return True

    def _count_turn(self, move: Move) -> None:
        """A deadline counts for everyone, so that a late move cannot land in the next phase."""
        if move.event == "deadline":
            self.turns = [turn + 1 for turn in self.turns]
        elif move.is_action:
            self.turns[move.seat] += 1

    def author(self, number: int) -> Seat | None:
        try:
            seat = self.guards.rules.run(self.rules.author, self._state, number)
        except Exception:
            log.exception("`author` failed in match %d of %s.", self.id, self.spec.name)
            return None
        return seat if seat in self._seats else None

    def end(self, result: Result) -> None:
        self.result = result
        self.to_act, self.legal, self.stood_in, self.deadline = (), {}, {}, None

    def call_off(self, why: str) -> None:
        seats = len(self.turns)
        self.end(
            Result(["draw"] * seats, [0] * seats, self.setup.secret, self.setup.entropies, why)
        )

    def situation_for(self, seat: Seat, strategy: Strategy) -> Situation[Any, Any, Any]:
        """All that a house bot is given on its turn. For one that searches, this calls `redeal`."""
        view, legal, turn = self.view_of(seat), self.actions_of(seat), self.turns[seat]
        luck, guess = self.seed.derive("bot", seat, turn), None
        if strategy.searches:
            guess = guess_for(self.rules, self._state, seat, self.seed, turn)
        return Situation(self.options, seat, view, legal, luck, guess, len(self.turns))

"""One match: its setup, folded with its moves, and what each viewer may see of the outcome."""

from collections.abc import Iterable, Sequence
from typing import Any, TypeAlias

from msgspec import Raw, Struct

from gamenight_protocol.codec import as_sent, encode, validate
from gamenight_protocol.fairness import Seed
from gamenight_protocol.messages import State, Withdrawal
from gamenight_protocol.records import Move, Result, Setup
from gamenight_protocol.terms import Outcome, Seat
from gamenight_server.games.rules import AnyRules

Sight: TypeAlias = tuple[Any, Raw]
"""A view, and the same encoded."""

_NO_ACTIONS = Raw(encode(()))


class BrokenRules(Exception):
    """A game's code did what the server cannot work with."""


class _CheckedVerdict(Struct, array_like=True):
    outcomes: list[Outcome]
    scores: list[int]


class Match:
    """Whatever calls the game's code may raise anything, and then leaves the match as it was."""

    def __init__(self, rules: AnyRules, setup: Setup) -> None:
        seats = len(setup.players)
        self.rules = rules
        self.setup = setup
        self.options = validate(setup.options, rules.spec.options)
        self.next_options = setup.options
        self.seed = Seed.of_match(setup.secret, setup.entropies)
        self.moves: list[Move] = []
        self.turns = [0] * seats
        self.withdrawn: tuple[Withdrawal, ...] = ()
        self.to_act: tuple[Seat, ...] = ()
        self.legal: dict[Seat, Sequence[Any]] = {}
        self.result: Result | None = None
        self._state: Any = None
        self._seats = range(seats)
        self._public: Sight = (None, Raw(encode(None)))
        self._private: dict[Seat | None, Sight] = {}
        self._encoded_legal: dict[Seat | None, Raw] = {}

    def deal(self, moves: Iterable[Move] = ()) -> None:
        """Start the match, and catch up with any moves that the journal has of it."""
        setup, rules = self.setup, self.rules
        state = rules.start(self.options, len(setup.players), self.seed, setup.round)
        for move in moves:
            if move.withdrew:
                state = rules.withdraw(state, move.seat)
                self.withdrawn += (Withdrawal(move.seat, move.withdrew),)
            else:
                self._check_replayed(state, move)
                state = rules.apply(state, move.seat, rules.spec.read_action(move.action))
                self.turns[move.seat] += 1
            self.moves.append(move)
        self._enter(state, self.withdrawn)

    def play(self, move: Move) -> bool:
        """Make a legal move or a withdrawal, and tell whether that changed anything."""
        if move.withdrew:
            if any(withdrawal.seat == move.seat for withdrawal in self.withdrawn):
                return False
            state = self.rules.withdraw(self._state, move.seat)
            if state == self._state and move.seat not in self.to_act:
                return False
            self._enter(state, (*self.withdrawn, Withdrawal(move.seat, move.withdrew)))
        else:
            self._enter(self.rules.apply(self._state, move.seat, move.action), self.withdrawn)
            self.turns[move.seat] += 1
        self.moves.append(move)
        return True

    def end(self, result: Result) -> None:
        self.result = result
        self.to_act, self.legal, self._encoded_legal = (), {}, {}

    def call_off(self, why: str) -> None:
        seats = len(self.turns)
        self.end(
            Result(["draw"] * seats, [0] * seats, self.setup.secret, self.setup.entropies, why)
        )

    def state_for(self, seat: Seat | None, seconds_left: float | None) -> bytes:
        """The encoded `state` message for a seat or, with None, for spectators."""
        message = State(
            self.setup.match,
            self.setup.players,
            seat,
            self._private.get(seat, self._public)[1],
            self.to_act,
            0 if seat is None else self.turns[seat],
            self._encoded_legal.get(seat, _NO_ACTIONS),
            seconds_left,
            self.result,
            self.withdrawn,
        )
        return encode(message)

    def view_of(self, seat: Seat) -> Any:
        return self._private.get(seat, self._public)[0]

    def _check_replayed(self, state: Any, move: Move) -> None:
        if move.seat not in self.rules.to_act(state):
            raise BrokenRules(f"move {len(self.moves) + 1} is out of turn under today's rules")

    def _enter(self, state: Any, withdrawn: tuple[Withdrawal, ...]) -> None:
        rules = self.rules
        to_act = rules.to_act(state)
        public = self._look(state, None)
        private = {} if rules.spec.one_view else self._look_from_each_seat(state)
        legal = {}
        encoded_legal: dict[Seat | None, Raw] = {}
        for seat in to_act:
            actions = legal[seat] = rules.legal_actions(private.get(seat, public)[0])
            if not actions or seat not in self._seats:
                raise BrokenRules(f"seat {seat} is to act, but has no legal action")
            encoded_legal[seat] = Raw(encode(actions))
        if withdrawn and any(withdrawal.seat in to_act for withdrawal in withdrawn):
            raise BrokenRules("a seat that has withdrawn is still to act")
        if not to_act:
            next_options = as_sent(rules.rematch_options(self.options, self.seed))
            self.result, self.next_options = self._judge(state), next_options
        self._state, self.to_act, self.withdrawn = state, to_act, withdrawn
        self._public, self._private = public, private
        self.legal, self._encoded_legal = legal, encoded_legal

    def _look_from_each_seat(self, state: Any) -> dict[Seat | None, Sight]:
        return {seat: self._look(state, seat) for seat in self._seats}

    def _look(self, state: Any, viewer: Seat | None) -> Sight:
        view = self.rules.view(state, viewer)
        if type(view) is not self.rules.spec.view:
            raise BrokenRules(f"`view` returned a {type(view).__name__}, not the spec's view")
        return view, Raw(encode(view))

    def _judge(self, state: Any) -> Result:
        verdict = validate(tuple(self.rules.result(state)), _CheckedVerdict)
        outcomes, scores = verdict.outcomes, verdict.scores
        if not len(outcomes) == len(scores) == len(self.turns) or max(map(abs, scores)) >= 2**63:
            raise BrokenRules("`result` must give each seat one outcome and one 64-bit score")
        return Result(outcomes, scores, self.setup.secret, self.setup.entropies)

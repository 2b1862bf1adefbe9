"""One match: its setup, folded with its moves, and what each viewer may see of the outcome."""

from collections.abc import Iterable, Sequence
from typing import Any

from msgspec import Raw, Struct

from gamenight_protocol.codec import as_sent, encode, validate
from gamenight_protocol.fairness import Seed
from gamenight_protocol.messages import State, Withdrawal
from gamenight_protocol.records import Move, Result, Setup
from gamenight_protocol.terms import Outcome, Seat
from gamenight_server.games.rules import AnyRules

_NO_VIEW = Raw(encode(None))
_NO_ACTIONS = Raw(encode(()))


class BrokenRules(Exception):
    """A game's code did what the server cannot work with."""


class _CheckedVerdict(Struct, array_like=True):
    outcomes: list[Outcome]
    scores: list[int]


class Match:
    """Whatever calls the game's code may raise anything, and then leaves the match as it was."""

    __slots__ = (
        *("_encoded_legal", "_encoded_views", "_state"),
        *("legal", "moves", "options", "result", "rules", "seed", "setup", "to_act", "turns"),
        *("next_options", "views", "withdrawn"),
    )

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
        self.views: list[Any] = []
        """Each seat's, then the spectators'."""
        self._state: Any = None
        self._encoded_views = [_NO_VIEW] * (seats + 1)
        self._encoded_legal: dict[Seat, Raw] = {}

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
        if seat is None:
            view, turn, legal = self._encoded_views[-1], 0, _NO_ACTIONS
        else:
            view, turn = self._encoded_views[seat], self.turns[seat]
            legal = self._encoded_legal.get(seat, _NO_ACTIONS)
        setup = self.setup
        return encode(
            State(
                setup.match,
                setup.players,
                seat,
                view,
                self.to_act,
                turn,
                legal,
                seconds_left,
                self.result,
                self.withdrawn,
            )
        )

    def _check_replayed(self, state: Any, move: Move) -> None:
        if move.seat not in self.rules.to_act(state):
            raise BrokenRules(f"move {len(self.moves) + 1} is out of turn under today's rules")

    def _enter(self, state: Any, withdrawn: tuple[Withdrawal, ...]) -> None:
        rules = self.rules
        to_act = rules.to_act(state)
        views, encoded_views = self._look(state)
        legal, encoded_legal = {}, {}
        for seat in to_act:
            actions = legal[seat] = rules.legal_actions(views[seat])
            if not actions or not 0 <= seat < len(self.turns):
                raise BrokenRules(f"seat {seat} is to act, but has no legal action")
            encoded_legal[seat] = Raw(encode(actions))
        if withdrawn and any(withdrawal.seat in to_act for withdrawal in withdrawn):
            raise BrokenRules("a seat that has withdrawn is still to act")
        if not to_act:
            next_options = as_sent(rules.rematch_options(self.options, self.seed))
            self.result, self.next_options = self._judge(state), next_options
        self._state, self.to_act, self.withdrawn = state, to_act, withdrawn
        self.views, self._encoded_views = views, encoded_views
        self.legal, self._encoded_legal = legal, encoded_legal

    def _look(self, state: Any) -> tuple[list[Any], list[Raw]]:
        """Every viewer's view. One that the rules hand to several viewers is encoded once."""
        rules = self.rules
        views, encoded_views = [], []
        previous, encoded = self, _NO_VIEW
        for viewer in (*range(len(self.turns)), None):
            view = rules.view(state, viewer)
            if view is not previous:
                if type(view) is not rules.spec.view:
                    raise BrokenRules(
                        f"`view` returned a {type(view).__name__}, not the spec's view"
                    )
                previous, encoded = view, Raw(encode(view))
            views.append(view)
            encoded_views.append(encoded)
        return views, encoded_views

    def _judge(self, state: Any) -> Result:
        verdict = validate(tuple(self.rules.result(state)), _CheckedVerdict)
        outcomes, scores = verdict.outcomes, verdict.scores
        if not len(outcomes) == len(scores) == len(self.turns) or max(map(abs, scores)) >= 2**63:
            raise BrokenRules("`result` must give each seat one outcome and one 64-bit score")
        return Result(outcomes, scores, self.setup.secret, self.setup.entropies)

"""One match: its setup, folded with its moves, and what each viewer may see of the outcome."""

import logging
from collections.abc import Iterable, Sequence
from functools import cache, partial
from typing import Any

from msgspec import UNSET, Raw, Struct
from msgspec.msgpack import decode

from gamenight_protocol.codec import as_sent, encode, validate
from gamenight_protocol.errors import GamenightError, Refused
from gamenight_protocol.fairness import Seed
from gamenight_protocol.messages import State, Withdrawal
from gamenight_protocol.records import Move, Result, Setup
from gamenight_protocol.scenes.scene import Scene
from gamenight_protocol.terms import Outcome, Seat
from gamenight_server.bots.search.guess import guess_for
from gamenight_server.bots.strategy import Situation, Strategy
from gamenight_server.core.match.digest import digest_of
from gamenight_server.games.choices import NO_CHOICES, Legal, SharedChoices
from gamenight_server.games.facts import Facts, resigners_among, why_withdrawn
from gamenight_server.games.guard import BrokenRules, Guards
from gamenight_server.games.replay import replay, verdict
from gamenight_server.games.rules import AnyRules, is_built_in
from gamenight_server.games.scenes import scene_for

LONG_MATCH_MOVES = 100
"""A shorter one is quickly played again, which spares every room the bytes of its last views."""

log = logging.getLogger("gamenight")


_NO_VIEW = Raw(encode(None))


class _CheckedVerdict(Struct, array_like=True):
    outcomes: list[Outcome]
    scores: list[int]


class Match:
    """Whatever calls the game's code may raise anything, and then leaves the match as it was.

    On a server, the caller runs `deal`, `act`, `play` and `situation_for` under one of the guards.
    """

    __slots__ = (
        "_choices",
        "_history",
        "_is_plug_in",
        "_names",
        "_private",
        "_private_raw",
        "_public",
        "_public_raw",
        "_scene_failed",
        "_seats",
        "_state",
        "guards",
        "id",
        "legal",
        "moves",
        "next_options",
        "options",
        "result",
        "rules",
        "seed",
        "setup",
        "spec",
        "to_act",
        "turns",
        "withdrawn",
    )

    def __init__(
        self,
        rules: AnyRules,
        setup: Setup,
        guards: Guards | None = None,
        choices: SharedChoices | None = None,
    ) -> None:
        seats = len(setup.players)
        self.id = setup.match
        self.rules = rules
        self.guards = guards or Guards()
        self.spec = rules.spec
        self.setup = setup
        self.options: Any = None
        self.next_options = setup.options
        self.seed = Seed.of_match(setup.secret, setup.entropies)
        self.moves: list[Move] = []
        self.turns = [0] * seats
        self.withdrawn: tuple[Withdrawal, ...] = ()
        self.to_act: tuple[Seat, ...] = ()
        self.legal: Legal = {}
        """For each seat that is to act."""
        self.result: Result | None = None
        self._state: Any = None
        self._is_plug_in = not is_built_in(rules)
        self._history: list[Move] = []
        """The actions so far, if the game hides nothing. Its scene is handed them."""
        self._choices = choices or SharedChoices()
        self._seats = _seats_up_to(seats)
        self._names: Any = Raw(encode(setup.players))
        self._public: Any = None
        self._private: Sequence[Any] = ()
        """By seat, unless all are shown the public view."""
        self._public_raw = _NO_VIEW
        self._private_raw: Sequence[Raw] = ()
        self._scene_failed = False

    @property
    def cut_short(self) -> bool:
        """Whether the owner has removed one of its players."""
        return any(each.reason == "removed" for each in self.withdrawn)

    def has_withdrawn(self, seat: Seat) -> bool:
        return any(each.seat == seat for each in self.withdrawn)

    def digest(self) -> int | None:
        """Of all that a plug-in is showing. None for a built-in game, whose views may grow."""
        if not self._is_plug_in:
            return None
        legal = [choices.raw for choices in self.legal.values()]
        return digest_of(self.to_act, (self._public, *self._private), legal)

    def deal(self) -> None:
        seats, round = len(self.turns), self.setup.round
        self.options = validate(self.setup.options, self.spec.options)
        self._enter(self.rules.start(self.options, seats, self.seed, round), ())

    def recall(self, moves: Iterable[Move]) -> None:
        """In place of `deal`, take these as the moves so far. `resume` then plays them."""
        for move in moves:
            self.moves.append(Move(move.seat, move.action, move.withdrew))
            if move.withdrew:
                self.withdrawn += (Withdrawal(move.seat, move.withdrew),)
            else:
                self.turns[move.seat] += 1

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
            actions = (move for move in self.moves if not move.withdrew)
            self._history = [Move(m.seat, run(self.spec.read_action, m.action)) for m in actions]

    def last_views(self) -> Sequence[bytes]:
        """What spares `resume` a long match that is over: the public view, and then each seat's."""
        if self.result and len(self.moves) >= LONG_MATCH_MOVES:
            return [bytes(raw) for raw in (self._public_raw, *self._private_raw)]
        return ()

    def act(self, seat: Seat, given: object) -> None:
        """Play an action as a client sent it. What goes wrong once it is legal is `BrokenRules`."""
        move = self.legal[seat].move(self.spec, given)
        try:
            self.play(move)
        except Exception as fault:
            raise BrokenRules("a legal move failed") from fault

    def play(self, move: Move) -> bool:
        """Make a legal move or a withdrawal, and tell whether that changed anything."""
        if move.withdrew:
            if self.result or self.has_withdrawn(move.seat):
                return False
            state = self.rules.withdraw(self._state, move.seat)
            if state == self._state and move.seat not in self.to_act:
                return False
            self._enter(state, (*self.withdrawn, Withdrawal(move.seat, move.withdrew)))
        else:
            played = move
            if self._is_plug_in:
                # It may change the action that it is handed, so the one that is kept is encoded.
                move = Move(move.seat, Raw(encode(move.action)))
                played = Move(move.seat, self.spec.read_action(move.action))
            self._enter(self.rules.apply(self._state, move.seat, played.action), self.withdrawn)
            self.turns[move.seat] += 1
            if self.spec.hides_nothing:
                self._history.append(played)
        self.moves.append(move)
        return True

    def end(self, result: Result) -> None:
        self.result = result
        self.to_act, self.legal = (), {}

    def call_off(self, why: str) -> None:
        seats = len(self.turns)
        self.end(
            Result(["draw"] * seats, [0] * seats, self.setup.secret, self.setup.entropies, why)
        )

    def state_for(
        self, seat: Seat | None, seconds_left: float | None, scene: bool = False
    ) -> bytes:
        """The encoded `state` message for a seat or, with None, for spectators."""
        drawn = self.scene_for(self.facts_for(seat)) if scene else UNSET
        return encode(self.state(seat, seconds_left, drawn, UNSET, view=True))

    def state(
        self, seat: Seat | None, seconds_left: float | None, scene: Any, banner: Any, *, view: bool
    ) -> State:
        own = self._private_raw[seat] if self._private and seat is not None else self._public_raw
        return State(
            self.id,
            self._names,
            seat,
            own if view else None,
            self.to_act,
            0 if seat is None else self.turns[seat],
            self.legal.get(seat, NO_CHOICES).raw,
            seconds_left,
            self.result,
            self.withdrawn,
            scene,
            banner,
        )

    def view_of(self, seat: Seat | None) -> Any:
        return self._private[seat] if self._private and seat is not None else self._public

    def situation_for(self, seat: Seat, strategy: Strategy) -> Situation[Any, Any, Any]:
        """All that a house bot is given on its turn. For one that searches, this calls `redeal`."""
        view, legal, turn = self.view_of(seat), self.legal[seat].actions, self.turns[seat]
        luck, guess = self.seed.derive("bot", seat, turn), None
        if strategy.searches:
            guess = guess_for(self.rules, self._state, seat, self.seed, turn)
        return Situation(self.options, seat, view, legal, luck, guess, len(self.turns))

    def facts_for(self, seat: Seat | None) -> Facts[Any]:
        decided = self.result if self.result and self.result.aborted is None else None
        return Facts(
            seat=seat,
            names=list(self.setup.players),
            to_act=self.to_act,
            legal=self.legal.get(seat, NO_CHOICES).actions,
            turn=0 if seat is None else self.turns[seat],
            options=self.options,
            outcomes=decided.outcomes if decided else (),
            scores=decided.scores if decided else (),
            withdrawn=why_withdrawn(self.withdrawn) if self.withdrawn else {},
            resigners=resigners_among(self.withdrawn) if self.withdrawn else (),
            history=self._history.copy(),
        )

    def scene_for(self, facts: Facts[Any]) -> Scene:
        view = self.view_of(facts.seat)
        return scene_for(self.rules, view, facts, self._log_scene_fault, self.guards.scene)

    def _log_scene_fault(self, fault: Exception) -> None:
        if not self._scene_failed:
            self._scene_failed = True
            problem = "The scene of %s failed in match %d, so a derived one stands in for it."
            log.warning(problem, self.spec.name, self.id, exc_info=fault)

    def _enter(self, state: Any, withdrawn: tuple[Withdrawal, ...]) -> None:
        rules = self.rules
        to_act, public = rules.to_act(state), rules.view(state, None)
        public_raw = self._encoded(public)
        private, private_raw = ((), ()) if self.spec.one_view else self._look_from_each_seat(state)
        legal: Legal = {}
        for seat in to_act:
            if seat not in self._seats:
                raise BrokenRules(f"seat {seat} is to act, but there is no such seat")
            own = self._choices.of(seat, rules.legal_actions(private[seat] if private else public))
            legal = {**legal, **own} if legal else own
        if withdrawn and not _seats_of(withdrawn).isdisjoint(to_act):
            raise BrokenRules("a seat that has withdrawn is still to act")
        if not to_act:
            next_options = self._rematch_options()
            self.result, self.next_options = self._judge(state, withdrawn), next_options
        self._state, self.to_act, self.withdrawn = state, to_act, withdrawn
        self._public, self._private, self.legal = public, private, legal
        self._public_raw, self._private_raw = public_raw, private_raw

    def _look_from_each_seat(self, state: Any) -> tuple[Sequence[Any], Sequence[Raw]]:
        views, encoded = [], []
        for seat in self._seats:
            views.append(view := self.rules.view(state, seat))
            encoded.append(self._encoded(view))
        return views, encoded

    def _encoded(self, view: object) -> Raw:
        """Encoding at once saves doing so for each viewer, and catches what cannot be sent."""
        if type(view) is not self.spec.view:
            raise BrokenRules(f"`view` returned a {type(view).__name__}, not the spec's view")
        return Raw(encode(view))

    def _rematch_options(self) -> dict[str, Any]:
        options = self.rules.rematch_options(self.options, self.seed)
        if options is self.options:
            return self.setup.options
        if not isinstance(given := as_sent(options), dict):
            raise BrokenRules(f"`rematch_options` returned a {type(options).__name__}, not options")
        try:
            checked: dict[str, Any] = as_sent(self.spec.read_options(given))
        except Refused as refusal:
            raise BrokenRules(f"`rematch_options` returned bad options: {refusal}") from None
        return checked

    def _judge(self, state: Any, withdrawn: Sequence[Withdrawal]) -> Result:
        given = validate(tuple(verdict(self.rules, self.setup, state, withdrawn)), _CheckedVerdict)
        outcomes, scores = given.outcomes, given.scores
        if not len(outcomes) == len(scores) == len(self.turns) or max(map(abs, scores)) >= 2**63:
            raise BrokenRules("`result` must give each seat one outcome and one 64-bit score")
        return Result(outcomes, scores, self.setup.secret, self.setup.entropies)


@cache
def _seats_up_to(count: int) -> range:
    return range(count)


def _seats_of(withdrawn: Iterable[Withdrawal]) -> set[Seat]:
    return {withdrawal.seat for withdrawal in withdrawn}

"""One match: its setup, folded with its moves, and what each viewer may see of the outcome."""

import logging
from collections.abc import Iterable, Sequence
from functools import cache, partial
from typing import Any

from msgspec import UNSET, Raw, Struct
from msgspec.msgpack import decode
from msgspec.structs import astuple, replace

from gamenight_protocol.codec import as_sent, encode, validate
from gamenight_protocol.errors import ErrorCode, GamenightError, Refused
from gamenight_protocol.fairness import Seed
from gamenight_protocol.limits import MAX_TURN_SECONDS
from gamenight_protocol.messages import State, Withdrawal
from gamenight_protocol.records import Move, Result, Setup
from gamenight_protocol.scenes.scene import Scene
from gamenight_protocol.terms import Outcome, Seat
from gamenight_protocol.text import excerpt
from gamenight_server.bots.search.guess import guess_for
from gamenight_server.bots.strategy import Situation, Strategy
from gamenight_server.core.match.digest import digest_of
from gamenight_server.core.world.limits import MOST_IN_A_SMALL_ROOM
from gamenight_server.games import steps
from gamenight_server.games.choices import NO_CHOICES, Choices, Legal, SharedChoices
from gamenight_server.games.facts import Facts, resigners_among, why_withdrawn
from gamenight_server.games.guard import BrokenRules, Guards
from gamenight_server.games.open_moves import Illegal
from gamenight_server.games.replay import replay, verdict
from gamenight_server.games.rules import AnyRules, Deadline, defines, is_built_in
from gamenight_server.games.scenes import scene_for
from gamenight_server.games.verdict import Verdict

LONG_MATCH_MOVES = 100
"""A shorter one is quickly played again, which spares every room the bytes of its last views."""

log = logging.getLogger("gamenight")


_NO_VIEW = Raw(encode(None))


class _CheckedVerdict(Struct, array_like=True):
    outcomes: list[Outcome]
    scores: list[int]
    places: tuple[int, ...] = ()
    teams: tuple[int, ...] = ()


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
        "_shown",
        "_state",
        "deadline",
        "guards",
        "id",
        "legal",
        "moves",
        "next_options",
        "options",
        "result",
        "revisions",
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
        self.deadline: Deadline | None = None
        self.revisions: dict[Seat | None, int] = {}
        """With private turns: for each viewer, a number that rises when their state changes."""
        self._shown: dict[Seat | None, object] = {}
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

    def play(self, move: Move) -> bool:
        """Make a legal move, a withdrawal or an event, and tell whether that changed anything."""
        if move.withdrew or move.event:
            return self._take_step(move)
        played = move
        if self._is_plug_in:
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

    def known_to_act(self, viewer: Seat | None) -> tuple[Seat, ...]:
        if not self.spec.private_turns:
            return self.to_act
        return (viewer,) if viewer is not None and viewer in self.legal else ()

    def revision_for(self, viewer: Seat | None) -> object:
        """It changes whenever the viewer's state does, and with private turns only then."""
        own = self.revisions.get(viewer) if self.spec.private_turns else len(self.moves)
        return own, viewer is not None and self.turns[viewer], self.result is not None

    def end(self, result: Result) -> None:
        self.result = result
        self.to_act, self.legal, self.deadline = (), {}, None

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
            self._names if view or len(self.turns) <= MOST_IN_A_SMALL_ROOM else (),
            seat,
            own if view else None,
            self.known_to_act(seat) if self.spec.private_turns else self.to_act,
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
            to_act=self.known_to_act(seat),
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
        several: dict[Seat | None, Choices] = {}
        legal: Legal = several
        for seat in to_act:
            if seat not in self._seats:
                raise BrokenRules(f"seat {seat} is to act, but there is no such seat")
            own = self._choices.of(seat, rules.legal_actions(private[seat] if private else public))
            if len(to_act) == 1:
                legal = own
            else:
                several.update(own)
        if withdrawn and not _seats_of(withdrawn).isdisjoint(to_act):
            raise BrokenRules("a seat that has withdrawn is still to act")
        deadline = rules.deadline(state)
        if deadline is not None:
            deadline = _checked_deadline(deadline)
        elif not to_act:
            next_options = self._rematch_options()
            self.result, self.next_options = self._judge(state, withdrawn), next_options
        self._state, self.to_act, self.withdrawn = state, to_act, withdrawn
        self._public, self._private, self.legal = public, private, legal
        self._public_raw, self._private_raw = public_raw, private_raw
        self.deadline = deadline
        if self.spec.private_turns:
            self._note_revisions()

    def _note_revisions(self) -> None:
        for viewer in (None, *self._seats):
            view = (
                self._public_raw
                if viewer is None or not self._private
                else self._private_raw[viewer]
            )
            shown = (view, self.legal.get(viewer, NO_CHOICES).raw, self.deadline, self.withdrawn)
            if shown != self._shown.get(viewer):
                self._shown[viewer], self.revisions[viewer] = (
                    shown,
                    self.revisions.get(viewer, 0) + 1,
                )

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
        judged = verdict(self.rules, self.setup, state, withdrawn)
        ranks = (judged.places, judged.teams) if isinstance(judged, Verdict) else ()
        given = validate((*judged, *ranks), _CheckedVerdict)
        outcomes, scores = given.outcomes, given.scores
        if not len(outcomes) == len(scores) == len(self.turns) or max(map(abs, scores)) >= 2**63:
            raise BrokenRules("`result` must give each seat one outcome and one 64-bit score")
        for numbers in (given.places, given.teams):
            if len(numbers) not in (0, len(outcomes)) or any(
                abs(each) >= 2**31 for each in numbers
            ):
                raise BrokenRules("`result` must give each seat a place and a team, or none")
        setup = self.setup
        return Result(
            outcomes, scores, setup.secret, setup.entropies, None, given.places, given.teams
        )


def _checked_deadline(deadline: Deadline) -> Deadline:
    if not (isinstance(deadline, Deadline) and 0 < deadline.seconds <= MAX_TURN_SECONDS):
        raise BrokenRules("`deadline` must give None, or a Deadline of up to a day")
    return deadline._replace(text=excerpt(deadline.text))


@cache
def _seats_up_to(count: int) -> range:
    return range(count)


def _seats_of(withdrawn: Iterable[Withdrawal]) -> set[Seat]:
    return {withdrawal.seat for withdrawal in withdrawn}

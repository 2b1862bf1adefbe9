"""Where a match stands, and what each viewer may see of it."""

import logging
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import Any

from msgspec import UNSET, Raw
from msgspec.structs import replace

from gamenight_protocol.codec import encode
from gamenight_protocol.fairness import Seed
from gamenight_protocol.limits import MAX_TURN_SECONDS
from gamenight_protocol.messages import State, Withdrawal
from gamenight_protocol.records import Move, Result, Setup
from gamenight_protocol.scenes.scene import Scene
from gamenight_protocol.terms import Seat
from gamenight_protocol.text import excerpt
from gamenight_server.core.match.digest import digest_of
from gamenight_server.core.match.ending import rematch_options, result_of
from gamenight_server.core.world.limits import MOST_IN_A_SMALL_ROOM
from gamenight_server.games.choices import NO_CHOICES, Choices, Legal, SharedChoices
from gamenight_server.games.facts import Facts, resigners_among, why_withdrawn
from gamenight_server.games.guard import BrokenRules, Guards
from gamenight_server.games.rules import AnyRules, Deadline, is_built_in
from gamenight_server.games.scenes import scene_for

_NO_VIEW = Raw(encode(None))
_NOBODY_STANDS_IN: Legal = {}

log = logging.getLogger("gamenight")


class Position:
    """`Match` adds the moves. It inherits from this, so that a move costs no further call."""

    __slots__ = (
        "_choices",
        "_history",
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
        "is_plug_in",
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
        "stood_in",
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
        """For each seat that is to act, and has not withdrawn."""
        self.stood_in: Legal = _NOBODY_STANDS_IN
        """For each seat that is to act, and that a house bot plays since it has withdrawn."""
        self.result: Result | None = None
        self._state: Any = None
        self.is_plug_in = not is_built_in(rules)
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

    def digest(self) -> int | None:
        """Of all that a plug-in is showing. None for a built-in game, whose views may grow."""
        if not self.is_plug_in:
            return None
        legal = [choices.raw for choices in self.legal.values()]
        return digest_of(self.to_act, (self._public, *self._private), legal)

    def known_to_act(self, viewer: Seat | None) -> tuple[Seat, ...]:
        if self.spec.private_turns:
            return (viewer,) if viewer is not None and viewer in self.legal else ()
        if viewer in self.stood_in:  # A program that has resigned must not take it for its turn.
            return tuple(seat for seat in self.to_act if seat != viewer)
        return self.to_act

    def revision_for(self, viewer: Seat | None) -> object:
        """It changes whenever the viewer's state does, and with private turns only then."""
        own = self.revisions.get(viewer) if self.spec.private_turns else len(self.moves)
        return own, viewer is not None and self.turns[viewer], self.result is not None

    def state_for(
        self, seat: Seat | None, seconds_left: float | None, scene: bool = False
    ) -> bytes:
        """The encoded `state` message for a seat or, with None, for spectators."""
        if scene:
            return self.snapshot(seat, seconds_left)()
        return encode(self.state(seat, seconds_left, UNSET, UNSET, view=True))

    def snapshot(self, seat: Seat | None, seconds_left: float | None) -> Callable[[], bytes]:
        """A function that gives the present `state` with its scene, even after further moves."""
        state = self.state(seat, seconds_left, UNSET, UNSET, view=True)
        view, facts = self.view_of(seat), self.facts_for(seat)
        return lambda: encode(replace(state, scene=self.scene_for(view, facts)))

    def state(
        self, seat: Seat | None, seconds_left: float | None, scene: Any, banner: Any, *, view: bool
    ) -> State:
        own = self._private_raw[seat] if self._private and seat is not None else self._public_raw
        return State(
            self.id,
            self._names if view or len(self.turns) <= MOST_IN_A_SMALL_ROOM else (),
            seat,
            own if view else None,
            self.known_to_act(seat) if self.spec.private_turns or self.stood_in else self.to_act,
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

    def scene_for(self, view: Any, facts: Facts[Any]) -> Scene:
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
        stood_in = _NOBODY_STANDS_IN
        if withdrawn and (gone := _seats_of(withdrawn).intersection(to_act)):
            if not self.spec.stand_ins:
                raise BrokenRules("a seat that has withdrawn is still to act")
            stood_in = {seat: legal[seat] for seat in gone}
            legal = {seat: legal[seat] for seat in to_act if seat not in gone}
        deadline = rules.deadline(state)
        if deadline is not None:
            deadline = _checked_deadline(deadline)
        elif not to_act:
            next_options = rematch_options(rules, self.setup, self.options, self.seed)
            self.result, self.next_options = (
                result_of(rules, self.setup, state, withdrawn),
                next_options,
            )
        self._state, self.to_act, self.withdrawn = state, to_act, withdrawn
        self._public, self._private, self.legal = public, private, legal
        self._public_raw, self._private_raw = public_raw, private_raw
        self.deadline, self.stood_in = deadline, stood_in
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


def _checked_deadline(deadline: Deadline) -> Deadline:
    if not (isinstance(deadline, Deadline) and 0 < deadline.seconds <= MAX_TURN_SECONDS):
        raise BrokenRules("`deadline` must give None, or a Deadline of up to a day")
    return deadline._replace(text=excerpt(deadline.text))


@cache
def _seats_up_to(count: int) -> range:
    return range(count)


def _seats_of(withdrawn: Iterable[Withdrawal]) -> set[Seat]:
    return {withdrawal.seat for withdrawal in withdrawn}

"""One match of random moves, deadlines and strikes, for the checks to look at."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Final, NamedTuple

from gamenight_protocol.codec import encode
from gamenight_protocol.errors import Refused
from gamenight_protocol.fairness import Seed
from gamenight_protocol.limits import MAX_TURN_SECONDS
from gamenight_protocol.options import spell
from gamenight_protocol.records import NOBODY, Move
from gamenight_protocol.scenes.scene import Scene
from gamenight_protocol.terms import Seat
from gamenight_server.conformance.offers import open_offers
from gamenight_server.games import steps
from gamenight_server.games.facts import Facts
from gamenight_server.games.open_moves import Illegal
from gamenight_server.games.packs import Item
from gamenight_server.games.rules import AnyRules, Deadline, defines
from gamenight_server.games.scenes import own_scene

MAX_MOVES: Final = 10_000
MAX_VARIANT_MOVES: Final = 100
"""An option may fairly make a match vast, as an 8 by 8 board does in 2048."""
MOST_SEATS_LOOKED_AT: Final = 6
"""At a larger table, the checks look from other seats in each position."""

_LONGEST_NAME: Final = "Wolfeschlegelsteinhau"  # and three digits


class Broken(Exception):
    """A promise was not kept. The text says how."""


class Step(NamedTuple):
    move: Move
    state: Any
    """The state after the move."""
    shown: bytes
    """The mover's view of that state, encoded before anything could alter it."""


@dataclass
class Trial:
    """The same number always gives the same match."""

    rules: AnyRules
    number: int
    seats: int
    options: dict[str, Any] = field(default_factory=dict)
    pack: Sequence[Item] = ()
    states: list[Any] = field(default_factory=list)
    steps: list[Step] = field(default_factory=list)
    at: int = 0
    """How many moves into the match a check has come, for saying where it failed."""

    def __str__(self) -> str:
        options = "".join(f", {name}={spell(value)}" for name, value in self.options.items())
        pack = f", a pack of {len(self.pack)}" if self.pack else ""
        return f"match {self.number + 1} ({self.seats} seated{options}{pack}), after move {self.at}"

    @cached_property
    def seed(self) -> Seed:
        return Seed(b"conformance").derive("deal", self.number)

    @cached_property
    def luck(self) -> Seed:
        return Seed(b"conformance").derive("moves", self.number)

    @cached_property
    def names(self) -> list[str]:
        return [f"{_LONGEST_NAME}{seat:03}" for seat in range(self.seats)]

    @cached_property
    def items(self) -> Sequence[Item]:
        if not self.pack:
            return ()
        count = self.rules.items_needed(self.rules.spec.read_options(self.options), self.seats)
        if type(count) is not int or count < 1:
            raise Broken(f"`items_needed` must give a whole number from 1 up, not {count!r}.")
        return self.luck.shuffled(self.pack, "items")[:count]

    @property
    def viewers(self) -> list[Seat | None]:
        return [*self.some_of(range(self.seats)), None]

    @property
    def max_moves(self) -> int:
        return MAX_VARIANT_MOVES if self.options else MAX_MOVES

    def some_of(self, seats: Sequence[Seat]) -> Sequence[Seat]:
        if len(seats) <= MOST_SEATS_LOOKED_AT:
            return seats
        draws = range(MOST_SEATS_LOOKED_AT // 2)
        return sorted({self.luck.choice(seats, "some", self.at, draw) for draw in draws})

    def deal(self, seed: Seed | None = None) -> Any:
        options = self.rules.spec.read_options(self.options)
        return steps.deal(
            self.rules, options, self.seats, seed or self.seed, self.number, self.items
        )

    def play(self) -> None:
        self.states.append(self.deal())
        for step in self.play_on(self.states[0], self.max_moves):
            self.steps.append(step)
            self.states.append(step.state)
            self.at += 1

    def play_on(self, state: Any, max_moves: int, gone: Collection[Seat] = ()) -> Iterator[Step]:
        for number in range(max_moves):
            if (move := self._next_move(state, number, gone)) is None:
                return
            state = self.advance(state, move)
            yield Step(move, state, self.shown_after(move, state))

    def advance(self, state: Any, move: Move) -> Any:
        after = steps.advance(self.rules, state, move)
        if move.event == "deadline":
            passed, following = self.deadline(state), self.deadline(after)
            if passed and following and passed.phase == following.phase:
                raise Broken(
                    f"`time_up` must lead to another phase, but it is still {passed.phase!r}."
                )
        return after

    def shown_after(self, move: Move, state: Any) -> bytes:
        return encode(self.rules.view(state, None if move.seat == NOBODY else move.seat))

    def timed(self, state: Any, seat: Seat, action: Any, number: int = 0) -> Move:
        """The move, made at the start, in the middle or at the very end of any deadline's phase."""
        if (deadline := self.deadline(state)) is None:
            return Move(seat, action)
        share = self.luck.choice([0, 0.37, 1], "time", number)
        return Move(seat, action, milliseconds=round(1000 * share * deadline.seconds))

    def _next_move(self, state: Any, number: int, gone: Collection[Seat]) -> Move | None:
        rules, luck, seats = self.rules, self.luck, self.to_act(state)
        deadline = self.deadline(state)
        if not (seats or deadline):
            return None
        if defines(rules, "strike") and not luck.below(20, "strike", number):
            return Move(luck.below(self.seats, "struck", number), event="struck")
        if defines(rules, "open_move") and luck.below(2, "open", number):
            anyone = not seats or not luck.below(4, "out of turn", number)
            seat = luck.choice(range(self.seats) if anyone else seats, "opener", number)
            if seat not in gone and (action := self._open_move(state, seat, number)) is not None:
                return self.timed(state, seat, action, number)
        # About half of the phases run out of time, however many are seated.
        if deadline and not (seats and luck.below(self.seats + 2, "late", number)):
            return Move(NOBODY, event="deadline")
        seat = luck.choice(seats, "seat", number)
        return self.timed(
            state, seat, luck.choice(self.legal(state, seat), "action", number), number
        )

    def _open_move(self, state: Any, seat: Seat, number: int) -> Any:
        if offers := self.open_offers(state, seat):
            with suppress(Refused, Illegal):
                action = self.rules.spec.read_action(self.luck.choice(offers, "offer", number))
                return self.rules.open_move(self.rules.view(state, seat), action)
        return None

    def open_offers(self, state: Any, seat: Seat) -> list[Any]:
        try:
            scene = self.scene(state, seat)
        except Exception:
            return []  # which the check of scenes reports
        return open_offers(scene, seat) if scene else []

    def to_act(self, state: Any) -> tuple[Seat, ...]:
        seats = self.rules.to_act(state)
        if not (
            isinstance(seats, tuple | list)
            and all(type(seat) is int and 0 <= seat < self.seats for seat in seats)
            and len(set(seats)) == len(seats)
        ):
            raise Broken(f"`to_act` must give a tuple of different seats, not {seats!r}.")
        return seats

    def deadline(self, state: Any) -> Deadline | None:
        given = self.rules.deadline(state)
        if given is None or (isinstance(given, Deadline) and 0 < given.seconds <= MAX_TURN_SECONDS):
            return given
        raise Broken(f"`deadline` must give None, or a Deadline of up to a day, not {given!r}.")

    def is_over(self, state: Any) -> bool:
        return not self.to_act(state) and self.deadline(state) is None

    def legal(self, state: Any, seat: Seat) -> list[Any]:
        actions = self.rules.legal_actions(self.rules.view(state, seat))
        if not len(actions):
            raise Broken(f"Seat {seat} is to act but has no legal action.")
        return list(actions)

    def scene(self, state: Any, viewer: Seat | None, gone: Seat | None = None) -> Scene | None:
        """The game's own. Raises `BadScene`, or whatever the game's code does."""
        rules, to_act = self.rules, self.to_act(state)
        moves = [step.move for step in self.steps[: self.at]]
        outcomes, scores = rules.result(state) if self.is_over(state) else ((), ())
        facts = Facts(
            seat=viewer,
            names=self.names,
            to_act=tuple(s for s in to_act if s == viewer) if rules.spec.private_turns else to_act,
            legal=self.legal(state, viewer) if viewer is not None and viewer in to_act else (),
            turn=sum(move.seat in (viewer, NOBODY) and move.event != "struck" for move in moves)
            if viewer is not None
            else 0,
            options=rules.spec.read_options(self.options),
            outcomes=outcomes,
            scores=scores,
            withdrawn={} if gone is None else {gone: "was withdrawn when the room closed"},
            history=[move for move in moves if move.is_action] if rules.spec.hides_nothing else [],
        )
        return own_scene(rules, rules.view(state, viewer), facts)

    def sample(self, count: int) -> Iterator[Any]:
        """Up to `count` states, spread evenly from the deal to the last."""
        last = len(self.states) - 1
        if last < 0:
            return
        for at in sorted({last * step // (count - 1) for step in range(count)}):
            self.at = at
            yield self.states[at]

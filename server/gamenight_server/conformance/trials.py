"""Which matches the suite plays, and the playing of them."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import cycle, islice
from typing import Any, Final, NamedTuple

from gamenight_protocol.codec import encode
from gamenight_protocol.errors import Refused
from gamenight_protocol.fairness import Seed
from gamenight_protocol.options import Schema, spell
from gamenight_protocol.terms import Seat
from gamenight_server.games.rules import AnyRules

MAX_MOVES: Final = 10_000
MAX_VARIANT_MOVES: Final = 100
"""An option may fairly make a match vast, as an 8 by 8 board does in 2048."""


class Broken(Exception):
    """A promise was not kept. The text says how."""


class Step(NamedTuple):
    seat: Seat
    action: Any
    state: Any
    """The state after the action."""
    shown: bytes
    """The seat's view of that state, encoded before anything could alter it."""


@dataclass
class Trial:
    """One match of random moves. The same number always gives the same match."""

    rules: AnyRules
    number: int
    seats: int
    options: dict[str, Any] = field(default_factory=dict)
    states: list[Any] = field(default_factory=list)
    steps: list[Step] = field(default_factory=list)
    at: int = 0
    """How many moves into the match a check has come, for saying where it failed."""

    def __str__(self) -> str:
        options = "".join(f", {name}={spell(value)}" for name, value in self.options.items())
        return f"match {self.number + 1} ({self.seats} seated{options}), after move {self.at}"

    @property
    def seed(self) -> Seed:
        return Seed(b"conformance").derive("deal", self.number)

    @property
    def luck(self) -> Seed:
        return Seed(b"conformance").derive("moves", self.number)

    @property
    def viewers(self) -> list[Seat | None]:
        return [*range(self.seats), None]

    @property
    def max_moves(self) -> int:
        return MAX_VARIANT_MOVES if self.options else MAX_MOVES

    def deal(self, seed: Seed | None = None) -> Any:
        options = self.rules.spec.read_options(self.options)
        return self.rules.start(options, self.seats, seed or self.seed, self.number)

    def play(self) -> None:
        self.states.append(self.deal())
        for step in self.play_on(self.states[0], self.max_moves):
            self.steps.append(step)
            self.states.append(step.state)
            self.at += 1

    def play_on(self, state: Any, max_moves: int) -> Iterator[Step]:
        luck = self.luck
        for number in range(max_moves):
            if not (seats := self.to_act(state)):
                return
            seat = luck.choice(seats, "seat", number)
            action = luck.choice(self.legal(state, seat), "action", number)
            state = self.rules.apply(state, seat, action)
            yield Step(seat, action, state, encode(self.rules.view(state, seat)))

    def to_act(self, state: Any) -> tuple[Seat, ...]:
        seats = self.rules.to_act(state)
        if not isinstance(seats, tuple | list) or not all(
            type(seat) is int and 0 <= seat < self.seats and seats.count(seat) == 1
            for seat in seats
        ):
            raise Broken(f"`to_act` must give a tuple of different seats, not {seats!r}.")
        return seats

    def legal(self, state: Any, seat: Seat) -> list[Any]:
        actions = self.rules.legal_actions(self.rules.view(state, seat))
        if not len(actions):
            raise Broken(f"Seat {seat} is to act but has no legal action.")
        return list(actions)

    def sample(self, count: int) -> Iterator[Any]:
        """Up to `count` states, spread evenly from the deal to the last."""
        last = len(self.states) - 1
        if last < 0:
            return
        for at in sorted({last * step // (count - 1) for step in range(count)}):
            self.at = at
            yield self.states[at]


def plan(rules: AnyRules, matches: int) -> Iterator[Trial]:
    """Matches with the default options at every table size, then two for each other value."""
    spec = rules.spec
    sizes = [spec.min_seats, spec.max_seats, *range(spec.min_seats + 1, spec.max_seats)]
    tables: list[tuple[int, dict[str, Any]]] = [(n, {}) for n in islice(cycle(sizes), matches)]
    tables += [(seats, options) for options in _variants(rules) for seats in sizes[:2]]
    for number, (seats, options) in enumerate(tables):
        yield Trial(rules, number, seats, options)


def _variants(rules: AnyRules) -> Iterator[dict[str, Any]]:
    for name, option in rules.spec.info.options["properties"].items():
        for value in _boundary_values(option):
            if value != option.get("default"):
                with suppress(Refused):  # it may be allowed only together with another option
                    rules.spec.read_options({name: value})
                    yield {name: value}


def _boundary_values(option: Schema) -> Iterator[Any]:
    for branch in option.get("anyOf", [option]):
        yield from branch.get("enum", ())
        yield from (branch[bound] for bound in ("minimum", "maximum") if bound in branch)
        if branch.get("type") == "boolean":
            yield from (False, True)

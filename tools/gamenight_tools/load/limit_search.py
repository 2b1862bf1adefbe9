"""Which rate to try next, in a search for the highest that holds. It runs nothing itself."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import dropwhile
from typing import Literal

from msgspec import Struct

from gamenight_tools.load.stats import Percentiles, round_to_3_digits

MAX_STEPS = 24
PRECISION = 0.05
MIN_MOVES_PER_STEP = 10
MIN_GROWTH, MAX_GROWTH = 2, 4
OVERLOADED_SHARE = 0.7

Shortfall = Literal["errors", "rate", "p99", "bytes"]


class LimitStep(Struct, frozen=True, kw_only=True):
    """One run at one rate."""

    rate: float
    held: bool
    shortfall: Shortfall | None
    moves_per_second: float
    latency_ms: Percentiles
    errors_by_cause: dict[str, int] = {}
    generator_is_limit: bool = False
    generator_busy: float = 0
    generator_lag_p99_ms: float | None = None
    server_busy: float | None = None
    server_cpu_us_per_move: float | None = None
    bytes_per_second: float = 0


class Limit(Struct, frozen=True):
    moves_per_second: float | None
    """This is the highest rate that held."""
    bound_by: Literal["server", "generator"] | None
    """This side could not keep up with a higher rate."""
    steps: list[LimitStep]


@dataclass(frozen=True)
class Bracket:
    """The limit is at or above `holds`, and below `fails`."""

    holds: float | None
    fails: float | None

    @classmethod
    def of(cls, steps: Sequence[LimitStep]) -> "Bracket":
        """A rate is judged by the majority of its steps."""
        margins = _vote_margins(steps)
        fails = min((rate for rate in margins if margins[rate] < 0), default=None)
        held = (rate for rate in margins if margins[rate] > 0 and rate < (fails or math.inf))
        return cls(max(held, default=None), fails)

    @property
    def is_narrow(self) -> bool:
        return bool(self.holds and self.fails and self.fails <= self.holds * (1 + PRECISION))


def lowest_rate(step_seconds: float) -> float:
    return round_to_3_digits(max(1, MIN_MOVES_PER_STEP / step_seconds))


def next_rate(steps: Sequence[LimitStep], first: float, lowest: float) -> float | None:
    """Raise the rate until one fails, and then bisect. Return None when the search is over.

    No single step decides it: both ends of the last bracket are run twice, and a third time if
    the two disagree. So is any failure that a hiccup could explain, before it misleads the rest.
    A busy spell can spoil two steps in a row, so an old failure is tried again before the end.
    """
    if not steps:
        return max(first, lowest)
    if len(steps) >= MAX_STEPS:
        return None
    if tied := [rate for rate, margin in _vote_margins(steps).items() if margin == 0]:
        return tied[0]
    bracket = Bracket.of(steps)
    holds, fails = bracket.holds, bracket.fails
    if fails is None:
        return _grown(max(steps, key=lambda step: step.rate))
    failures, passes = ([step for step in steps if step.rate == rate] for rate in (fails, holds))
    closed = bracket.is_narrow or fails <= lowest
    if len(failures) == 1 and (closed or not _overloaded(failures[0])):
        return fails
    if closed and holds and not _failed_since(steps, fails, holds):
        return fails
    if closed:
        return holds if len(passes) == 1 else None
    if holds is None:
        return max(
            lowest, round_to_3_digits(min(fails / MAX_GROWTH, failures[-1].moves_per_second / 2))
        )
    return round_to_3_digits(math.sqrt(holds * fails))


def _vote_margins(steps: Sequence[LimitStep]) -> Counter[float]:
    """For each rate, count the steps that held minus those that failed."""
    margins: Counter[float] = Counter()
    for step in steps:
        margins[step.rate] += 1 if step.held else -1
    return margins


def _failed_since(steps: Sequence[LimitStep], fails: float, holds: float) -> bool:
    """Return whether `fails` has been tried since `holds` first was, and failed the last time."""
    since = dropwhile(lambda step: step.rate != holds, steps)
    outcomes = [step.held for step in since if step.rate == fails]
    return bool(outcomes) and not outcomes[-1]


def _grown(step: LimitStep) -> float:
    """Return a higher rate. It grows faster while both sides are mostly idle."""
    busy = max(step.generator_busy, step.server_busy or 0, 1 / MAX_GROWTH)
    return round_to_3_digits(step.rate * max(MIN_GROWTH, 1 / busy))


def _overloaded(step: LimitStep) -> bool:
    return step.moves_per_second < OVERLOADED_SHARE * step.rate

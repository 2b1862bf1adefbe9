"""Which rate to try next, in a search for the highest that holds. It runs nothing itself."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import dropwhile
from typing import Literal

from msgspec import Struct

from gamenight_tools.load.stats import Percentiles, three_figures

MOST_STEPS = 24
PRECISION = 0.05
LEAST_MOVES_A_STEP = 10
LEAST_GROWTH, MOST_GROWTH = 2, 4
SWAMPED_SHARE = 0.7

Shortfall = Literal["errors", "rate", "p99"]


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


class Limit(Struct, frozen=True):
    moves_per_second: float | None
    """The highest rate that held."""
    bound_by: Literal["server", "generator"] | None
    """What gave out above it."""
    steps: list[LimitStep]


@dataclass(frozen=True)
class Bracket:
    """The limit is at or above `holds`, and below `fails`."""

    holds: float | None
    fails: float | None

    @classmethod
    def of(cls, steps: Sequence[LimitStep]) -> "Bracket":
        """A rate is judged by the majority of its steps."""
        lead = _lead(steps)
        fails = min((rate for rate in lead if lead[rate] < 0), default=None)
        held = (rate for rate in lead if lead[rate] > 0 and rate < (fails or math.inf))
        return cls(max(held, default=None), fails)

    @property
    def is_narrow(self) -> bool:
        return bool(self.holds and self.fails and self.fails <= self.holds * (1 + PRECISION))


def lowest_rate(step_seconds: float) -> float:
    return three_figures(max(1, LEAST_MOVES_A_STEP / step_seconds))


def next_rate(steps: Sequence[LimitStep], first: float, lowest: float) -> float | None:
    """Up until a rate fails, and then by halves. None when the search is over.

    No single step decides it: both ends of the last bracket are run twice, and a third time if
    the two disagree. So is any failure that a hiccup could explain, before it misleads the rest.
    A busy spell can spoil two steps in a row, so an old failure is tried again before the end.
    """
    if not steps:
        return max(first, lowest)
    if len(steps) >= MOST_STEPS:
        return None
    if tied := [rate for rate, lead in _lead(steps).items() if not lead]:
        return tied[0]
    bracket = Bracket.of(steps)
    holds, fails = bracket.holds, bracket.fails
    if fails is None:
        return _grown(max(steps, key=lambda step: step.rate))
    failures, passes = ([step for step in steps if step.rate == rate] for rate in (fails, holds))
    closed = bracket.is_narrow or fails <= lowest
    if len(failures) == 1 and (closed or not _swamped(failures[0])):
        return fails
    if closed and holds and not _failed_since(steps, fails, holds):
        return fails
    if closed:
        return holds if len(passes) == 1 else None
    if holds is None:
        return max(
            lowest, three_figures(min(fails / MOST_GROWTH, failures[-1].moves_per_second / 2))
        )
    return three_figures(math.sqrt(holds * fails))


def _lead(steps: Sequence[LimitStep]) -> Counter[float]:
    """For each rate, by how many its steps that held outnumber the others."""
    lead: Counter[float] = Counter()
    for step in steps:
        lead[step.rate] += 1 if step.held else -1
    return lead


def _failed_since(steps: Sequence[LimitStep], fails: float, holds: float) -> bool:
    """Whether `fails` has been tried since `holds` first was, and failed the last time."""
    since = dropwhile(lambda step: step.rate != holds, steps)
    outcomes = [step.held for step in since if step.rate == fails]
    return bool(outcomes) and not outcomes[-1]


def _grown(step: LimitStep) -> float:
    """Faster while both sides are mostly idle."""
    busy = max(step.generator_busy, step.server_busy or 0, 1 / MOST_GROWTH)
    return three_figures(step.rate * max(LEAST_GROWTH, 1 / busy))


def _swamped(step: LimitStep) -> bool:
    return step.moves_per_second < SWAMPED_SHARE * step.rate

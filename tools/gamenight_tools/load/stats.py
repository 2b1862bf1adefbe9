"""Counts and timings that can cross between processes and be added up."""

import math
from collections import Counter, defaultdict
from dataclasses import dataclass, field, fields

from ddsketch import DDSketch
from msgspec import Struct

ACCURACY = 0.005
SHORTEST_SECONDS = 1e-6


class Percentiles(Struct, frozen=True):
    """Figures are in milliseconds. With no samples they are None, since zeros would mislead."""

    samples: int = 0
    p50: float | None = None
    p95: float | None = None
    p99: float | None = None
    max: float | None = None


class Timings:
    """A sketch of durations, whose size does not grow with their number.

    Adding to the sketch would be a seventh of what a worker spends on a move. So durations that
    are all but equal are only counted, and go in together when the sketch is first read.
    """

    def __init__(self) -> None:
        self.clear()

    def record(self, seconds: float, count: int = 1) -> None:
        seconds = max(seconds, SHORTEST_SECONDS)
        self._batch[round(math.log(seconds) / ACCURACY)] += count

    def record_backlog(self, longest_seconds: float, interval_seconds: float) -> int:
        """Record a wait, and the ever shorter ones due behind it. Returns their number."""
        count = int(longest_seconds / interval_seconds) + 1
        batch = count // 100 + 1  # An absurd rate must not take for ever to count.
        for first in range(0, count, batch):
            self.record(longest_seconds - first * interval_seconds, min(batch, count - first))
        return count

    def update(self, other: "Timings") -> None:
        other._add_batch()
        self._sketch.merge(other._sketch)

    def clear(self) -> None:
        self._sketch = DDSketch(ACCURACY)
        self._batch: defaultdict[int, int] = defaultdict(int)

    def percentiles(self) -> Percentiles:
        self._add_batch()
        if not (samples := int(self._sketch.count)):
            return Percentiles()
        # We want the nearest-rank percentile, and the library rounds ranks down.
        ranks = (math.ceil(samples * share / 100) - 0.5 for share in (50, 95, 99, 100))
        values = (self._sketch.get_quantile_value(min(1, r / max(1, samples - 1))) for r in ranks)
        return Percentiles(samples, *(round(value or 0, 3) for value in values))

    def _add_batch(self) -> None:
        for step, count in self._batch.items():
            self._sketch.add(math.exp(step * ACCURACY) * 1000, count)
        self._batch.clear()


@dataclass
class Stats:
    connect: Timings = field(default_factory=Timings)
    latency: Timings = field(default_factory=Timings)
    delivery: Timings = field(default_factory=Timings)
    resume: Timings = field(default_factory=Timings)
    lag: Timings = field(default_factory=Timings)
    counts: Counter[str] = field(default_factory=Counter)
    moves: Counter[str] = field(default_factory=Counter)
    matches: Counter[str] = field(default_factory=Counter)
    """Moves and matches are counted by game."""
    errors: Counter[str] = field(default_factory=Counter)
    """Errors are counted by cause."""
    examples: dict[str, str] = field(default_factory=dict)
    """This keeps the message of one error of each cause."""

    def error(self, cause: str, example: object, count: int = 1) -> None:
        self.errors[cause] += count
        self.examples.setdefault(cause, str(example))

    def add(self, other: "Stats") -> None:
        for part in fields(self):
            getattr(self, part.name).update(getattr(other, part.name))

    def clear(self) -> None:
        for part in fields(self):
            getattr(self, part.name).clear()


def round_to_3_digits(value: float) -> float:
    return float(f"{value:.3g}")

"""Counts and timings that can cross between processes and be added up."""

from collections import Counter
from dataclasses import dataclass, field, fields

from hdrh.histogram import HdrHistogram
from msgspec import Struct

LONGEST_MICROSECONDS = 3_600_000_000
SIGNIFICANT_DIGITS = 2  # within 1%, and small enough to send without a pause that would show


class Percentiles(Struct, frozen=True):
    """In milliseconds. With no samples there are no figures, rather than flattering zeros."""

    samples: int = 0
    p50: float | None = None
    p95: float | None = None
    p99: float | None = None
    max: float | None = None


def _new_histogram() -> HdrHistogram:
    return HdrHistogram(1, LONGEST_MICROSECONDS, SIGNIFICANT_DIGITS)


class Timings:
    """An HDR histogram of durations."""

    def __init__(self, encoded: bytes = b"") -> None:
        self._histogram = _new_histogram()
        if encoded:
            self._histogram.decode_and_add(encoded)

    def __reduce__(self) -> tuple[type["Timings"], tuple[bytes]]:
        return Timings, (self._histogram.encode() if self._histogram.total_count else b"",)

    def record(self, seconds: float, count: int = 1) -> None:
        microseconds = min(max(int(seconds * 1e6), 1), LONGEST_MICROSECONDS)
        self._histogram.record_value(microseconds, count)

    def record_backlog(self, longest_seconds: float, interval_seconds: float) -> int:
        """Record a wait, and the ever shorter ones due behind it. Returns their number."""
        count = int(longest_seconds / interval_seconds) + 1
        batch = count // 100 + 1  # an absurd rate must not take for ever to count
        for first in range(0, count, batch):
            self.record(longest_seconds - first * interval_seconds, min(batch, count - first))
        return count

    def update(self, other: "Timings") -> None:
        if other._histogram.total_count:
            self._histogram.add(other._histogram)

    def clear(self) -> None:
        if self._histogram.total_count:
            self._histogram = _new_histogram()  # far quicker than `reset`, which loops in Python

    def percentiles(self) -> Percentiles:
        if not (samples := self._histogram.total_count):
            return Percentiles()
        values = self._histogram.get_percentile_to_value_dict([50, 95, 99, 100])
        return Percentiles(samples, *(values[rank] / 1000 for rank in (50, 95, 99, 100)))


@dataclass
class Stats:
    connect: Timings = field(default_factory=Timings)
    latency: Timings = field(default_factory=Timings)
    delivery: Timings = field(default_factory=Timings)
    resume: Timings = field(default_factory=Timings)
    lag: Timings = field(default_factory=Timings)
    counts: Counter[str] = field(default_factory=Counter)
    moves: Counter[str] = field(default_factory=Counter)
    """By game."""
    matches: Counter[str] = field(default_factory=Counter)
    """By game."""
    errors: Counter[str] = field(default_factory=Counter)
    """By cause."""
    examples: dict[str, str] = field(default_factory=dict)
    """What one error of each cause said."""

    def error(self, cause: str, example: object, count: int = 1) -> None:
        self.errors[cause] += count
        self.examples.setdefault(cause, str(example))

    def add(self, other: "Stats") -> None:
        for part in fields(self):
            getattr(self, part.name).update(getattr(other, part.name))

    def clear(self) -> None:
        for part in fields(self):
            getattr(self, part.name).clear()

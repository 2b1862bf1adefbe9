"""A report's figures, laid out as charts. The template only draws them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count, groupby, pairwise
from math import ceil, floor, log10
from typing import NamedTuple

from gamenight_tools.load.limit_search import Limit
from gamenight_tools.load.report import Moment, Report
from gamenight_tools.load.reports import wording
from gamenight_tools.load.reports.wording import ms
from gamenight_tools.load.stats import Percentiles
from gamenight_tools.reporting.pages import Axis, logarithmic_axis

MOST_INTERVALS = 5
SHORTEST_MS = 0.001
PERCENTILES = ("max", "p99", "p95", "p50")


class Point(NamedTuple):
    x: float
    y: float | None
    """None breaks a line."""
    note: str = ""
    hollow: bool = False


class Series(NamedTuple):
    name: str

    points: Sequence[Point]

    def pieces(self) -> list[list[Point]]:
        runs = groupby(self.points, key=lambda point: point.y is not None)
        return [list(points) for drawn, points in runs if drawn]

    def loners(self) -> "Series":
        """The points that no line reaches."""
        return Series(self.name, [piece[0] for piece in self.pieces() if len(piece) == 1])


class Rule(NamedTuple):
    value: float
    name: str


class Stretch(NamedTuple):
    """A part of the measured window."""

    start: float
    end: float
    moment: Moment

    @property
    def rate(self) -> float:
        return self.moment.moves / (self.end - self.start)

    @property
    def note(self) -> str:
        latency = self.moment.latency_ms
        return (
            f"{self.start:g} to {self.end:g} s: {self.rate:,.0f} moves a second, "
            f"p50 {ms(latency.p50)} ms, p99 {ms(latency.p99)} ms, errors {self.moment.errors:,}"
        )


@dataclass(frozen=True)
class Chart:
    x: Axis
    y: Axis
    x_name: str
    y_name: str
    lines: Sequence[Series] = ()
    dots: Sequence[Series] = ()
    bars: Sequence[tuple[Stretch, float]] = ()
    stretches: Sequence[Stretch] = ()
    """Each tells its figures to a pointer that rests on it."""
    level: Rule | None = None
    upright: Rule | None = None

    def path(self, series: Series) -> str:
        """In a box of 100 by 100."""
        return " ".join("M" + " ".join(map(self._place, piece)) for piece in series.pieces())

    def _place(self, point: Point) -> str:
        return f"{100 * self.x.share(point.x):.2f},{100 - 100 * self.y.share(point.y or 0):.2f}"


def stretches_of(report: Report) -> list[Stretch]:
    edges = pairwise([*(moment.at_seconds for moment in report.timeline), report.seconds])
    pairs = zip(edges, report.timeline, strict=True)
    return [Stretch(start, end, moment) for (start, end), moment in pairs if end > start]


def throughput(stretches: Sequence[Stretch], asked: float | None) -> Chart:
    bars = [(each, each.rate) for each in stretches]
    top = max(rate for _, rate in bars)
    # An absurd --rate would flatten what was made.
    level = Rule(asked, "asked for") if asked and asked <= 10 * top else None
    y = _linear(max(top, level.value if level else 0))
    return Chart(
        _time(stretches),
        y,
        "seconds",
        "moves a second",
        bars=bars,
        stretches=stretches,
        level=level,
    )


def percentiles(stretches: Sequence[Stretch], most_ms: float | None) -> Chart:
    moments = [((each.start + each.end) / 2, each.moment.latency_ms) for each in stretches]
    lines = [
        Series(name, [Point(at, getattr(latency, name)) for at, latency in moments])
        for name in PERCENTILES
    ]
    y, level = _latency(lines, most_ms)
    dots = [line.loners() for line in lines]
    return Chart(
        _time(stretches), y, "seconds", "ms", lines, dots, stretches=stretches, level=level
    )


def errors(stretches: Sequence[Stretch]) -> Chart:
    bars = [(each, each.moment.errors) for each in stretches]
    y = _linear(max(MOST_INTERVALS - 1, *(errors for _, errors in bars)))
    return Chart(_time(stretches), y, "seconds", "errors", bars=bars, stretches=stretches)


def latency_by_stretch(stretches: Sequence[Stretch], most_ms: float | None) -> Chart:
    dots = _dots(
        [(Point(each.rate, None, each.note), each.moment.latency_ms) for each in stretches]
    )
    y, level = _latency(dots, most_ms)
    x = _linear(max(each.rate for each in stretches))
    return Chart(x, y, "moves made a second", "ms", dots=dots, level=level)


def latency_by_step(limit: Limit, most_ms: float | None) -> Chart:
    marks = []
    for number, step in enumerate(limit.steps, 1):
        note = (
            f"Step {number}, at {step.rate:,.10g} a second: {wording.outcome(step)}, "
            f"p50 {ms(step.latency_ms.p50)} ms, p99 {ms(step.latency_ms.p99)} ms"
        )
        marks.append((Point(step.rate, None, note, hollow=not step.held), step.latency_ms))
    dots = _dots(marks)
    y, level = _latency(dots, most_ms)
    rates = [step.rate for step in limit.steps]
    # A first step far beyond the limit would crowd all the others into a corner.
    spread_out = max(rates) > 10 * (limit.moves_per_second or min(rates))
    x = _logarithmic(rates) if spread_out else _linear(max(rates))
    found = limit.moves_per_second
    upright = Rule(found, f"held {found:,.10g}") if found else None
    return Chart(x, y, "moves asked for a second", "ms", dots=dots, level=level, upright=upright)


def _dots(marks: Sequence[tuple[Point, Percentiles]]) -> list[Series]:
    sampled = [(point, latency) for point, latency in marks if latency.samples]
    return [
        Series(name, [point._replace(y=getattr(latency, name)) for point, latency in sampled])
        for name in ("p99", "p50")
    ]


def _latency(series: Iterable[Series], most_ms: float | None) -> tuple[Axis, Rule | None]:
    values = [point.y for each in series for point in each.points if point.y]
    if not most_ms:
        return _logarithmic(values or [1]), None
    return _logarithmic([*values, most_ms]), Rule(most_ms, f"p99 allowed: {most_ms:g}")


def _time(stretches: Sequence[Stretch]) -> Axis:
    """The window's last moves are answered just after its end, which earns no further tick."""
    return _linear(stretches[-1].end * 0.98)


def _linear(top: float) -> Axis:
    top = top or 1
    step = next(step for step in _steps(floor(log10(top)) - 1) if top <= MOST_INTERVALS * step)
    return Axis([tick * step for tick in range(ceil(top / step) + 1)])


def _steps(first_power: int) -> Iterator[float]:
    return (factor * 10.0**power for power in count(first_power) for factor in (1, 2, 5))


def _logarithmic(values: Sequence[float]) -> Axis:
    clamped = [min(max(value, SHORTEST_MS), 1e12) for value in values]
    return logarithmic_axis(min(clamped), max(clamped))

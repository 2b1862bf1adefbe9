"""A report's figures, laid out as charts. The template only draws them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count, groupby, pairwise
from math import ceil, floor, log10
from typing import NamedTuple

from gamenight_tools.load.limit_search import Limit
from gamenight_tools.load.report import Report, TimelineEntry
from gamenight_tools.load.reports import wording
from gamenight_tools.load.reports.wording import ms
from gamenight_tools.load.stats import Percentiles
from gamenight_tools.reporting.pages import Axis, logarithmic_axis

MAX_TICK_GAPS = 5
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

    def isolated_points(self) -> "Series":
        """Return the points that no line reaches."""
        return Series(self.name, [piece[0] for piece in self.pieces() if len(piece) == 1])


class Rule(NamedTuple):
    value: float
    name: str


class ChartInterval(NamedTuple):
    """A part of the measured window."""

    start: float
    end: float
    entry: TimelineEntry

    @property
    def rate(self) -> float:
        return self.entry.moves / (self.end - self.start)

    @property
    def note(self) -> str:
        latency = self.entry.latency_ms
        return (
            f"{self.start:g} to {self.end:g} s: {self.rate:,.0f} moves a second, "
            f"p50 {ms(latency.p50)} ms, p99 {ms(latency.p99)} ms, errors {self.entry.errors:,}"
        )


@dataclass(frozen=True)
class Chart:
    x: Axis
    y: Axis
    x_name: str
    y_name: str
    lines: Sequence[Series] = ()
    dots: Sequence[Series] = ()
    bars: Sequence[tuple[ChartInterval, float]] = ()
    intervals: Sequence[ChartInterval] = ()
    """Each interval has a tooltip with its figures."""
    level: Rule | None = None
    vertical: Rule | None = None

    def path(self, series: Series) -> str:
        """Return the series as an SVG path, in a box of 100 by 100."""
        return " ".join("M" + " ".join(map(self._place, piece)) for piece in series.pieces())

    def _place(self, point: Point) -> str:
        return f"{100 * self.x.share(point.x):.2f},{100 - 100 * self.y.share(point.y or 0):.2f}"


def intervals_of(report: Report) -> list[ChartInterval]:
    edges = pairwise([*(entry.at_seconds for entry in report.timeline), report.seconds])
    pairs = zip(edges, report.timeline, strict=True)
    return [ChartInterval(start, end, entry) for (start, end), entry in pairs if end > start]


def throughput(intervals: Sequence[ChartInterval], asked: float | None) -> Chart:
    bars = [(each, each.rate) for each in intervals]
    top = max(rate for _, rate in bars)
    # An absurd --rate would flatten what was made.
    level = Rule(asked, "asked for") if asked and asked <= 10 * top else None
    y = _linear(max(top, level.value if level else 0))
    return Chart(
        _time(intervals),
        y,
        "seconds",
        "moves a second",
        bars=bars,
        intervals=intervals,
        level=level,
    )


def percentiles(intervals: Sequence[ChartInterval], max_p99_ms: float | None) -> Chart:
    entries = [((each.start + each.end) / 2, each.entry.latency_ms) for each in intervals]
    lines = [
        Series(name, [Point(at, getattr(latency, name)) for at, latency in entries])
        for name in PERCENTILES
    ]
    y, level = _latency(lines, max_p99_ms)
    dots = [line.isolated_points() for line in lines]
    return Chart(
        _time(intervals), y, "seconds", "ms", lines, dots, intervals=intervals, level=level
    )


def errors(intervals: Sequence[ChartInterval]) -> Chart:
    bars = [(each, each.entry.errors) for each in intervals]
    y = _linear(max(MAX_TICK_GAPS - 1, *(errors for _, errors in bars)))
    return Chart(_time(intervals), y, "seconds", "errors", bars=bars, intervals=intervals)


def latency_by_interval(intervals: Sequence[ChartInterval], max_p99_ms: float | None) -> Chart:
    dots = _dots([(Point(each.rate, None, each.note), each.entry.latency_ms) for each in intervals])
    y, level = _latency(dots, max_p99_ms)
    x = _linear(max(each.rate for each in intervals))
    return Chart(x, y, "moves made a second", "ms", dots=dots, level=level)


def latency_by_step(limit: Limit, max_p99_ms: float | None) -> Chart:
    marks = []
    for number, step in enumerate(limit.steps, 1):
        note = (
            f"Step {number}, at {step.rate:,.10g} a second: {wording.outcome(step)}, "
            f"p50 {ms(step.latency_ms.p50)} ms, p99 {ms(step.latency_ms.p99)} ms"
        )
        marks.append((Point(step.rate, None, note, hollow=not step.held), step.latency_ms))
    dots = _dots(marks)
    y, level = _latency(dots, max_p99_ms)
    rates = [step.rate for step in limit.steps]
    # A first step far beyond the limit would crowd all the others into a corner.
    spread_out = max(rates) > 10 * (limit.moves_per_second or min(rates))
    x = _logarithmic(rates) if spread_out else _linear(max(rates))
    found = limit.moves_per_second
    vertical = Rule(found, f"held {found:,.10g}") if found else None
    return Chart(x, y, "moves asked for a second", "ms", dots=dots, level=level, vertical=vertical)


def _dots(marks: Sequence[tuple[Point, Percentiles]]) -> list[Series]:
    sampled = [(point, latency) for point, latency in marks if latency.samples]
    return [
        Series(name, [point._replace(y=getattr(latency, name)) for point, latency in sampled])
        for name in ("p99", "p50")
    ]


def _latency(series: Iterable[Series], max_p99_ms: float | None) -> tuple[Axis, Rule | None]:
    values = [point.y for each in series for point in each.points if point.y]
    if not max_p99_ms:
        return _logarithmic(values or [1]), None
    return _logarithmic([*values, max_p99_ms]), Rule(max_p99_ms, f"p99 allowed: {max_p99_ms:g}")


def _time(intervals: Sequence[ChartInterval]) -> Axis:
    """The window's last moves are answered just after its end, which earns no further tick."""
    return _linear(intervals[-1].end * 0.98)


def _linear(top: float) -> Axis:
    top = top or 1
    step = next(step for step in _steps(floor(log10(top)) - 1) if top <= MAX_TICK_GAPS * step)
    return Axis([tick * step for tick in range(ceil(top / step) + 1)])


def _steps(first_power: int) -> Iterator[float]:
    return (factor * 10.0**power for power in count(first_power) for factor in (1, 2, 5))


def _logarithmic(values: Sequence[float]) -> Axis:
    clamped = [min(max(value, SHORTEST_MS), 1e12) for value in values]
    return logarithmic_axis(min(clamped), max(clamped))

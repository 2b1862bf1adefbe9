"""The report as one HTML file, which fetches nothing and runs no script."""

from collections.abc import Callable

from gamenight_tools.load.report import Report
from gamenight_tools.load.reports import charts, wording
from gamenight_tools.load.workload import Workload
from gamenight_tools.reporting.pages import report_template


def _short(value: float) -> str:
    for size, mark in ((1e9, "G"), (1e6, "M"), (1e3, "k")):
        if value >= size:
            return f"{value / size:g}{mark}"
    return f"{value:g}"


_FILTERS: dict[str, Callable[..., str]] = {
    "ms": wording.ms,
    "share": wording.share,
    "status": wording.status,
    "outcome": wording.outcome,
    "server": wording.server,
    "machine": wording.machine,
    "whole": "{:,.0f}".format,
    "rate": "{:,.10g}".format,
    "tick": _short,
    "date": wording.date,
}


def as_html(workload: Workload, report: Report) -> str:
    intervals, limit, max_p99_ms = charts.intervals_of(report), report.limit, workload.max_p99_ms
    drawn = {}
    if report.moves and intervals:
        asked = workload.rate if limit is None else None
        drawn["throughput"] = charts.throughput(intervals, asked)
        drawn["percentiles"] = charts.percentiles(intervals, max_p99_ms)
        drawn["load"] = charts.latency_by_interval(intervals, max_p99_ms)
    if limit and limit.steps:
        drawn["load"] = charts.latency_by_step(limit, max_p99_ms)
    if any(interval.entry.errors for interval in intervals):
        drawn["errors"] = charts.errors(intervals)
    return report_template(__package__, _FILTERS).render(
        workload=workload,
        report=report,
        title=wording.games(workload, report),
        pace=wording.pace(workload, report),
        timings=wording.timings(report),
        intervals=intervals,
        charts=drawn,
    )

"""A run for people to read: one line while it lasts, and a page when it is over."""

import math
import textwrap
from collections.abc import Sequence
from itertools import pairwise

from gamenight_client.load.coordinator import Run
from gamenight_client.load.report import Moment, Report
from gamenight_client.load.stats import Percentiles
from gamenight_client.load.workload import Workload
from gamenight_protocol.text import printable

WIDTH = 79
CHART_COLUMNS = 60
CHART_ROWS = 4
BLOCKS = " ▁▂▃▄▅▆▇█"
ASCII_BLOCKS = " ___===##"


def progress(workload: Workload, run: Run) -> str:
    stats = run.stats
    errors = f"errors {stats.errors.total():,}"
    if run.step == "connecting":
        return f"Connecting: {stats.counts['seated']:,} of {workload.connections:,}, {errors}"
    if run.step != "playing":
        return "Leaving the rooms..."
    rate = stats.moves.total() / run.seconds if run.seconds else 0
    p99 = _ms(stats.latency.percentiles().p99)
    return (
        f"{run.seconds:.0f} of {workload.seconds:g} s: {rate:,.0f} moves/s, p99 {p99} ms, {errors}"
    )


def summary(workload: Workload, report: Report, *, unicode: bool) -> str:
    parts = [
        _counts(workload, report),
        _timings(report),
        chart(report.timeline, report.seconds, BLOCKS if unicode else ASCII_BLOCKS),
        _errors(report),
        [textwrap.fill(finding, WIDTH, break_on_hyphens=False) for finding in report.findings],
    ]
    status = report.status.replace("_", " ").capitalize()
    parts[-1].append(f"{status} (exit code {report.exit_code})." if report.exit_code else "Passed.")
    return "\n\n".join("\n".join(lines) for lines in parts if lines)


def chart(timeline: Sequence[Moment], seconds: float, blocks: str) -> list[str]:
    """The p99 over time. A column shows the worst of its moments, so that no spike is lost."""
    values = [moment.latency_ms.p99 or 0 for moment in timeline]
    if not any(values):
        return []
    starts = [column * len(values) // CHART_COLUMNS for column in range(CHART_COLUMNS + 1)]
    columns = [max(values[a : max(b, a + 1)]) for a, b in pairwise(starts)]
    top, steps = max(columns), len(blocks) - 1
    heights = [math.ceil(value / top * CHART_ROWS * steps) for value in columns]
    lines = ["p99 move latency over time"]
    for row in reversed(range(CHART_ROWS)):
        label = {CHART_ROWS - 1: f"{_ms(top)} ms", 0: "0"}.get(row, "")
        bars = "".join(blocks[min(max(height - row * steps, 0), steps)] for height in heights)
        lines.append(f"{label:>10} |{bars}".rstrip())
    return [*lines, f"{'':12}0 s{f'{seconds:.1f} s':>{CHART_COLUMNS - 3}}"]


def _counts(workload: Workload, report: Report) -> list[str]:
    pace = f"{workload.rate:,g} asked for" if workload.rate else "flat out"
    games = ", ".join(printable(game) for game in report.games) or printable(workload.game)
    generator = report.generator
    return [
        f"{games} at {report.address}, for {report.seconds:.1f} s",
        "",
        f"clients   {report.clients:>10,} of {workload.connections:,}",
        f"moves     {report.moves:>10,}    {report.moves_per_second:,.1f} a second ({pace})",
        f"matches   {report.matches:>10,}    {report.matches_per_second:,.1f} a second",
        *([f"drops     {report.drops:>10,}"] if workload.churn else []),
        f"errors    {report.errors:>10,}",
        f"workers   {generator.workers:>10,}    up to {generator.busy:.0%} busy",
    ]


def _timings(report: Report) -> list[str]:
    rows: dict[str, Percentiles] = {
        "connect": report.connect_ms,
        "move latency": report.latency_ms,
        "delivery to others": report.delivery_ms,
        "resume": report.resume_ms,
        "generator's own lag": report.generator.lag_ms,
    }
    lines = [
        f"{name:20}" + "".join(f"{_ms(ms):>10}" for ms in (row.p50, row.p95, row.p99, row.max))
        for name, row in rows.items()
        if row.samples
    ]
    head = f"{'in ms':20}" + "".join(f"{name:>10}" for name in ("p50", "p95", "p99", "max"))
    return [head, *lines] if lines else []


def _errors(report: Report) -> list[str]:
    lines = []
    for cause, count in report.errors_by_cause.items():
        example = report.error_examples[cause]
        if "\n" not in example:  # a traceback keeps its shape
            example = textwrap.fill(example, WIDTH - 4)
        lines += [f"{cause} ({count:,})", textwrap.indent(example, "    ")]
    return lines


def _ms(value: float | None) -> str:
    if value is None:
        return "-"
    return f"{value:,.{2 if value < 10 else 1 if value < 100 else 0}f}"

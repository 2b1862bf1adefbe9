"""A run for people to read: one line while it lasts, and a page when it is over."""

import math
import textwrap
from collections.abc import Sequence
from itertools import pairwise

from gamenight_tools.load.coordinator import Run
from gamenight_tools.load.limit_search import LimitStep
from gamenight_tools.load.report import Report, TimelineEntry
from gamenight_tools.load.reports import wording
from gamenight_tools.load.reports.wording import ms
from gamenight_tools.load.workload import Workload

WIDTH = 79
CHART_COLUMNS = 60
CHART_ROWS = 4
BLOCKS = " ▁▂▃▄▅▆▇█"
ASCII_BLOCKS = " ___===##"
STEP_ROW = "{:>4}{:>9}{:>8}{:>8}{:>8}{:>13}{:>16}  {}"


def progress(workload: Workload, run: Run) -> str:
    stats = run.stats
    errors = f"errors {stats.errors.total():,}"
    if run.phase == "connecting":
        return f"Connecting: {stats.counts['seated']:,} of {workload.connections:,}, {errors}"
    if run.phase != "playing":
        return "Leaving the rooms..."
    rate = stats.moves.total() / run.seconds if run.seconds else 0
    p99 = ms(stats.latency.percentiles().p99)
    return (
        f"{run.seconds:.0f} of {workload.seconds:g} s: {rate:,.0f} moves/s, p99 {p99} ms, {errors}"
    )


def step_row(number: int, step: LimitStep) -> str:
    """The first row comes with a heading."""
    cells = (
        number,
        f"{step.rate:,.10g}",
        f"{step.moves_per_second:,.0f}",
        ms(step.latency_ms.p50),
        ms(step.latency_ms.p99),
        wording.share(step.server_busy),
        wording.share(step.generator_busy),
        wording.outcome(step),
    )
    head = ("step", "asked/s", "made/s", "p50 ms", "p99 ms", "server busy", "generator busy", "")
    rows = [head, cells] if number == 1 else [cells]
    return "\n".join(STEP_ROW.format(*row).rstrip() for row in rows)


def summary(workload: Workload, report: Report, *, unicode: bool) -> str:
    findings = [textwrap.fill(each, WIDTH, break_on_hyphens=False) for each in report.findings]
    status = wording.status(report.status)
    ending = [
        *findings,
        f"{status} (exit code {report.exit_code})." if report.exit_code else "Passed.",
    ]
    if report.limit:  # A search ends on one unwrapped sentence, for `tail -1`.
        ending = [*findings[:-1], report.findings[-1]]
    parts = [
        _counts(workload, report),
        _timings(report),
        chart(report.timeline, report.seconds, BLOCKS if unicode else ASCII_BLOCKS),
        [line if unicode else line.replace("µ", "u") for line in _machines(report)],
        _errors(report),
        ending,
    ]
    gap = "\n" if report.limit and report.limit.steps else ""
    return gap + "\n\n".join("\n".join(lines) for lines in parts if lines)


def chart(timeline: Sequence[TimelineEntry], seconds: float, blocks: str) -> list[str]:
    """Draw the p99 over time. A column shows its worst interval, so that no spike is lost."""
    values = [moment.latency_ms.p99 or 0 for moment in timeline]
    if not any(values):
        return []
    starts = [column * len(values) // CHART_COLUMNS for column in range(CHART_COLUMNS + 1)]
    columns = [max(values[a : max(b, a + 1)]) for a, b in pairwise(starts)]
    top, steps = max(columns), len(blocks) - 1
    heights = [math.ceil(value / top * CHART_ROWS * steps) for value in columns]
    lines = ["p99 move latency over time"]
    for row in reversed(range(CHART_ROWS)):
        label = {CHART_ROWS - 1: f"{ms(top)} ms", 0: "0"}.get(row, "")
        bars = "".join(blocks[min(max(height - row * steps, 0), steps)] for height in heights)
        lines.append(f"{label:>10} |{bars}".rstrip())
    return [*lines, f"{'':12}0 s{f'{seconds:.1f} s':>{CHART_COLUMNS - 3}}"]


def _counts(workload: Workload, report: Report) -> list[str]:
    pace = wording.pace(workload, report)
    generator = report.generator
    return [
        f"{wording.games(workload, report)} at {report.address}, for {report.seconds:.1f} s",
        "",
        f"clients   {report.clients:>10,} of {workload.connections:,}",
        f"moves     {report.moves:>10,}    {report.moves_per_second:,.1f} a second ({pace})",
        f"matches   {report.matches:>10,}    {report.matches_per_second:,.1f} a second",
        f"bytes/s   {report.bytes_per_second:>10,.0f}    {wording.traffic(report)}",
        *([f"drops     {report.drops:>10,}"] if workload.churn or workload.guests else []),
        f"errors    {report.errors:>10,}",
        f"workers   {generator.workers:>10,}    up to {generator.busy:.0%} busy",
    ]


def _timings(report: Report) -> list[str]:
    lines = [
        f"{name:20}" + "".join(f"{ms(each):>10}" for each in (row.p50, row.p95, row.p99, row.max))
        for name, row in wording.timings(report).items()
    ]
    head = f"{'in ms':20}" + "".join(f"{name:>10}" for name in ("p50", "p95", "p99", "max"))
    return [head, *lines] if lines else []


def _machines(report: Report) -> list[str]:
    server = " ".join(filter(None, [wording.server(report.server), report.server_note]))
    texts = {"server": server, "generator": wording.machine(report.generator.machine)}
    return [
        textwrap.fill(text, WIDTH, initial_indent=f"{name:10}", subsequent_indent=" " * 10)
        for name, text in texts.items()
        if text
    ]


def _errors(report: Report) -> list[str]:
    lines = []
    for cause, count in report.errors_by_cause.items():
        example = report.error_examples[cause]
        if "\n" not in example:  # A traceback keeps its shape.
            example = textwrap.fill(example, WIDTH - 4)
        lines += [f"{cause} ({count:,})", textwrap.indent(example, "    ")]
    return lines

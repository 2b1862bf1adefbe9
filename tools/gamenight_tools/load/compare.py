"""`gamenight report` from end to end: it reads two reports, and prints how they compare."""

import textwrap
from pathlib import Path

from gamenight_protocol.text import excerpt, printable
from gamenight_tools.load.findings import Status
from gamenight_tools.load.reports import wording
from gamenight_tools.load.reports.comparison import Comparison
from gamenight_tools.load.reports.saved import SavedReport, read_report
from gamenight_tools.load.reports.terminal import WIDTH


def compare_reports(first: Path, second: Path, max_slowdown_percent: float | None) -> int:
    """Returns the exit code."""
    a, b = read_report(first), read_report(second)
    comparison = Comparison(a, b)
    sentences = [f"Warning: {warning}" for warning in comparison.warnings()]
    status = Status.PASSED
    if max_slowdown_percent is not None:
        status, verdict = comparison.verdict(max_slowdown_percent)
        sentences.append(verdict)
    parts = [
        [_heading("A", first, a), _heading("B", second, b)],
        comparison.table(),
        [textwrap.fill(sentence, WIDTH, break_on_hyphens=False) for sentence in sentences],
    ]
    print("\n\n".join("\n".join(lines) for lines in parts if lines))
    return status.value


def _heading(letter: str, path: Path, run: SavedReport) -> str:
    about = [run.status.replace("_", " ")]
    if run.started_at:
        about.append(wording.date(run.started_at))
    if run.server and run.server.version:
        about.append(f"server {run.server.version} on Python {run.server.python}")
    return f"{letter}  {printable(str(path))}: {excerpt(', '.join(about))}"

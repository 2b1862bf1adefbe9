"""Figures in words, the same in the terminal and on the page."""

from datetime import UTC, datetime

from gamenight_protocol.files.reading import MIB
from gamenight_protocol.text import printable
from gamenight_protocol.wording import counted
from gamenight_tools.load.limit_search import LimitStep
from gamenight_tools.load.machine import Machine
from gamenight_tools.load.report import Report
from gamenight_tools.load.server_metrics import LoopLag, ServerFigures
from gamenight_tools.load.stats import Percentiles
from gamenight_tools.load.workload import Workload

_OUTCOMES = {
    None: "held",
    "errors": "errors",
    "rate": "fell behind",
    "p99": "too slow",
    "bytes": "too many bytes",
}


def ms(value: float | None) -> str:
    if value is None:
        return "-"
    if value < 10:
        return f"{value:.2f}"
    return f"{value:.1f}" if value < 100 else f"{value:,.0f}"


def share(value: float | None) -> str:
    return "-" if value is None else f"{value:.0%}"


def date(seconds_since_1970: float) -> str:
    return f"{datetime.fromtimestamp(seconds_since_1970, UTC):%Y-%m-%d %H:%M} UTC"


def status(name: str) -> str:
    return name.replace("_", " ").capitalize()


def outcome(step: LimitStep) -> str:
    return _OUTCOMES[step.shortfall]


def games(workload: Workload, report: Report) -> str:
    return printable(", ".join(report.games) or workload.game)


def pace(workload: Workload, report: Report) -> str:
    if report.limit:
        return "one step of the search"
    if workload.guests and not workload.rate:
        return "at people's pace"
    return f"{workload.rate:,g} asked for" if workload.rate else "flat out"


def traffic(report: Report) -> str:
    who = "guest" if report.workload["guests"] else "client"
    each = f"{report.bytes_per_client_per_second:,.0f} for each {who}"
    return f"{each}, {report.bytes_per_second * 8 / 1e6:,.2f} Mbit/s in all"


def timings(report: Report) -> dict[str, Percentiles]:
    rows = {
        "connect": report.connect_ms,
        "move latency": report.latency_ms,
        "delivery to others": report.delivery_ms,
        "resume": report.resume_ms,
        "generator's own lag": report.generator.lag_ms,
    }
    return {name: row for name, row in rows.items() if row.samples}


def server(figures: ServerFigures | None) -> str:
    if figures is None:
        return ""
    parts = [
        figures.version and f"gamenight {figures.version} on Python {figures.python}",
        figures.cpu_us_per_move and f"{figures.cpu_us_per_move:,.0f} µs of CPU a move",
        _cores(figures),
        figures.memory_bytes and f"{figures.memory_bytes / MIB:,.0f} MiB",
        figures.loop_lag_ms and _loop_lag(figures.loop_lag_ms),
    ]
    sentence = ", ".join(str(part) for part in parts if part)
    return f"{sentence}." if sentence else ""


def machine(computer: Machine) -> str:
    cores = counted(computer.cores, "core")
    return (
        f"gamenight {computer.gamenight} on Python {computer.python}, {computer.system}, "
        f"{cores} of {computer.processor}, {computer.memory_bytes / MIB / 1024:,.0f} GiB."
    )


def _cores(figures: ServerFigures) -> str:
    own, bots = figures.busy or 0, figures.bots_busy or 0
    if round(bots, 2):
        return f"{own + bots:.0%} of a core ({bots:.0%} in its bots' processes)"
    return f"{own:.0%} of a core" if own else ""


def _loop_lag(lag: LoopLag) -> str:
    most = "seconds at worst" if lag.max_at_most is None else f"at most {lag.max_at_most:,g} ms"
    return f"loop lag {ms(lag.mean)} ms on average and {most}"

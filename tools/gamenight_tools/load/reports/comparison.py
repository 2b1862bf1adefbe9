"""Two saved reports side by side, and whether the second is too much worse."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import MISSING, dataclass, fields
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from gamenight_protocol.files.reading import MIB
from gamenight_protocol.text import excerpt
from gamenight_tools.load.findings import Finding, Status
from gamenight_tools.load.reports import wording
from gamenight_tools.load.reports.saved import SavedReport, Server
from gamenight_tools.load.workload import Workload

MIN_SAMPLES_FOR_P99 = 100
SMALL_P99_MS = 5
SMALL_CPU_SHARE = 0.05
"""Below these, a figure is mostly the cost of waking up, and equal runs differ up to twofold."""

_DEFAULTS = {each.name: each.default for each in fields(Workload) if each.default is not MISSING}
"""A report that is older than a flag is taken to have used its default."""
_MEASURED = ("passed", "threshold_breached")


class Measure(NamedTuple):
    name: str
    of: Callable[[SavedReport], float | None]
    more_is_better: bool = False

    def worsening(self, a: SavedReport, b: SavedReport) -> float | None:
        """Return how much worse B is, in per cent of A's figure."""
        before, after = self.of(a), self.of(b)
        if not before or after is None:
            return None
        return round((before - after if self.more_is_better else after - before) / before * 100, 6)


def _server(read: Callable[[Server], float | None]) -> Callable[[SavedReport], float | None]:
    return lambda run: read(run.server) if run.server else None


def _cpu_us_per_move(server: Server) -> float | None:
    """Count the bots' processes too."""
    if server.cpu_us_per_move and server.busy and server.bots_busy:
        return server.cpu_us_per_move * (1 + server.bots_busy / server.busy)
    return server.cpu_us_per_move


LIMIT = Measure(
    "limit, moves a second", lambda run: run.limit.moves_per_second if run.limit else None, True
)
THROUGHPUT = Measure("moves a second", lambda run: run.moves_per_second, True)
P99 = Measure("latency p99, ms", lambda run: run.latency_ms.p99)
CPU = Measure("server CPU a move, us", _server(_cpu_us_per_move))
MEASURES = (
    LIMIT,
    THROUGHPUT,
    Measure("matches a second", lambda run: run.matches_per_second, True),
    Measure("latency p50, ms", lambda run: run.latency_ms.p50),
    Measure("latency p95, ms", lambda run: run.latency_ms.p95),
    P99,
    Measure("latency max, ms", lambda run: run.latency_ms.max),
    Measure("delivery p99, ms", lambda run: run.delivery_ms.p99),
    Measure("connect p99, ms", lambda run: run.connect_ms.p99),
    Measure("errors", lambda run: run.errors),
    Measure("bytes a second", lambda run: run.bytes_per_second),
    Measure("bytes a second, each", lambda run: run.bytes_per_client_per_second),
    CPU,
    Measure("server memory, MiB", _server(lambda s: s.memory_bytes and s.memory_bytes / MIB)),
    Measure(
        "server loop lag, ms", _server(lambda s: s.loop_lag_ms.mean if s.loop_lag_ms else None)
    ),
)


@dataclass(frozen=True)
class Comparison:
    a: SavedReport
    b: SavedReport

    @property
    def _runs(self) -> dict[str, SavedReport]:
        return {"A": self.a, "B": self.b}

    @property
    def _of_limits(self) -> bool:
        return bool(self.a.limit and self.b.limit)

    def table(self) -> list[str]:
        rows = [("", "A", "B", "change", "")]
        for measure in MEASURES:
            before, after = measure.of(self.a), measure.of(self.b)
            if before is not None or after is not None:
                rows.append((measure.name, _figure(before), _figure(after), *self._change(measure)))
        return ["{:22} {:>11} {:>11} {:>10}  {}".format(*row).rstrip() for row in rows]

    def warnings(self) -> Iterator[str]:
        if bool(self.a.limit) != bool(self.b.limit):
            search = "A" if self.a.limit else "B"
            yield f"The workloads differ: only {search} is a search, with the figures of one step."
        if differences := _differences(self._asked(self.a), self._asked(self.b)):
            yield f"The workloads differ: {differences}."
        machines = _machine(self.a), _machine(self.b)
        if all(machines) and (differences := _differences(*machines)):
            yield f"The generators' machines differ: {differences}."
        hosts = _host(self.a), _host(self.b)
        if all(hosts) and hosts[0] != hosts[1]:
            yield f"The servers differ: A was run against {hosts[0]} and B against {hosts[1]}."
        for name, run in self._runs.items():
            if run.errors and not _why_invalid(run):
                yield f"{name} had errors ({run.errors:,.0f}), which --max-slowdown does not judge."
            if problem := _why_invalid(run):
                yield f"{name} {problem}"
            elif _is_lower_bound(run) or (not run.limit and run.generator.is_limit):
                yield f"In {name} the generator was the limit, so the server may be faster."
            if 0 < run.latency_ms.samples < MIN_SAMPLES_FOR_P99:
                moves = f"{run.latency_ms.samples:.0f} moves"
                yield f"{name} timed only {moves}, so its p99 is merely the slowest of them."

    def verdict(self, max_percent: float) -> Finding:
        """A run that measured nothing sound never passes."""
        # A search's p99 lies anywhere under its threshold, and says nothing beside its limit.
        judged = {"limit": LIMIT} if self._of_limits else {"p99": P99, "throughput": THROUGHPUT}
        if _why_invalid(self.a) or not all(measure.of(self.a) for measure in judged.values()):
            return Status.FAILED, "B cannot be judged, because A failed or measured nothing."
        if self._of_limits and self.b.status == "threshold_breached":
            return Status.THRESHOLD_BREACHED, "B held no rate at all."
        never_began = not self.b.moves_per_second and not self.b.started_at
        if never_began or (self._of_limits and _why_invalid(self.b)):
            return Status.FAILED, "B cannot be judged, because it did not get as far as a result."
        if not self.b.moves_per_second:
            return Status.THRESHOLD_BREACHED, "B made no moves at all."
        if not self._of_limits and CPU.of(self.a) and CPU.of(self.b):
            judged["CPU a move"] = CPU
        worse = {name: self._beyond_noise(measure) for name, measure in judged.items()}
        flag = f"--max-slowdown {max_percent:g}"
        breaches = [
            f"{name} is {by:,.1f}% worse" for name, by in worse.items() if by and by >= max_percent
        ]
        # A limit that the generator set says only that the server's is no lower.
        name, unknown = ("B", self.b) if breaches else ("A", self.a)
        if self._of_limits and _is_lower_bound(unknown):
            return Status.FAILED, f"B cannot be judged, because {name}'s limit is its generator's."
        if breaches:
            return Status.THRESHOLD_BREACHED, f"B's {' and its '.join(breaches)} than A's ({flag})."
        if _why_invalid(self.b) or None in worse.values():
            return Status.FAILED, "B cannot pass, because it failed or timed nothing."
        return Status.PASSED, f"B is within {flag} of A, in its {' and its '.join(judged)}."

    def _beyond_noise(self, measure: Measure) -> float | None:
        """Return how much worse B is, or 0 if two runs of one build could differ by as much."""
        worse = measure.worsening(self.a, self.b)
        figure = measure.of(self.b) or 0
        is_small = (measure is P99 and figure < SMALL_P99_MS) or (
            measure is CPU and figure * self.b.moves_per_second / 1e6 < SMALL_CPU_SHARE
        )
        return 0 if is_small and worse and worse < 100 else worse

    def _change(self, measure: Measure) -> tuple[str, str]:
        worse = measure.worsening(self.a, self.b)
        if worse is None:
            if measure.of(self.a) == 0 and measure.of(self.b):
                return "", "better" if measure.more_is_better else "worse"
            return "", ""
        if abs(worse) < 0.05:
            return "0.0%", ""
        change = -worse if measure.more_is_better else worse
        return f"{change:+,.1f}%", "worse" if worse > 0 else "better"

    def _asked(self, run: SavedReport) -> dict[str, Any]:
        """Return the flags that shape the load: a search's thresholds, or a single run's rate."""
        asked = {name: value or None for name, value in (_DEFAULTS | run.workload).items()}
        thresholds = ("max_p99_ms", "max_errors", "max_bytes_per_second")
        ignored = ("rate",) if self._of_limits else thresholds
        asked["game"] = str(asked.get("game")).strip().lower()
        if isinstance(options := asked["options"], list):
            asked["options"] = " ".join(sorted(map(str, options)))
        return {name: value for name, value in asked.items() if name not in ignored}


def _machine(run: SavedReport) -> dict[str, Any]:
    """Leave out the memory, which differs by a few pages between one boot and the next."""
    machine = run.generator.machine or {}
    return {name: value for name, value in machine.items() if name != "memory_bytes"}


def _host(run: SavedReport) -> str:
    """Leave out the port, which a temporary server picks afresh."""
    with suppress(ValueError):
        return excerpt(urlsplit("//" + (run.address or "").rpartition("://")[2]).hostname or "")
    return ""


def _is_lower_bound(run: SavedReport) -> bool:
    return run.limit is not None and run.limit.bound_by == "generator"


def _why_invalid(run: SavedReport) -> str | None:
    if run.status in _MEASURED:
        return None if run.moves_per_second else "made no moves."
    reason = f": {excerpt(run.findings[0])}" if run.findings else "."
    return f"ended as {run.status.replace('_', ' ')}{reason}"


def _differences(a: Mapping[str, Any], b: Mapping[str, Any]) -> str:
    return "; ".join(
        f"{excerpt(name)} is {_value(a.get(name))} in A and {_value(b.get(name))} in B"
        for name in {**a, **b}
        if a.get(name) != b.get(name)
    )


def _value(value: object) -> str:
    if value is None:
        return "not set"
    if value is True:
        return "set"
    return f"{value:,.10g}" if isinstance(value, float) else excerpt(str(value))


def _figure(value: float | None) -> str:
    if value is not None and 100 <= value < 1000 and value != int(value):
        return f"{value:.1f}"  # Otherwise two figures that differ could look the same.
    return f"{value:,.0f}" if value is not None and value == int(value) else wording.ms(value)

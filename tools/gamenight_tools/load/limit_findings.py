"""What the steps of a search mean: whether each held, what gave out, and the sentence to end on."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from typing import Literal

from msgspec import structs

from gamenight_protocol.errors import GamenightError
from gamenight_protocol.text import printable
from gamenight_tools.load.coordinator import Run
from gamenight_tools.load.findings import (
    SATURATED_SHARE,
    Finding,
    Status,
    failed_at_any_rate,
    rate_was_missed,
    too_much_traffic,
)
from gamenight_tools.load.limit_search import (
    MAX_STEPS,
    Bracket,
    Limit,
    LimitStep,
    Shortfall,
    lowest_rate,
    next_rate,
)
from gamenight_tools.load.report import Report, make_report
from gamenight_tools.load.server_metrics import ServerFigures
from gamenight_tools.load.stats import round_to_3_digits
from gamenight_tools.load.workload import Workload

QUEUEING_SHARE = 0.7
CLEARLY_BUSIER_SHARE = 0.05
OCCUPIED_TABLES_SHARE = 0.25
"""Tables count as fully occupied at this share of their time. It is low because it is measured
by the quickest move, which a usual move and the waits between matches far exceed."""
IDLE_SHARE = 0.5


class Bottleneck(Enum):
    SERVER = auto()
    BUSY_GENERATOR = auto()
    LATE_GENERATOR = auto()
    FEW_CLIENTS = auto()

    @property
    def side(self) -> Literal["server", "generator"]:
        return "server" if self is Bottleneck.SERVER else "generator"


_ADVICE = {
    Bottleneck.BUSY_GENERATOR: "give it more --workers on idle cores",
    Bottleneck.LATE_GENERATOR: (
        "it ran late with time to spare, so run it where nothing else wants its cores"
    ),
    Bottleneck.FEW_CLIENTS: "its tables can move no faster, so add --clients",
}


@dataclass
class Search:
    """All that is known of a search so far."""

    workload: Workload
    tables: int = 0
    steps: list[LimitStep] = field(default_factory=list)
    _runs: dict[float, Run] = field(default_factory=dict)
    """For each rate, this keeps the last run that held, or else the last run."""
    _broken_run: Run | None = None
    _last_rate: float | None = None
    interrupted: bool = False

    def next_workload(self) -> Workload | None:
        if self._broken_run:
            return None
        first = self.workload.pace or self.workload.clients
        lowest = max(lowest_rate(self.workload.seconds), self.workload.slowest_pace)
        rate = next_rate(self.steps, first, lowest)
        return None if rate is None else replace(self.workload, rate=rate)

    def add(self, workload: Workload, run: Run) -> LimitStep | None:
        """Return None, and end the search, if the run was cut short or no lower rate would help."""
        self._last_rate = workload.rate
        if run.interrupted or failed_at_any_rate(workload, run):
            self._broken_run, self.interrupted = run, run.interrupted
            return None
        step = _judge(workload, run)
        if step.held or not any(each.held for each in self.steps if each.rate == step.rate):
            self._runs[step.rate] = run
        self.steps.append(step)
        return step

    def report(self, address: str | None, failure: GamenightError | None = None) -> Report:
        """The report has the figures of the step at the limit, or else of the one that failed."""
        bracket, bottleneck = Bracket.of(self.steps), None
        report = make_report(self.workload, address, self._shown(bracket), failure)
        if failure:
            status, findings = Status(report.exit_code), report.findings
        elif self.interrupted:
            status, findings = Status.INTERRUPTED, [_unfinished(bracket)]
        elif self._broken_run:
            stopped = _unfinished(bracket, f" at {self._last_rate:,.10g} moves a second,")
            status, findings = Status(report.exit_code), [*report.findings, stopped]
        else:
            bottleneck = self._bottleneck(bracket)
            status, sentence = self._conclusion(bracket, bottleneck, ", ".join(report.games))
            findings = [sentence]
        return structs.replace(
            report,
            status=status.name.lower(),
            exit_code=status.value,
            findings=findings,
            limit=Limit(bracket.holds, bottleneck.side if bottleneck else None, self.steps),
        )

    def _shown(self, bracket: Bracket) -> Run:
        rate = bracket.holds or bracket.fails
        if self._broken_run and not (self.interrupted and rate):
            return self._broken_run
        return self._runs[rate] if rate else Run()

    def _failures(self, bracket: Bracket) -> list[LimitStep]:
        return [step for step in self.steps if step.rate == bracket.fails and not step.held]

    def _bottleneck(self, bracket: Bracket) -> Bottleneck | None:
        """In doubt it is the generator, since "at least" is true either way."""
        failures = self._failures(bracket)
        if not failures:
            return None
        if failures[-1].shortfall == "bytes":
            return Bottleneck.SERVER
        if ours := [step.generator_busy for step in failures if step.generator_is_limit]:
            return (
                Bottleneck.BUSY_GENERATOR
                if max(ours) >= QUEUEING_SHARE
                else Bottleneck.LATE_GENERATOR
            )
        last = failures[-1]
        if last.shortfall == "errors" or (last.server_busy or 0) >= SATURATED_SHARE:
            return Bottleneck.SERVER
        # A table has one move under way at a time, so even an idle server leaves it no time.
        occupied = last.rate * _quickest_seconds(self.steps) / self.tables
        starved = last.shortfall == "rate" and (last.server_busy or 1) < IDLE_SHARE
        starved |= (
            self.workload.guests
            and last.shortfall == "rate"
            and (last.latency_ms.p99 or 0) <= (self.workload.max_p99_ms or 0)
        )
        few = bracket.holds and (starved or occupied >= OCCUPIED_TABLES_SHARE)
        return Bottleneck.FEW_CLIENTS if few else Bottleneck.SERVER

    def _conclusion(self, bracket: Bracket, bottleneck: Bottleneck | None, games: str) -> Finding:
        workload = self.workload
        if bottleneck is None:
            return Status.FAILED, f"No limit was found in {MAX_STEPS} steps, {_known(bracket)}."
        errors = f"at most {workload.max_errors:,}" if workload.max_errors else "no"
        terms = f"p99 within {workload.max_p99_ms:g} ms and {errors} errors"
        above = f"at {bracket.fails:,.10g} a second {_shortfall_words(self._failures(bracket)[-1])}"
        if bracket.holds is None and bottleneck is Bottleneck.SERVER:
            return Status.THRESHOLD_BREACHED, f"No rate held with {terms}: even {above}."
        if bracket.holds is None:
            blame = "and the generator, not the server, was too slow"
            return Status.GENERATOR_OVERLOADED, f"No rate held with {terms}: even {above}, {blame}."
        load = (
            f"{bracket.holds:,.10g} moves a second from {workload.clients:,} clients "
            f"({printable(games)}) with {terms}"
        )
        if bottleneck is Bottleneck.SERVER:
            unsure = "" if bracket.is_narrow else ", and between the two it was too unsteady to say"
            return Status.PASSED, f"This server holds {load}; {above}{unsure}."
        admission = f"but the generator gave out first: {_ADVICE[bottleneck]}"
        return Status.PASSED, f"This server holds at least {load}, {admission}."


def _shortfall_words(step: LimitStep) -> str:
    if step.shortfall == "errors":
        causes = step.errors_by_cause
        return f"there were errors ({sum(causes.values()):,}, such as {next(iter(causes))})"
    if step.shortfall == "bytes":
        return f"the clients received {step.bytes_per_second:,.0f} bytes a second"
    if step.shortfall == "rate":
        return f"only {step.moves_per_second:,.0f} were made"
    return f"p99 was {round_to_3_digits(step.latency_ms.p99 or 0):,g} ms"


def _judge(workload: Workload, run: Run) -> LimitStep:
    report = make_report(workload, None, run)
    p99, max_p99_ms = report.latency_ms.p99 or 0, workload.max_p99_ms or 0
    shortfall: Shortfall | None = None
    if report.errors > (workload.max_errors or 0):
        shortfall = "errors"
    elif not report.moves or rate_was_missed(run):
        shortfall = "rate"
    elif p99 > max_p99_ms:
        shortfall = "p99"
    elif too_much_traffic(workload, run):
        shortfall = "bytes"
    generator, server = report.generator, report.server or ServerFigures()
    return LimitStep(
        rate=workload.rate or 0,
        held=shortfall is None,
        shortfall=shortfall,
        moves_per_second=report.moves_per_second,
        latency_ms=report.latency_ms,
        errors_by_cause=report.errors_by_cause,
        generator_is_limit=_generator_was_bottleneck(report, max_p99_ms),
        generator_busy=generator.busy,
        generator_lag_p99_ms=generator.lag_ms.p99,
        server_busy=server.busy,
        server_cpu_us_per_move=server.cpu_us_per_move,
        bytes_per_second=report.bytes_per_second,
    )


def _generator_was_bottleneck(report: Report, max_p99_ms: float) -> bool:
    """This is stricter than for one run: near the limit, a little queueing decides the result."""
    generator, server_busy = report.generator, (report.server or ServerFigures()).busy or 0
    if server_busy >= max(SATURATED_SHARE, generator.busy + CLEARLY_BUSIER_SHARE):
        return False
    p99, lag = report.latency_ms.p99 or 0, generator.lag_ms.p99 or 0
    late = p99 > max_p99_ms and lag >= max(p99 / 2, p99 - max_p99_ms)
    return generator.is_limit or late or generator.busy >= max(QUEUEING_SHARE, server_busy)


def _quickest_seconds(steps: Sequence[LimitStep]) -> float:
    """Return how long a move takes when it need not queue."""
    return min(filter(None, (step.latency_ms.p50 for step in steps)), default=0) / 1000


def _unfinished(bracket: Bracket, where: str = "") -> str:
    return f"The search was stopped{where} before it found the limit, {_known(bracket)}."


def _known(bracket: Bracket) -> str:
    held = f"{bracket.holds:,.10g} moves a second" if bracket.holds else "no rate"
    failed = f" and {bracket.fails:,.10g} had not" if bracket.holds and bracket.fails else ""
    return f"when {held} had held{failed}"

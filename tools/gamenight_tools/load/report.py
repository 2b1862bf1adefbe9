"""The outcome of a run, as `--json` writes it. Fields may be added, but never change meaning."""

from dataclasses import asdict
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from gamenight_protocol.errors import GamenightError
from gamenight_tools.load.coordinator import Run
from gamenight_tools.load.findings import Status, generator_is_limit, list_findings
from gamenight_tools.load.limit_search import Limit
from gamenight_tools.load.machine import Machine, this_machine
from gamenight_tools.load.server_metrics import ServerFigures
from gamenight_tools.load.stats import Percentiles
from gamenight_tools.load.workload import Workload

FORMAT = 1


class Generator(Struct, frozen=True):
    is_limit: bool
    workers: int
    busy: float
    """The busiest worker was busy for this share of the time, from 0 to 1."""
    lag_ms: Percentiles
    machine: Machine


class GameCount(Struct, frozen=True):
    moves: int
    matches: int


class TimelineEntry(Struct, frozen=True):
    at_seconds: float
    moves: int
    latency_ms: Percentiles
    errors: int = 0


class Report(Struct, frozen=True):
    format: int
    status: str
    exit_code: int
    findings: list[str]
    address: str | None
    workload: dict[str, Any]
    started_at: float | None
    """The measured window opened at this time, in seconds since 1970."""
    seconds: float
    clients: int
    """This many clients got into a room, spectators included."""
    moves: int
    moves_per_second: float
    warmup_moves: int
    missed_moves: int
    matches: int
    matches_per_second: float
    games: dict[str, GameCount]
    bytes_per_second: float
    """This is all that the clients received, without what TCP and TLS add."""
    bytes_per_client_per_second: float
    drops: int
    errors: int
    errors_by_cause: dict[str, int]
    error_examples: dict[str, str]
    connect_ms: Percentiles
    latency_ms: Percentiles
    delivery_ms: Percentiles
    resume_ms: Percentiles
    generator: Generator
    server: ServerFigures | None
    server_note: str | None
    timeline: list[TimelineEntry]
    limit: Limit | None = None
    """It is set only with `--find-limit`."""


def make_report(
    workload: Workload, address: str | None, run: Run, failure: GamenightError | None = None
) -> Report:
    stats = run.stats
    findings = list_findings(workload, run, failure)
    status = findings[0][0] if findings else Status.PASSED
    moves, matches = stats.moves.total(), stats.matches.total()
    return Report(
        format=FORMAT,
        status=status.name.lower(),
        exit_code=status.value,
        findings=[sentence for _, sentence in findings],
        address=address,
        workload=asdict(workload) | {"bot": workload.bot and str(workload.bot)},
        started_at=run.started_at,
        seconds=round(run.seconds, 3),
        clients=stats.counts["seated"],
        moves=moves,
        moves_per_second=round(moves / run.seconds, 2) if run.seconds else 0,
        warmup_moves=stats.counts["warmup_moves"],
        missed_moves=stats.counts["missed_moves"],
        matches=matches,
        matches_per_second=round(matches / run.seconds, 2) if run.seconds else 0,
        games={game: GameCount(n, stats.matches[game]) for game, n in sorted(stats.moves.items())},
        bytes_per_second=round(run.bytes_per_second, 1),
        bytes_per_client_per_second=round(run.bytes_per_second / (stats.counts["seated"] or 1), 1),
        drops=stats.counts["drops"],
        errors=stats.errors.total(),
        errors_by_cause=dict(stats.errors.most_common()),
        error_examples=stats.examples,
        connect_ms=stats.connect.percentiles(),
        latency_ms=stats.latency.percentiles(),
        delivery_ms=stats.delivery.percentiles(),
        resume_ms=stats.resume.percentiles(),
        generator=_generator(run),
        server=run.server,
        server_note=run.server_note,
        timeline=_timeline(run),
    )


def with_problem(report: Report, problem: str) -> Report:
    """Add a problem with delivering the results, after which the run cannot pass."""
    status = Status(report.exit_code or Status.FAILED)
    findings = [*report.findings, problem] if report.exit_code else [problem, *report.findings]
    return replace(report, status=status.name.lower(), exit_code=status.value, findings=findings)


def _generator(run: Run) -> Generator:
    busy = max((worker.busy for worker in run.utilisation.values()), default=0)
    lag = run.stats.lag.percentiles()
    workers = len(run.utilisation)
    return Generator(generator_is_limit(run), workers, round(busy, 3), lag, this_machine())


def _timeline(run: Run) -> list[TimelineEntry]:
    parts = [run.intervals[index] for index in range(max(run.intervals, default=-1) + 1)]
    return [
        TimelineEntry(
            index * run.interval_seconds, part.moves, part.latency.percentiles(), part.errors
        )
        for index, part in enumerate(parts)
    ]

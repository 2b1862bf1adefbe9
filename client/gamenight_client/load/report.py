"""The outcome of a run, as `--json` writes it. Fields may be added, but never change meaning."""

from dataclasses import asdict
from typing import Any

from msgspec import Struct

from gamenight_client.load.crew import Run
from gamenight_client.load.plan import Workload
from gamenight_client.load.tally import Percentiles
from gamenight_client.load.verdict import Status, generator_is_limit, judge
from gamenight_protocol.errors import GamenightError

FORMAT = 1


class Generator(Struct, frozen=True):
    is_limit: bool
    workers: int
    busy: float
    """The busiest worker's share of the time, from 0 to 1."""
    lag_ms: Percentiles


class GameCount(Struct, frozen=True):
    moves: int
    matches: int


class Moment(Struct, frozen=True):
    at_seconds: float
    moves: int
    latency_ms: Percentiles


class Report(Struct, frozen=True):
    format: int
    status: str
    exit_code: int
    findings: list[str]
    address: str | None
    workload: dict[str, Any]
    started_at: float | None
    """Of the measured window, in seconds since 1970."""
    seconds: float
    clients: int
    """How many connected and got into a room, spectators too."""
    moves: int
    moves_per_second: float
    warmup_moves: int
    missed_moves: int
    matches: int
    matches_per_second: float
    games: dict[str, GameCount]
    drops: int
    errors: int
    errors_by_cause: dict[str, int]
    error_examples: dict[str, str]
    connect_ms: Percentiles
    latency_ms: Percentiles
    delivery_ms: Percentiles
    resume_ms: Percentiles
    generator: Generator
    timeline: list[Moment]


def make_report(
    workload: Workload, address: str | None, run: Run, failure: GamenightError | None = None
) -> Report:
    tally = run.tally
    findings = judge(workload, run, failure)
    status = findings[0][0] if findings else Status.PASSED
    moves, matches = tally.moves.total(), tally.matches.total()
    return Report(
        format=FORMAT,
        status=status.name.lower(),
        exit_code=status.value,
        findings=[sentence for _, sentence in findings],
        address=address,
        workload=asdict(workload) | {"bot": workload.bot and str(workload.bot)},
        started_at=run.started_at,
        seconds=round(run.seconds, 3),
        clients=tally.counts["seated"],
        moves=moves,
        moves_per_second=round(moves / run.seconds, 2) if run.seconds else 0,
        warmup_moves=tally.counts["warmup_moves"],
        missed_moves=tally.counts["missed_moves"],
        matches=matches,
        matches_per_second=round(matches / run.seconds, 2) if run.seconds else 0,
        games={game: GameCount(n, tally.matches[game]) for game, n in sorted(tally.moves.items())},
        drops=tally.counts["drops"],
        errors=tally.errors.total(),
        errors_by_cause=dict(tally.errors.most_common()),
        error_examples=tally.examples,
        connect_ms=tally.connect.percentiles(),
        latency_ms=tally.latency.percentiles(),
        delivery_ms=tally.delivery.percentiles(),
        resume_ms=tally.resume.percentiles(),
        generator=_generator(run),
        timeline=_timeline(run),
    )


def _generator(run: Run) -> Generator:
    busy = max((effort.busy for effort in run.efforts.values()), default=0)
    lag = run.tally.lag.percentiles()
    return Generator(generator_is_limit(run), len(run.efforts), round(busy, 3), lag)


def _timeline(run: Run) -> list[Moment]:
    parts = [run.slices[index] for index in range(max(run.slices, default=-1) + 1)]
    return [
        Moment(index * run.slice_seconds, part.moves, part.latency.percentiles())
        for index, part in enumerate(parts)
    ]

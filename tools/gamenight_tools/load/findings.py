"""What the figures of a run mean: who was the limit, and whether the run passes."""

from collections.abc import Iterator
from enum import IntEnum
from math import inf

from gamenight_client.connection.errors import CannotConnect
from gamenight_protocol.errors import GamenightError
from gamenight_tools.load.clients.room import OUT_OF_SOCKETS
from gamenight_tools.load.coordinator import Run
from gamenight_tools.load.workload import Workload

SATURATED_SHARE = 0.85
BEHIND_SHARE = 0.5
NOTICEABLE_LAG_MS = 20  # This is above the 16 ms steps of Windows' timers.
RATE_HELD_SHARE = 0.95
BLOCKED_SHARE = 0.25

_UNREACHABLE = ("connect:refused", "connect:timeout", "connect:unreachable")
_FATAL = {
    "strategy": "The strategy failed.",
    "worker_lost": "A worker process was lost, and its figures with it.",
    "unanswered": "The server left commands unanswered.",
    "connection_ended": "Clients lost their connection for good.",
    "put_out": "Clients were put out of their rooms.",
    "match_aborted": "The server called matches off.",
}


class Status(IntEnum):
    """The value is the exit code. 2 is the command line's own, for a mistake in the flags."""

    PASSED = 0
    FAILED = 1
    THRESHOLD_BREACHED = 3
    SERVER_UNREACHABLE = 4
    GENERATOR_OVERLOADED = 5
    INTERRUPTED = 130


Finding = tuple[Status, str]


def list_findings(workload: Workload, run: Run, failure: GamenightError | None) -> list[Finding]:
    """List the findings. The first decides the exit code, and mere notes come last."""
    if failure:
        unreachable = isinstance(failure, CannotConnect)
        return [(Status.SERVER_UNREACHABLE if unreachable else Status.FAILED, str(failure))]
    findings = list(_faults(run))
    if run.interrupted:
        findings.append((Status.INTERRUPTED, f"Stopped early, after {run.seconds:.1f} s."))
    else:
        findings += _missing_load(workload, run)
    findings += _blocking(workload, run)
    findings += _speed(workload, run)
    findings += _traffic(workload, run)
    return sorted(findings, key=lambda finding: finding[0] == Status.PASSED)


def generator_is_limit(run: Run) -> bool:
    workers = run.utilisation.values()
    if any(each.busy >= SATURATED_SHARE or each.behind >= BEHIND_SHARE for each in workers):
        return True
    lag_ms, latency_ms = run.stats.lag.percentiles().p99, run.stats.latency.percentiles().p99
    return (lag_ms or 0) >= max(NOTICEABLE_LAG_MS, (latency_ms or 0) / 2)


def rate_was_missed(run: Run) -> bool:
    moves, missed = run.stats.moves.total(), run.stats.counts["missed_moves"]
    return moves > 0 and missed > 1 and moves < RATE_HELD_SHARE * (moves + missed)


def too_much_traffic(workload: Workload, run: Run) -> bool:
    most = workload.max_bytes_per_second
    return most is not None and run.bytes_per_second > most


def failed_at_any_rate(workload: Workload, run: Run) -> bool:
    """Return whether something went wrong that too high a rate does not explain."""
    stats = run.stats
    broken = any(cause.startswith(("check:", "strategy", "worker_lost")) for cause in stats.errors)
    seated = stats.counts["seated"]
    return broken or seated < workload.connections or stats.counts["offline"] >= seated


def _faults(run: Run) -> Iterator[Finding]:
    errors = run.stats.errors
    if failed := [cause.removeprefix("check:") for cause in errors if cause.startswith("check:")]:
        yield Status.FAILED, f"The server failed these checks: {', '.join(failed)}."
    if run.stats.counts["offline"] and run.stats.counts["offline"] >= run.stats.counts["seated"]:
        yield Status.SERVER_UNREACHABLE, "The server went away during the run."
    elif offline := run.stats.counts["offline"]:
        yield Status.FAILED, f"{offline:,} of the clients were without a connection at the end."
    yield from ((Status.FAILED, sentence) for cause, sentence in _FATAL.items() if errors[cause])


def _missing_load(workload: Workload, run: Run) -> Iterator[Finding]:
    seated = run.stats.counts["seated"]
    if run.stats.errors[OUT_OF_SOCKETS]:
        advice = "Add --workers, or raise the limit on open files (ulimit -n)."
        yield Status.GENERATOR_OVERLOADED, f"The generator ran out of sockets. {advice}"
    if not seated and any(run.stats.errors[cause] for cause in _UNREACHABLE):
        yield Status.SERVER_UNREACHABLE, "No client could reach the server."
    elif seated < workload.connections:
        problem = (
            f"Only {seated:,} of {workload.connections:,} clients connected and got into a room, "
            "so these figures are not those of the load that was asked for."
        )
        yield Status.FAILED, problem
    if not run.stats.moves:
        yield Status.FAILED, "No moves were made."


def _blocking(workload: Workload, run: Run) -> Iterator[Finding]:
    """While a strategy thinks, its worker reads no answers, and they seem to come late."""
    workers, p99 = run.utilisation.values(), run.stats.latency.percentiles().p99 or 0
    share = max((each.blocked for each in workers), default=0)
    longest_ms = max((each.longest_thought_ms for each in workers), default=0)
    explains_p99 = longest_ms >= max(NOTICEABLE_LAG_MS, p99 / 2)
    if workload.bot and (share >= BLOCKED_SHARE or explains_p99):
        spoilt = (
            p99 > (workload.max_p99_ms or inf)
            or not run.stats.moves
            or longest_ms > run.seconds * 1000 / 4
        )
        yield (
            Status.GENERATOR_OVERLOADED if spoilt else Status.PASSED,
            f"The generator was blocked by the --bot strategy for {share:.0%} of the time, and for "
            f"up to {longest_ms:,.0f} ms at once, so these latencies are not the server's. "
            "Make the strategy quicker, or give it more --workers.",
        )


def _traffic(workload: Workload, run: Run) -> Iterator[Finding]:
    if too_much_traffic(workload, run):
        yield (
            Status.THRESHOLD_BREACHED,
            f"The clients received {run.bytes_per_second:,.0f} bytes a second, which is above "
            f"--max-bytes-per-second {workload.max_bytes_per_second:.10g}.",
        )


def _speed(workload: Workload, run: Run) -> Iterator[Finding]:
    p99, max_p99_ms = run.stats.latency.percentiles().p99, workload.max_p99_ms
    slow = p99 is not None and max_p99_ms is not None and p99 > max_p99_ms
    moves, missed = run.stats.moves.total(), run.stats.counts["missed_moves"]
    short = rate_was_missed(run)
    errors = run.stats.errors.total()
    if workload.max_errors is not None and errors > workload.max_errors:
        problem = f"Errors: {errors:,}, which is above --max-errors {workload.max_errors}."
        yield Status.THRESHOLD_BREACHED, problem
    if generator_is_limit(run):
        # Flat out, something has to be the limit. It fails a run only by spoiling what was asked.
        yield (
            Status.GENERATOR_OVERLOADED if slow or short else Status.PASSED,
            "The generator, not the server, was the limit: the server may be faster than this. "
            "Give it more --workers on idle cores, or ask for a lower --rate.",
        )
    if slow:
        problem = f"The p99 latency, {p99:,g} ms, is above --max-p99-ms {max_p99_ms:g}."
        yield Status.THRESHOLD_BREACHED, problem
    if short:
        problem = f"The rate was not held: {missed:,} of {moves + missed:,} moves were never made."
        note = "They count in the latency with the wait that they had."
        if workload.guests:
            note = "No guest had a move to make just then: all were waiting, or between matches."
        yield Status.PASSED, f"{problem} {note}"

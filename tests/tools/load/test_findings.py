from pathlib import Path

import pytest

from gamenight_tools.load.clients.room import OUT_OF_SOCKETS
from gamenight_tools.load.coordinator import Run
from gamenight_tools.load.report import make_report
from gamenight_tools.load.self_monitor import Utilisation
from gamenight_tools.load.workload import Workload


def report(*, busy=0.1, lag=0.001, moves=100, error=None, counts=None, thought_ms=0, **asked):
    """Of ten clients whose moves all took 50 ms."""
    run = Run(seconds=1, utilisation={0: Utilisation(busy=busy, longest_thought_ms=thought_ms)})
    run.stats.counts.update({"seated": 10} | (counts or {}))
    run.stats.lag.record(lag)
    if moves:
        run.stats.moves["simple21"] = moves
        run.stats.latency.record(0.05, moves)
    if error:
        run.stats.error(error, "An example.")
    return make_report(Workload(game="simple21", clients=10, seconds=1, **asked), "here", run)


@pytest.mark.parametrize(
    ("run", "exit_code"),
    [
        ({"max_p99_ms": 60, "max_errors": 0}, 0),
        ({"moves": 0}, 1),
        ({"counts": {"seated": 9}}, 1),
        ({"error": "check:move_lost"}, 1),
        ({"error": "unanswered"}, 1),
        ({"error": "connection_dropped"}, 0),
        ({"error": "connection_dropped", "max_errors": 0}, 3),
        ({"max_p99_ms": 40}, 3),
        ({"counts": {"offline": 10}, "error": "unanswered"}, 4),
        ({"counts": {"seated": 0}, "moves": 0, "error": "connect:refused"}, 4),
        ({"busy": 1}, 0),
        ({"busy": 1, "max_p99_ms": 40}, 5),
        ({"lag": 0.04, "max_p99_ms": 40}, 5),
        ({"busy": 1, "rate": 200, "counts": {"missed_moves": 100}}, 5),
        ({"error": OUT_OF_SOCKETS, "counts": {"seated": 3}}, 5),
    ],
)
def test_the_exit_code_tells_the_causes_apart(run, exit_code):
    assert report(**run).exit_code == exit_code


def test_a_saturated_generator_is_named_even_in_a_run_that_passes():
    assert "The generator, not the server" in report(busy=0.95).findings[0]
    assert report(busy=0.5).findings == []


def test_bytes_a_second_can_be_given_a_threshold():
    heavy = report(counts={"bytes": 5000}, max_bytes_per_second=4999)
    assert (heavy.exit_code, heavy.bytes_per_second, heavy.bytes_per_client_per_second) == (
        3,
        5000,
        500,
    )
    assert report(counts={"bytes": 5000}, max_bytes_per_second=5000).exit_code == 0


@pytest.mark.parametrize(
    ("thought_ms", "max_p99_ms", "exit_code"), [(30, None, 0), (30, 40, 5), (900, None, 5)]
)
def test_a_strategy_that_blocks_the_generator_is_named(thought_ms, max_p99_ms, exit_code):
    blocked = report(bot=Path("slow.py"), thought_ms=thought_ms, max_p99_ms=max_p99_ms)
    assert blocked.exit_code == exit_code
    assert blocked.findings[0].startswith("The generator was blocked")
    assert report(bot=Path("quick.py"), thought_ms=1).findings == []

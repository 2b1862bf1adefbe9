"""Plans for the load tester, and runs that never took place, with the figures that a test wants."""

from gamenight_client import Address
from gamenight_tools.load.coordinator import Run
from gamenight_tools.load.limit_findings import Search
from gamenight_tools.load.self_monitor import Utilisation
from gamenight_tools.load.server_metrics import ServerFigures
from gamenight_tools.load.workload import Target, Workload, plan_run


def workload(**asked):
    return Workload(**{"game": "connect4", "clients": 100, "seconds": 10} | asked)


async def guests_plan(server, **asked):
    """For a real run, and a quick one."""
    usual = {"game": "simple21", "guests": True, "rate": 200, "seconds": 30}
    return await plan_run(workload(**usual | asked), Target(Address("127.0.0.1", server.port)))


def run_of(rate, *, p50=1, p99=2, missed=0, busy=0.2, lag=0.1, server_busy=0.3, error=None):
    """Ten even seconds of 100 clients, with `rate` moves made in each."""
    run = Run(
        interval_seconds=1, started_at=1e9, seconds=10, utilisation={0: Utilisation(busy=busy)}
    )
    run.stats.counts.update(seated=100, missed_moves=round(10 * missed))
    run.stats.lag.record(lag / 1000)
    for second in range(10 if rate else 0):
        part = run.intervals[second]
        part.moves = round(rate)
        part.latency.record(p50 / 1000, 90)
        part.latency.record(p99 / 1000, 10)
        run.stats.moves["connect4"] += part.moves
        run.stats.latency.update(part.latency)
    if error:
        run.stats.error(error, "An example.")
        run.intervals[3].errors = 1
    if server_busy is not None:
        run.server = ServerFigures("1.0", "3.14.0", cpu_us_per_move=70, busy=server_busy)
    return run


def queueing(capacity, *, side="server_busy"):
    """Its p99 is 2 ms when idle, and 20 ms at nine tenths of its capacity."""

    def serve(rate):
        made, busy = min(rate, capacity), min(rate / capacity, 1)
        p99 = 2 / max(1 - busy, 0.001)
        return run_of(made, p50=p99 / 20, p99=p99, missed=rate - made, **{side: busy})

    return serve


def searched(serve, tables=50, **asked):
    search = Search(workload(**{"max_p99_ms": 20} | asked), tables)
    while step := search.next_workload():
        search.add(step, serve(step.rate))
    return search.report("here", None)

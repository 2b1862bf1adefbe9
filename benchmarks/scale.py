"""Latency, CPU and memory under `gamenight load`, with server and generator on a core each.

python -m benchmarks.scale crowd|growth|soak|thinkers
"""

import argparse
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any
from urllib.request import ProxyHandler, build_opener

import psutil

from benchmarks.harness import Host, host, load

CONNECT4 = ("--game", "connect4")


def tell(title: str, report: dict[str, Any]) -> None:
    latency = ", ".join(f"{name} {report['latency_ms'][name]} ms" for name in ("p50", "p99", "max"))
    generator = report["generator"]
    print(
        f"{title}: {report['moves_per_second']:.0f} moves/s, {latency}, errors {report['errors']}"
        f" (the generator: {generator['busy']:.0%} busy, p99 lag {generator['lag_ms']['p99']} ms)"
    )


def metric(server: Host, name: str) -> float:
    with build_opener(ProxyHandler({})).open(f"http://{server.address}/metrics") as page:
        lines = page.read().decode().splitlines()
    return next(float(line.split()[1]) for line in lines if line.startswith(f"gamenight_{name} "))


def wait_for_play(server: Host, clients: int) -> None:
    deadline = time.monotonic() + 60
    while metric(server, "connections") < clients or not metric(server, "moves_total"):
        if time.monotonic() > deadline:
            raise TimeoutError(f"{clients} clients did not start playing")
        time.sleep(0.5)


def crowd() -> None:
    """10,000 players at 2,500 moves a second, and how long the journal held them up."""
    with host() as server:
        psutil.cpu_times_percent()
        tell("10,000 players", load(server, 30, *CONNECT4, "--clients", 10_000, "--rate", 2500))
        print(f"Other virtual machines took {psutil.cpu_times_percent().steal}% of the cores.")
        commits = metric(server, "commit_seconds_count")
        for seconds in (0.005, 0.01, 0.02):
            longer = commits - metric(server, f'commit_seconds_bucket{{le="{seconds}"}}')
            print(f"{longer:.0f} of {commits:,.0f} commits took over {seconds * 1000:.0f} ms.")


def growth() -> None:
    """CPU per move with ten times the players, at the same rate."""
    for clients in (400, 4000):
        with host() as server, ThreadPoolExecutor() as background:
            run = background.submit(
                load, server, 35, *CONNECT4, "--clients", clients, "--rate", 2500
            )
            wait_for_play(server, clients)
            time.sleep(10)
            cpu, moves = server.cpu_seconds(), metric(server, "moves_total")
            time.sleep(20)
            cost = (server.cpu_seconds() - cpu) / (metric(server, "moves_total") - moves)
            tell(f"{clients} players, {cost * 1e6:.0f} µs a move", run.result())


def soak() -> None:
    """Ten minutes of all the games, with connections dropping and resuming."""
    flags = ("--game", "all", "--clients", 1000, "--rate", 1000, "--churn", 20)
    with host(limit_seconds=800) as server, ThreadPoolExecutor() as background:
        run = background.submit(load, server, 600, *flags)
        for minute in range(1, 11):
            time.sleep(60)
            memory, disk = server.rss_kib() / 1024, server.data_kib() / 1024
            print(f"minute {minute}: {memory:.1f} MiB in memory, {disk:.1f} on disk", flush=True)
        tell("with churn", run.result())


def thinkers() -> None:
    """Other tables' latency while 20 hard bots think, on the server's own core."""
    with host() as server, ThreadPoolExecutor() as background:
        hard = ("--clients", 20, "--players", 2, "--bots", 1, "--level", "hard")
        against_bots = background.submit(load, server, 40, *CONNECT4, *hard)
        wait_for_play(server, 20)
        tell("other tables", load(server, 30, *CONNECT4, "--clients", 1000, "--rate", 1000))
        tell("the bots' tables", against_bots.result())


SCENARIOS: dict[str, Callable[[], None]] = {
    run.__name__: run for run in (crowd, growth, soak, thinkers)
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenario", choices=SCENARIOS)
    SCENARIOS[parser.parse_args().scenario]()

"""Latency, CPU and memory under `gamenight load`, with server and generator on a core each.

python -m benchmarks.scale crowd|soak|thinkers [--runs 5]
"""

import argparse
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any
from urllib.request import ProxyHandler, build_opener

from benchmarks.harness import Host, host, load
from benchmarks.rounds import Figures, tell_medians

CONNECT4 = ("--game", "connect4")


def figures_of(report: dict[str, Any]) -> Figures:
    return {
        "moves a second": report["moves_per_second"],
        **{f"{name} ms": report["latency_ms"][name] for name in ("p50", "p99", "max")},
        "errors": report["errors"],
        "CPU µs a move": report["server"]["cpu_us_per_move"],
        "% of a core": report["server"]["busy"] * 100,
        "MiB": report["server"]["memory_bytes"] / 2**20,
        "the generator's % of a core": report["generator"]["busy"] * 100,
    }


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


def crowd() -> Figures:
    """10,000 players at 2,500 moves a second."""
    with host() as server:
        return figures_of(load(server, 30, *CONNECT4, "--clients", 10_000, "--rate", 2500))


def soak() -> Figures:
    """Ten minutes of all the games, with connections dropping and resuming."""
    flags = ("--game", "all", "--clients", 1000, "--rate", 1000, "--churn", 20)
    with host(limit_seconds=800) as server, ThreadPoolExecutor() as background:
        run = background.submit(load, server, 600, *flags)
        for minute in range(1, 11):
            time.sleep(60)
            memory, disk = server.rss_kib() / 1024, server.data_kib() / 1024
            print(f"minute {minute}: {memory:.1f} MiB in memory, {disk:.1f} on disk", flush=True)
        return figures_of(run.result())


def thinkers() -> Figures:
    """Other tables' latency while 20 hard bots think, on the server's own core."""
    with host() as server, ThreadPoolExecutor() as background:
        hard = ("--clients", 20, "--players", 2, "--bots", 1, "--level", "hard")
        against_bots = background.submit(load, server, 40, *CONNECT4, *hard)
        wait_for_play(server, 20)
        others = load(server, 30, *CONNECT4, "--clients", 1000, "--rate", 1000)
        thought = against_bots.result()["moves_per_second"]
    return {**figures_of(others), "moves a second against the bots": thought}


SCENARIOS: dict[str, Callable[[], Figures]] = {run.__name__: run for run in (crowd, soak, thinkers)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenario", choices=SCENARIOS)
    parser.add_argument("--runs", type=int, default=5)
    options = parser.parse_args()
    tell_medians(options.runs, SCENARIOS[options.scenario])

"""The server's CPU per move in each game, and with scenes, as a multiple of Connect 4's.

python -m benchmarks.games [--runs 15] [--seconds 3] [WORKLOAD ...]
"""

import argparse
import sys

from benchmarks.harness import host, load
from benchmarks.rounds import Figures, tell_medians

BASE = "connect4"
WORKLOADS = ("simple21", "blackjack", "2048", "connect4+scenes")
TABLES = ("--clients=400", "--players=2", "--ramp=1", "--max-errors=0")


def cpu_us_per_move(workload: str, seconds: float) -> float:
    game, *flags = workload.split("+")
    with host() as server:
        report = load(server, seconds, f"--game={game}", *TABLES, *(f"--{f}" for f in flags))
    if report["exit_code"]:
        sys.exit(f"The run failed: {report['findings']}")
    return float(report["server"]["cpu_us_per_move"])


def one_round(workloads: list[str], seconds: float) -> Figures:
    costs = {workload: cpu_us_per_move(workload, seconds) for workload in (BASE, *workloads)}
    figures = {f"{workload}, us a move": cost for workload, cost in costs.items()}
    for workload in workloads:
        plain = workload.partition("+")[0]
        base = plain if plain != workload and plain in costs else BASE
        figures[f"{workload} / {base}"] = costs[workload] / costs[base]
    return figures


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workloads", nargs="*", default=WORKLOADS, help="GAME or GAME+scenes")
    parser.add_argument("--runs", type=int, default=15)
    parser.add_argument("--seconds", type=float, default=3)
    options = parser.parse_args()
    tell_medians(options.runs, lambda: one_round(options.workloads, options.seconds))

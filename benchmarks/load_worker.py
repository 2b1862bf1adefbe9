"""The Connect 4 moves a second that one worker of `gamenight load` drives, beside a Node loop.

python -m benchmarks.load_worker [--runs 15] [--measure PEERS/measure]
"""

import argparse
import sys
from pathlib import Path

from benchmarks.harness import host, load
from benchmarks.peers import GAMENIGHT, MEASURE, measure
from benchmarks.rounds import Figures, tell_medians

WARM_UP_SECONDS = 4  # as long as the Node loop's


def measure_worker(rooms: int, seconds: float) -> dict[str, float]:
    flags = ["--game=connect4", f"--clients={2 * rooms}", f"--ramp={WARM_UP_SECONDS}"]
    with host() as server:
        report = load(server, seconds, *flags, "--max-errors=0")
    if report["exit_code"]:
        sys.exit(f"The run failed: {report['findings']}")
    rate, busy = report["moves_per_second"], report["generator"]["busy"]
    return {
        "worker, moves/s": rate,
        "worker, % busy": 100 * busy,
        "worker, CPU us per move": busy * 1e6 / rate,
    }


def one_round(harness: Path, rooms: int, seconds: float) -> Figures:
    figures = measure_worker(rooms, seconds)
    if harness.exists():
        asked = {"command": GAMENIGHT, "rooms": rooms, "seconds": seconds, "idle": 0}
        node = measure(harness, "gamenight", **asked)["moves_per_s"]
        figures |= {"Node, moves/s": node, "worker / Node": figures["worker, moves/s"] / node}
    return figures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=15)
    parser.add_argument("--measure", type=Path, default=MEASURE)
    parser.add_argument("--rooms", type=int, default=200)
    parser.add_argument("--seconds", type=float, default=8)
    options = parser.parse_args()
    if not options.measure.exists():
        print(f"No peers' harness at {options.measure}: measuring the worker alone.")
    tell_medians(options.runs, lambda: one_round(options.measure, options.rooms, options.seconds))


if __name__ == "__main__":
    main()

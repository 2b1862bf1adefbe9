"""The Connect 4 moves a second that one worker of `gamenight load` drives, beside a Node loop.

python -m benchmarks.load_worker [--runs 15] [--measure PEERS/measure]
"""

import argparse
import json
import subprocess
import sys
from pathlib import Path

from benchmarks.harness import ROOT, host, load
from benchmarks.peers import tell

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


def measure_node(measure: Path, rooms: int, seconds: float) -> float:
    gamenight = Path(sys.executable).with_name("gamenight")
    flags = [f"--command={gamenight}", f"--rooms={rooms}", f"--seconds={seconds}", "--idle=0"]
    return float(json.loads(subprocess.check_output([measure, "gamenight", *flags]))["moves_per_s"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=15)
    parser.add_argument("--measure", type=Path, default=ROOT.parent / "shared/peers/measure")
    parser.add_argument("--rooms", type=int, default=200)
    parser.add_argument("--seconds", type=float, default=8)
    options = parser.parse_args()
    if not (beside_node := options.measure.exists()):
        print(f"No peers' harness at {options.measure}: measuring the worker alone.")

    runs = []
    for _ in range(options.runs):
        figures = measure_worker(options.rooms, options.seconds)
        if beside_node:
            node = measure_node(options.measure, options.rooms, options.seconds)
            # Round by round, so that a machine whose speed drifts weighs on both alike.
            share = 100 * figures["worker, moves/s"] / node
            figures |= {"Node, moves/s": node, "worker, % of Node": share}
        runs.append(figures)
    for name in runs[0]:
        tell(name, [run[name] for run in runs])


if __name__ == "__main__":
    main()

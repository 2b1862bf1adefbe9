"""Whether the k6 script and `gamenight load` agree on move latency, in turns at the same rate.

python -m benchmarks.k6 [--runs 5] [--rate 500] [--tables 50] [--k6 PATH]
"""

import argparse
import json
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from benchmarks.harness import CLIENT_CORE, ROOT, Host, host, load
from benchmarks.rounds import Figures, tell_medians


def measure_k6(server: Host, options: argparse.Namespace) -> dict[str, float]:
    asked = {name: getattr(options, name) for name in ("rate", "tables", "seconds")}
    asked["address"] = server.address
    with tempfile.TemporaryDirectory() as scratch:
        summary = Path(scratch, "summary.json")
        command = ["taskset", "-c", str(sorted(os.sched_getaffinity(0))[CLIENT_CORE]), options.k6]
        command += ["run", "--no-usage-report", "--address=", f"--summary-export={summary}"]
        command += [f"--env=GAMENIGHT_{name.upper()}={value}" for name, value in asked.items()]
        command += ["--env=GAMENIGHT_MAX_P99_MS=5000", ROOT / "examples/k6/load.js"]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        metrics = json.loads(summary.read_text())["metrics"]
    latency = metrics["move_latency"]
    return _figures("k6", metrics["moves"]["count"], latency["med"], latency["p(99)"])


def measure_load(server: Host, options: argparse.Namespace) -> dict[str, float]:
    flags = ["--game=connect4", f"--clients={2 * options.tables}", f"--rate={options.rate}"]
    report = load(server, options.seconds, *flags)
    latency = report["latency_ms"]
    return _figures("load", report["moves"], latency["p50"], latency["p99"])


def _figures(tool: str, moves: int, p50_ms: float, p99_ms: float) -> dict[str, float]:
    return {f"{tool} moves": moves, f"{tool} p50 us": p50_ms * 1e3, f"{tool} p99 us": p99_ms * 1e3}


def one_round(options: argparse.Namespace) -> Figures:
    with host() as server:
        figures = measure_load(server, options) | measure_k6(server, options)
    return figures | {"k6 p50 less load's, us": figures["k6 p50 us"] - figures["load p50 us"]}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--rate", type=float, default=500)
    parser.add_argument("--tables", type=int, default=50)
    parser.add_argument("--seconds", type=float, default=8)
    parser.add_argument("--k6", default="k6")
    options = parser.parse_args()
    if not shutil.which(options.k6):
        parser.error(f"there is no program {options.k6}. Put k6 on PATH, or give --k6 PATH.")
    tell_medians(options.runs, lambda: one_round(options))


if __name__ == "__main__":
    main()

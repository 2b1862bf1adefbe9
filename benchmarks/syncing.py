"""What it costs to answer a move only once it is on the disk, beside another gamenight.

    python -m benchmarks.syncing OTHER_PYTHON [--runs 15] [--seconds 4] [WORKLOAD ...]

`OTHER_PYTHON` has the other gamenight installed. It is the older one, and its load tester drives
both. The slow disk needs a C compiler.
"""

import argparse
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.harness import host, load
from benchmarks.rounds import Figures, tell_medians

ALWAYS = ("--game=connect4", "--ramp=1", "--max-errors=0")
PACED = ("--clients=1000", "--rate=1000")
WORKLOADS = {
    "flat-out": (("--clients=400",), 0),
    "paced": (PACED, 0),
    "slow-disk": (PACED, 5000),
}
"""The load's flags, and the microseconds that are added to every sync."""


def slowed(microseconds: int, scratch: Path) -> list[str]:
    """What goes before a command so that its syncs, SQLite's too, take this much longer."""
    if not microseconds:
        return []
    source, library = Path(__file__).with_name("slow_sync.c"), scratch / "slow_sync.so"
    delay = f"-DSYNC_MICROSECONDS={microseconds}"
    subprocess.run(["cc", "-shared", "-fPIC", delay, "-o", library, source], check=True)
    return ["env", f"LD_PRELOAD={library}"]


def measure(
    interpreter: Sequence[str], options: argparse.Namespace, flags: Sequence[str]
) -> Figures:
    with host(interpreter=interpreter) as server:
        report = load(server, options.seconds, *ALWAYS, *flags, interpreter=[options.other])
    if report["exit_code"]:
        sys.exit(f"The run failed: {report['findings']}")
    figures = {f"{name} ms": report["latency_ms"][name] for name in ("p50", "p99", "max")}
    cpu = report["server"]["cpu_us_per_move"]
    return {"CPU us a move": cpu, "moves a second": report["moves_per_second"], **figures}


def one_round(options: argparse.Namespace, scratch: Path) -> Figures:
    figures: dict[str, float] = {}
    for workload in options.workloads:
        flags, microseconds = WORKLOADS[workload]
        prefix, cpu = slowed(microseconds, scratch), {}
        for side, python in ("this", sys.executable), ("other", options.other):
            measured = measure([*prefix, python], options, flags)
            figures |= {f"{workload}, {side}: {name}": value for name, value in measured.items()}
            cpu[side] = measured["CPU us a move"]
        figures[f"{workload}, this / other: CPU"] = cpu["this"] / cpu["other"]
    return figures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("other", metavar="OTHER_PYTHON")
    parser.add_argument("workloads", nargs="*", default=WORKLOADS, help=", ".join(WORKLOADS))
    parser.add_argument("--runs", type=int, default=15)
    parser.add_argument("--seconds", type=float, default=4)
    options = parser.parse_args()
    with TemporaryDirectory() as scratch:
        tell_medians(options.runs, lambda: one_round(options, Path(scratch)))


if __name__ == "__main__":
    main()

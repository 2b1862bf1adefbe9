"""What it costs to answer a move only once it is on the disk, if that is fast and if it is slow.

python -m benchmarks.syncing [--runs 15] [--seconds 4]

The slow disk needs a C compiler.
"""

import argparse
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.harness import host, load
from benchmarks.rounds import Figures, tell_medians
from benchmarks.scale import CONNECT4, figures_of

LOAD = (*CONNECT4, "--ramp=1", "--clients=1000", "--rate=1000")
DISKS = {"own disk": 0, "slow disk": 5000}
"""The microseconds that are added to every sync."""


def slowed(microseconds: int, scratch: Path) -> list[str]:
    """What goes before a command so that its syncs, SQLite's too, take this much longer."""
    if not microseconds:
        return []
    source, library = Path(__file__).with_name("slow_sync.c"), scratch / "slow_sync.so"
    delay = f"-DSYNC_MICROSECONDS={microseconds}"
    subprocess.run(["cc", "-shared", "-fPIC", delay, "-o", library, source], check=True)
    return ["env", f"LD_PRELOAD={library}"]


def one_round(seconds: float, scratch: Path) -> Figures:
    figures: dict[str, float] = {}
    for disk, microseconds in DISKS.items():
        with host(interpreter=[*slowed(microseconds, scratch), sys.executable]) as server:
            measured = figures_of(load(server, seconds, *LOAD))
        figures |= {f"{disk}: {name}": value for name, value in measured.items()}
    return figures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=15)
    parser.add_argument("--seconds", type=float, default=4)
    options = parser.parse_args()
    with TemporaryDirectory() as scratch:
        tell_medians(options.runs, lambda: one_round(options.seconds, Path(scratch)))


if __name__ == "__main__":
    main()

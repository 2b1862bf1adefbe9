"""Run many seeds of the simulation in tests/simulation, and sum up what they met.

    python -m benchmarks.simulation 0:100000 [--minutes 30] [--workers 2] [--results FILE]

Each batch of seeds is added to the results file as it ends, and the seeds that are in the file are
not run again: so the same command goes on where the time limit or Ctrl-C stopped it. The summary
is of all the seeds asked for that are in the file. Exits with 1 if one failed, and with 2 if some
are still to run. One seed alone shows its traceback.
"""

import argparse
import gc
import json
import multiprocessing
import os
import signal
import sys
import time
import traceback
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from types import FrameType

from tests.simulation.seeds import parse_seeds, run_seed
from tests.simulation.simulation import STEPS

SEEDS_PER_BATCH = 20
LONGEST_SEED_SECONDS = 60
DAMAGE = ("damage refused", "damage mended", "damage harmless")
SUMMED_UP = {
    "commands": ("commands",),
    "moves": ("moves",),
    "crashes": ("crashes",),
    "power cuts": ("power cuts",),
    "  commits that they took": ("commits lost",),
    "flushes during a sync": ("flushes during a sync",),
    "failed commits": ("failed commits",),
    "damaged bytes": DAMAGE,
    **{f"  {fate}": (fate,) for fate in DAMAGE},
    "failed syncs": ("failed syncs",),
    "floods by hogs": ("floods",),
}


@dataclass
class Outcome:
    seed: int
    steps: int
    cpu_seconds: float
    counts: dict[str, int]
    failure: str | None


def prepare_worker() -> None:
    def give_up(number: int, frame: FrameType | None) -> None:
        raise SystemExit(f"no end in {LONGEST_SEED_SECONDS} s")  # the hub would catch an Exception

    signal.signal(signal.SIGPROF, give_up)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gc.freeze()
    gc.set_threshold(50_000)


def run_one(seed: int, steps: int) -> Outcome:
    began, counts, failure = time.process_time(), {}, None
    signal.setitimer(
        signal.ITIMER_PROF, LONGEST_SEED_SECONDS
    )  # of CPU time, so a run can be paused
    try:
        tally = run_seed(seed, steps)
        counts = {title: sum(tally[key] for key in keys) for title, keys in SUMMED_UP.items()}
    except BaseException:
        failure = traceback.format_exc()
    signal.setitimer(signal.ITIMER_PROF, 0)
    return Outcome(seed, steps, round(time.process_time() - began, 4), counts, failure)


def run_batch(seeds: Sequence[int], steps: int) -> list[Outcome]:
    return [run_one(seed, steps) for seed in seeds]


def run(seeds: list[int], steps: int, workers: int, seconds: float) -> Iterator[list[Outcome]]:
    batches = [seeds[at : at + SEEDS_PER_BATCH] for at in range(0, len(seeds), SEEDS_PER_BATCH)]
    end = time.monotonic() + seconds
    with (
        multiprocessing.Pool(workers, prepare_worker) as pool,
        suppress(multiprocessing.TimeoutError, KeyboardInterrupt),
    ):
        finished = pool.imap_unordered(partial(run_batch, steps=steps), batches)
        for _ in batches:
            yield finished.next(max(0, end - time.monotonic()))


def read(results: Path, seeds: range, steps: int) -> dict[int, Outcome]:
    outcomes = (Outcome(**json.loads(line)) for line in results.read_text().splitlines())
    return {each.seed: each for each in outcomes if each.seed in seeds and each.steps == steps}


def sum_up(outcomes: list[Outcome], seeds: range, steps: int) -> int:
    failed = [each for each in outcomes if each.failure]
    for each in failed:
        told = each.failure if len(seeds) == 1 else str(each.failure).splitlines()[-1][:200]
        print(f"seed {each.seed} failed: {told}")
    times: Counter[str] = Counter()
    met: Counter[str] = Counter()
    for each in outcomes:
        times.update(each.counts)
        met.update(title for title, count in each.counts.items() if count)
    for title in SUMMED_UP:
        print(f"{title:26}{times[title]:12,} in {met[title]:7,} seeds")
    rate = len(outcomes) / (sum(each.cpu_seconds for each in outcomes) or 1)
    print(
        f"{len(outcomes):,} of {len(seeds):,} seeds of {steps} steps run, {len(failed):,} failed; "
        f"{rate:.1f} seeds a second a core"
    )
    return 1 if failed else 2 if len(outcomes) < len(seeds) else 0


def main(scratch: Path) -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("seeds", type=parse_seeds, metavar="FIRST:END")
    parser.add_argument("--minutes", type=float, default=30)
    parser.add_argument("--workers", type=int, default=os.cpu_count())
    parser.add_argument("--steps", type=int, default=STEPS, help="the length of each evening")
    parser.add_argument("--results", type=Path, default=scratch / "results.jsonl")
    options = parser.parse_args()
    seeds, steps, results = options.seeds, options.steps, options.results
    with results.open("a") as file:
        done = read(results, seeds, steps)
        left = [seed for seed in seeds if seed not in done]
        for batch in run(left, steps, options.workers, 60 * options.minutes):
            print(*(json.dumps(asdict(each)) for each in batch), sep="\n", file=file, flush=True)
    return sum_up(list(read(results, seeds, steps).values()), seeds, steps)


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        sys.exit(main(Path(folder)))

"""How fast `gamenight arena` is, and how honest its intervals are.

Run it as `python -m benchmarks.arena speed`, `... no-fork` or `... intervals [SEEDS]`.

The strategies are those of Simple 21 that take a card below some total. Their true scores can be
worked out exactly, so each interval can be checked against the truth.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from itertools import combinations
from pathlib import Path
from statistics import fmean

from gamenight_protocol.fairness import Seed
from gamenight_server.games.simple21.rules import CARDS, draw, outcomes
from gamenight_tools.arena.contest import Contest
from gamenight_tools.arena.intervals import differ
from gamenight_tools.arena.isolation.launcher import Spawner, quickest_launcher
from gamenight_tools.arena.isolation.supervisor import Supervisor
from gamenight_tools.arena.ranking import Ranking, rank
from gamenight_tools.arena.run import Arena
from gamenight_tools.arena.scoresheet import POINTS, Finish, Scoresheet
from gamenight_tools.arena.submissions.discovery import find_submissions

TWELVE = range(9, 21)
CLASSES: list[tuple[Sequence[int], int]] = [
    (TWELVE, 200),
    (TWELVE, 20),
    ((12, 15, 17, 19), 100),
    ((15, 16), 200),
    ((15, 21), 100),
    ((15, 21), 20),
]
"""The totals at which the strategies stop, and the matches for each pair."""


def write_class(folder: Path, stops: Sequence[int]) -> None:
    for stop in stops:
        move = f"'take' if state.view['total'] < {stop} else 'pass'"
        (folder / f"{stop}.py").write_text(f"def choose(state):\n    return {{'move': {move}}}\n")


def speed(folder: Path, runs: int = 3) -> None:
    write_class(folder, TWELVE)
    report = folder / "report.json"
    flags = ["--matches=200", f"--json={report}", f"--html={folder / 'report.html'}"]
    for run in range(runs):
        load, started = os.getloadavg()[0], time.perf_counter()
        command = [sys.executable, "-m", "gamenight", "arena", str(folder), f"--seed={run}", *flags]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        seconds, result = time.perf_counter() - started, json.loads(report.read_text())
        forfeits = sum(row["forfeits"] for row in result["ranking"])
        print(f"{result['matches']:,} matches, {forfeits} forfeits: {seconds:.1f} s", end="")
        print(f" on {os.cpu_count()} cores, from a load average of {load:.1f}")


def no_fork(folder: Path) -> None:
    """As on Windows and macOS."""
    write_class(folder, TWELVE)
    arena = Arena(paths=[folder], matches=200, seed=0)
    load, started = os.getloadavg()[0], time.perf_counter()
    contest = arena.contest(find_submissions([folder]))
    with Supervisor(Spawner(), contest.confinement) as supervisor:
        ranking = arena.play(contest, supervisor)
    seconds = time.perf_counter() - started
    print(f"{ranking.matches:,} matches: {seconds:.1f} s, from a load average of {load:.1f}")


@cache
def final_totals(stop: int, total: int = 0, cards: int = 0) -> dict[int, float]:
    if cards >= 2 and total >= stop:
        return {total: 1.0}
    chances = dict[int, float]()
    for card in CARDS:
        for final, chance in final_totals(stop, total + card, cards + 1).items():
            chances[final] = chances.get(final, 0) + chance / len(CARDS)
    return chances


def true_score(stop: int, stops: Sequence[int]) -> float:
    return fmean(
        sum(
            own_chance * rival_chance * POINTS[outcomes([own, theirs])[0]]
            for own, own_chance in final_totals(stop).items()
            for theirs, rival_chance in final_totals(rival).items()
        )
        for rival in stops
        if rival != stop
    )


def rank_without_processes(contest: Contest) -> Ranking:
    """The arena's own deals and its own ranking, with the cards counted out directly."""
    totals: dict[tuple[int, int, str], int] = {}
    sheets = [Scoresheet.of(leg) for leg in contest.legs()]
    for sheet in sheets:
        for deal in sheet.leg.deals:
            hands = [(deal, seat, entrant.name) for seat, entrant in enumerate(sheet.leg.seats)]
            for hand in hands:
                if hand not in totals:
                    setup = contest.setup(sheet.leg, deal)
                    seed = Seed.of_match(setup.secret, setup.entropies)
                    totals[hand] = final_total(seed, hand[1], int(hand[2]))
            ends = outcomes([totals[hand] for hand in hands])
            sheet.finishes.append(tuple(Finish(outcome, 0) for outcome in ends))
    return rank(contest, sheets)


def final_total(seed: Seed, seat: int, stop: int) -> int:
    total = cards = 0
    while cards < 2 or total < stop:
        total, cards = total + draw(seed, seat, cards), cards + 1
    return total


def judge_intervals(folder: Path, stops: Sequence[int], matches: int, seeds: int) -> str:
    write_class(folder, stops)
    arena = Arena(paths=[folder], matches=matches, seed=0)
    contest = arena.contest(find_submissions([folder]))
    with Supervisor(quickest_launcher(), contest.confinement) as supervisor:
        rankings = arena.play(contest, supervisor), rank_without_processes(contest)
    real, quick = ([(s.name, s.tally, s.low, s.high) for s in each.standings] for each in rankings)
    if real != quick:
        sys.exit("Counting the cards directly no longer gives the arena's own ranking.")
    truth = {str(stop): true_score(stop, stops) for stop in stops}
    covered, widths, misled = Counter[str](), [], []
    for seed in range(seeds):
        standings = rank_without_processes(replace(contest, seed=seed)).standings
        covered.update(s.name for s in standings if s.low <= truth[s.name] <= s.high)
        widths += [s.high - s.low for s in standings]
        for one, other in combinations(standings, 2):
            # With its true lead taken away, any that is found is a false alarm.
            lead = truth[one.name] - truth[other.name]
            misled.append(differ([one.shares[d] - other.shares[d] - lead for d in one.shares]))
    shares = [covered[name] / seeds for name in truth]
    return (
        f"{len(stops):>2} strategies, {stops[0]} to {stops[-1]}, {matches:>3} matches a pair: "
        f"covered {fmean(shares):.1%} ({min(shares):.1%} to {max(shares):.1%} by strategy), "
        f"± {fmean(widths) / 2:.1%}, false alarms {fmean(misled):.1%}"
    )


def intervals(folder: Path, seeds: int = 1000) -> None:
    for number, (stops, matches) in enumerate(CLASSES):
        (folder / str(number)).mkdir()
        print(judge_intervals(folder / str(number), stops, matches, seeds), flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        match sys.argv[1:]:
            case ["speed"]:
                speed(Path(scratch))
            case ["no-fork"]:
                no_fork(Path(scratch))
            case ["intervals", *seeds]:
                intervals(Path(scratch), *map(int, seeds))
            case _:
                sys.exit(__doc__)

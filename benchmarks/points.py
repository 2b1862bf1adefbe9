"""Whether farming can win an evening, under the present rule for points and the earlier one.

python -m benchmarks.points [--evenings 200]

Twelve honest members of different skill play for two hours, at random games and tables. Beside
them, for as long, each kind of farmer does one thing with a friend, as fast as it can be done.
Last, three friends play alone all evening, to show whether their points still move.
"""

import argparse
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import cycle, islice
from random import Random
from statistics import correlation, median

from gamenight_server.catalog import BUILT_IN
from gamenight_server.core.club.contests import usual_seconds
from gamenight_server.core.club.points import BY_LENGTH, BY_OUTCOME, Scorer
from gamenight_server.core.world.club_journal import Contest, Placing

HONEST = range(12)
FARMER, FRIEND = 100, 101
EVENING_SECONDS = 2 * 60 * 60
SPECS = {game.name: game.rules.spec for game in BUILT_IN}
FOR_TWO = [name for name, spec in SPECS.items() if spec.min_seats <= 2]
FARMS = {
    "standing at Blackjack": (["blackjack"], 3, False),
    "a friend throws Connect 4": (["connect4"], 10, False),
    "a friend resigns every game": (list(SPECS), 5, True),
    "a friend throws every game for two": (FOR_TWO, 60, False),
    "a friend throws the longest game for two": (["liars-dice"], 20, False),
}
"""Each has its games, the seconds that a match then takes, and whether the friend resigns."""


def _contest(game: str, best_first: Sequence[int], *, resigned: bool = False) -> Contest:
    placings = [
        Placing(id, place, "win" if place == 1 else "loss", gave_up=resigned and place > 1)
        for place, id in enumerate(best_first, 1)
    ]
    return Contest(0, 1, game, usual_seconds(SPECS[game], {}), placings)


def honest_evening(luck: Random, members: range = HONEST) -> Iterator[Contest]:
    """A member's number is their skill, and luck weighs about as much."""
    seconds = 0
    while seconds < EVENING_SECONDS:
        game = luck.choice(list(SPECS))
        fitting = range(SPECS[game].min_seats, SPECS[game].max_seats + 1)
        if not (sizes := [n for n in (2, 3, 4, 6, 12) if n in fitting and len(members) % n == 0]):
            continue
        seats, room = luck.choice(sizes), luck.sample(members, len(members))
        for at in range(0, len(room), seats):
            yield _contest(game, sorted(room[at : at + seats], key=lambda id: -luck.gauss(id, 4)))
        seconds += usual_seconds(SPECS[game], {}) + 60


def totals(rule: int, contests: Iterator[Contest]) -> Counter[int]:
    scorer, points = Scorer(rule), Counter[int]()
    for contest in contests:
        points.update({id: award.points for id, award in scorer.award(contest).items()})
    return points


def last_win(contests: Iterator[Contest]) -> int:
    scorer = Scorer(BY_LENGTH)
    return [scorer.award(each)[each.placings[0].player].points for each in contests][-1]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--evenings", type=int, default=200)
    seeds = range(parser.parse_args().evenings)
    for label, rule in (("The earlier rule", BY_OUTCOME), ("The present rule", BY_LENGTH)):
        evenings = [totals(rule, honest_evening(Random(seed))) for seed in seeds]
        best = [max(each.values()) for each in evenings]
        fit = median(correlation(HONEST, [each[id] for id in HONEST]) for each in evenings)
        print(f"{label}: the best honest member has a median of {median(best):.0f} points,")
        print(f"  and points correlate with skill by {fit:.2f}.")
        for farm, (games, seconds, resigned) in FARMS.items():
            played = islice(cycle(games), EVENING_SECONDS // seconds)
            contests = (_contest(game, (FARMER, FRIEND), resigned=resigned) for game in played)
            farmed = totals(rule, contests)[FARMER]
            won = sum(farmed > each for each in best)
            print(f"  {farm}: {farmed} points, which wins {won} of {len(best)} evenings")
    last = sorted(last_win(honest_evening(Random(seed), range(3))) for seed in seeds)
    print(f"Among three friends, the evening's last win earns a median of {median(last):.0f},")
    print(f"  and nothing on {last.count(0)} of {len(last)} evenings.")


if __name__ == "__main__":
    main()

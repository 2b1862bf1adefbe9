"""How well the house bots play, and what a move costs. docs/bots.md holds the figures.

    python benchmarks/bots.py --help

Every match is seeded by its number, so all but the times come out the same on each run.
"""

import argparse
import time
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from math import sqrt
from pathlib import Path
from statistics import fmean, stdev
from typing import Any

from gamenight_protocol.fairness import Seed
from gamenight_protocol.games import connect4 as connect4_wire
from gamenight_protocol.games.game2048 import GOAL
from gamenight_protocol.terms import LEVELS
from gamenight_server.bots.strategy import Situation
from gamenight_server.games.blackjack import Blackjack
from gamenight_server.games.blackjack import bots as blackjack
from gamenight_server.games.connect4 import Connect4
from gamenight_server.games.connect4 import bots as connect4
from gamenight_server.games.connect4.search import Position
from gamenight_server.games.game2048 import Game2048
from gamenight_server.games.game2048 import bots as game2048
from gamenight_server.games.rules import AnyRules
from gamenight_server.games.simple21 import Simple21
from gamenight_server.games.simple21 import bots as simple21

Choose = Callable[[Any], Any]

POSITION_SETS = ("Test_L3_R1", "Test_L2_R1", "Test_L1_R1", "Test_L2_R2")
SECONDS_PER_POSITION = 1.0


@dataclass
class Timed:
    """A strategy that notes the processor time of each move."""

    choose: Choose
    seconds: list[float] = field(default_factory=list)

    def __call__(self, situation: Any) -> Any:
        began = time.process_time()
        action = self.choose(situation)
        self.seconds.append(time.process_time() - began)
        return action

    def __str__(self) -> str:
        return f"{fmean(self.seconds) * 1e3:.2f} ms a move, at most {max(self.seconds) * 1e3:.1f}"


def play(
    rules: AnyRules,
    players: Sequence[Choose],
    number: int,
    until: Callable[[Any], bool] = lambda state: False,
    **given: object,
) -> Any:
    """The last state of match `number`. Who starts changes with the number."""
    options = rules.spec.read_options(given)
    seed = Seed(b"benchmark").derive(number)
    state = rules.start(options, len(players), seed.derive("deal"), number)
    moves = [0] * len(players)
    while (seats := rules.to_act(state)) and not until(state):
        seat = seats[0]
        view = rules.view(state, seat)
        legal = rules.legal_actions(view)
        action = players[seat](
            Situation(options, seat, view, legal, seed.derive(seat, moves[seat]))
        )
        assert action in legal
        state = rules.apply(state, seat, action)
        moves[seat] += 1
    return state


def outcomes(rules: AnyRules, players: Sequence[Choose], matches: int, **given: Any) -> list[str]:
    """The first seat's."""
    return [rules.result(play(rules, players, n, **given)).outcomes[0] for n in range(matches)]


def tally(results: Sequence[str]) -> str:
    return ", ".join(f"{results.count(outcome)} {outcome}" for outcome in ("win", "draw", "loss"))


def mean(values: Sequence[float], digits: int = 0) -> str:
    """With its 95% interval."""
    return f"{fmean(values):.{digits}f} ± {1.96 * stdev(values) / sqrt(len(values)):.{digits}f}"


def compare_in_one_seat(
    rules: AnyRules, entrants: dict[str, Choose], rivals: list[Choose], matches: int, **given: Any
) -> None:
    """Each entrant plays the same deals, so its lead over the one before is taken deal by deal."""
    print(f"{rules.spec.title}, {len(rivals) + 1} seats, {matches} matches", given or "")
    before: dict[str, list[str]] = {}
    for name, choose in entrants.items():
        timed = Timed(choose)
        results = outcomes(rules, [timed, *rivals], matches, **given)
        wins, losses = (100 * results.count(outcome) / matches for outcome in ("win", "loss"))
        print(f"  {name}: wins {wins:.2f}%, loses {losses:.2f}%; {timed}")
        for earlier, theirs in before.items():
            leads = [
                100 * ((a == "win") - (b == "win")) for a, b in zip(results, theirs, strict=True)
            ]
            print(f"    points of win rate over {earlier}: {mean(leads, 2)}")
        before[name] = results


def levels(module: Any) -> dict[str, Choose]:
    return {level: getattr(module, level) for level in LEVELS}


def copy_the_dealer(turn: blackjack.Turn) -> object:
    total = turn.view.counts[turn.seat].best_total
    return blackjack.play(turn, hit=total < turn.view.dealer_stands_on)


def hit_at_16(turn: blackjack.Turn) -> object:
    return blackjack.play(turn, hit=turn.view.counts[turn.seat].best_total <= 16)


def connect4_beginner(turn: connect4.Turn) -> connect4_wire.Action:
    """Takes a win, blocks a line of three, and otherwise drops a chip anywhere."""
    position = Position.of(turn.view.columns, turn.seat)
    urgent = [column for chips in position for column in position.columns_completing(chips)]
    return connect4_wire.Action(urgent[0]) if urgent else turn.luck.choice(turn.legal)


def corner_beginner(turn: game2048.Turn) -> object:
    """The first tip that anyone hears: keep pushing into one corner."""
    return min(turn.legal, key=lambda action: ("down", "left", "right", "up").index(action.move))


def measure_simple21(matches: int = 20_000) -> None:
    entrants = levels(simple21)  # normal is "take at 16 or less"
    for seats in (4, 2, 8):
        compare_in_one_seat(Simple21(), entrants, [simple21.normal] * (seats - 1), matches)
    print("Against easy rivals, whose habits hard does not expect:")
    compare_in_one_seat(Simple21(), entrants, [simple21.easy] * 3, matches)


def measure_blackjack(matches: int = 20_000) -> None:
    entrants = {"copy the dealer": copy_the_dealer, "beginner": hit_at_16, **levels(blackjack)}
    for stands_on in (18, 17):
        compare_in_one_seat(Blackjack(), entrants, [], matches, dealer_stands_on=stands_on)


def measure_connect4(matches: int = 200) -> None:
    for choose, rival, count in (
        (connect4_beginner, connect4.easy, matches),
        (connect4.normal, connect4.easy, matches),
        (connect4.hard, connect4.normal, max(1, matches // 5)),
    ):
        timed = Timed(choose)
        results = outcomes(Connect4(), [timed, rival], count)
        print(f"{choose.__name__} against {rival.__name__}: {tally(results)}; {timed}")


def solve_connect4(folder: Path, sample: int = 100) -> None:
    """Positions count as solved only if hard proves the published outcome within the time."""
    for name in POSITION_SETS:
        lines = (folder / name).read_text().splitlines()
        timed = Timed(connect4.think_hard)
        verdicts: Counter[str] = Counter()
        for line in lines[:sample] if name == "Test_L2_R2" else lines:
            columns, score = line.split()
            published = "win" if int(score) > 0 else "loss" if int(score) < 0 else "draw"
            found = timed(connect4_turn(columns)).outcome
            if found is None or timed.seconds[-1] > SECONDS_PER_POSITION:
                verdicts["unproved"] += 1
            else:
                verdicts["solved" if found == published else "WRONG"] += 1
        print(f"{name}: {dict(verdicts)}; {timed}")


def connect4_turn(columns: str) -> connect4.Turn:
    rules, options, seed = Connect4(), connect4_wire.Options(), Seed(b"benchmark")
    state = rules.start(options, 2, seed, 0)
    for ply, column in enumerate(columns):
        state = rules.apply(state, ply % 2, connect4_wire.Action(int(column) - 1))
    seat = len(columns) % 2
    view = rules.view(state, seat)
    return Situation(options, seat, view, rules.legal_actions(view), seed)


def play_2048_alone(name: str, choose: Choose, games: int, **given: Any) -> None:
    """A game stops at its first 2048 tile."""
    timed = Timed(choose)
    ends = [
        play(Game2048(), [timed], n, lambda state: state.players[0].highest >= GOAL, **given)
        for n in range(games)
    ]
    reached = sum(end.players[0].highest >= GOAL for end in ends)
    score = mean([end.players[0].score for end in ends])
    print(f"{name} {given or ''}: {reached} of {games} reach 2048, score {score}; {timed}")


def measure_2048(games: int = 50) -> None:
    for name, choose in {"beginner": corner_beginner, **levels(game2048)}.items():
        play_2048_alone(name, choose, games)


def measure_2048_hard_spawn(games: int = 50) -> None:
    for name, choose in levels(game2048).items():
        play_2048_alone(name, choose, games, spawn="hard")


def measure_2048_races(races: int = 40) -> None:
    for size in (4, 3, 8):
        for choose, rival in ((game2048.normal, game2048.easy), (game2048.hard, game2048.normal)):
            timed = Timed(choose)
            results = outcomes(Game2048(), [timed, rival], races, size=size)
            print(f"size {size}, {choose.__name__} against {rival.__name__}:", end=" ")
            print(f"{tally(results)}; {timed}")


BENCHMARKS: dict[str, Callable[..., None]] = {
    "simple21": measure_simple21,
    "blackjack": measure_blackjack,
    "connect4": measure_connect4,
    "connect4-solve": solve_connect4,
    "2048": measure_2048,
    "2048-hard-spawn": measure_2048_hard_spawn,
    "2048-races": measure_2048_races,
}


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure the house bots.")
    parser.add_argument("benchmark", choices=BENCHMARKS)
    parser.add_argument("--count", type=int, help="matches to play, if not the usual number")
    parser.add_argument("--positions", type=Path, help="the folder of Pascal Pons's test sets")
    given = parser.parse_args()
    if given.count is not None and given.count < 2:
        parser.error("--count must be 2 or more")
    arguments = [given.count] if given.count else []
    if given.benchmark == "connect4-solve":
        if not given.positions or not all((given.positions / n).is_file() for n in POSITION_SETS):
            parser.error(f"--positions must name a folder with {', '.join(POSITION_SETS)}")
        arguments.insert(0, given.positions)
    BENCHMARKS[given.benchmark](*arguments)


if __name__ == "__main__":
    main()

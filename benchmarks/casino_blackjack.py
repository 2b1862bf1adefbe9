"""Casino Blackjack's house edge, and how well its bots play. docs/card-games.md has the figures.

    python -m benchmarks.casino_blackjack --help

Every hand is seeded by its number, so a run repeats, and `--first` takes one up where it stopped.
"""

import argparse
from collections import Counter
from collections.abc import Sequence
from math import sqrt

from gamenight_protocol.terms import LEVELS, Level
from gamenight_server.games import BotTurn, Seed
from gamenight_server.games.casino_blackjack import CasinoBlackjack
from gamenight_server.games.casino_blackjack.rules import State
from gamenight_server.games.casino_blackjack.spec import LEAST_BET, Action, Options

RULES = CasinoBlackjack()
SEED = Seed(b"benchmark")
BET = Action("bet", LEAST_BET)
ONE_HAND = Options(hands=1)


def play_on(state: State, levels: Sequence[Level]) -> State:
    while state.phase != "over":
        if not (seats := RULES.to_act(state)):
            state = RULES.time_up(state)
            continue
        seat, view = seats[0], RULES.view(state, seats[0])
        luck = state.seed.derive("bot", seat, state.events_so_far)
        turn = BotTurn(
            state.options, seat, view, RULES.legal_actions(view), luck, level=levels[seat]
        )
        state = RULES.apply(state, seat, RULES.choose_for_bot(turn))
    return state


def edge(level: Level, first: int, count: int) -> None:
    """The house's gain from a lone player, in per cent of the first bet."""
    losses: Counter[float] = Counter()
    for number in range(first, first + count):
        state = RULES.apply(RULES.start(ONE_HAND, 1, SEED.derive(number), 0), 0, BET)
        losses[100 * (ONE_HAND.chips - play_on(state, [level]).stacks[0]) / LEAST_BET] += 1
        if (played := number + 1 - first) % 500_000 == 0 or played == count:
            print(f"{level}, to hand {number}: the house wins {_mean(losses)}", flush=True)


def matches(first: int, count: int) -> None:
    """Default matches of two, in which each level has each seat on the same deals."""
    pairs: list[tuple[Level, Level]] = [("hard", "normal"), ("normal", "easy")]
    for pair in pairs:
        wins: Counter[float] = Counter()
        for number in range(first, first + count):
            start = RULES.start(Options(), 2, SEED.derive(number), 0)
            there, back = (RULES.result(play_on(start, levels)) for levels in (pair, pair[::-1]))
            wins[50 * [there.outcomes[0], back.outcomes[1]].count("win")] += 1
        print(f"{pair[0]} against {pair[1]}: wins {_mean(wins)}", flush=True)


def _mean(samples: Counter[float]) -> str:
    count = samples.total()
    mean = sum(value * times for value, times in samples.items()) / count
    variance = sum((value - mean) ** 2 * times for value, times in samples.items()) / (count - 1)
    error = sqrt(variance / count)
    return f"{mean:.3f}% ± {1.96 * error:.3f} (standard error {error:.3f})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["edge", "matches"])
    parser.add_argument("--level", choices=LEVELS, default="hard")
    parser.add_argument("--first", type=int, default=0, help="the number of the first deal")
    parser.add_argument("--count", type=int, help="5,500,000 hands for edge, or 5,000 deals")
    given = parser.parse_args()
    if given.what == "edge":
        edge(given.level, given.first, given.count or 5_500_000)
    else:
        matches(given.first, given.count or 5000)


if __name__ == "__main__":
    main()

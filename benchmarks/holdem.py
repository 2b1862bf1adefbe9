"""Hold'em's rules against pokerkit's, and how well its bots play. docs/card-games.md has figures.

    python -m benchmarks.holdem --help

Every hand is seeded by its number, so a run repeats, and `--first` takes one up where it stopped.
"""

import argparse
import time
from collections import Counter
from collections.abc import Callable, Sequence
from math import sqrt
from statistics import fmean, stdev

from gamenight_protocol.terms import Level
from gamenight_server.games import BotTurn, Seed
from gamenight_server.games.holdem import Holdem
from gamenight_server.games.holdem.bots import Turn
from gamenight_server.games.holdem.odds import starting_hands
from gamenight_server.games.holdem.ranking import as_bits
from gamenight_server.games.holdem.rules import State
from gamenight_server.games.holdem.spec import CALL, Action, Options
from tests.support.poker_referee import referee_hand

RULES = Holdem()
LEVELS: dict[str, Level] = {"easy": "easy", "normal": "normal", "hard": "hard"}
SHOVED_SHARE = 0.12
SCRIPTS: dict[str, Callable[[Turn], Action]] = {
    "call": lambda turn: CALL,
    "raise": lambda turn: next((each for each in turn.legal if each.to), CALL),
    "all-in": lambda turn: turn.legal[-1],
    "tight": lambda turn: turn.legal[
        -1 if starting_hands()[as_bits(turn.view.hole)] < SHOVED_SHARE else 0
    ],
}
PAIRS = [*(f"hard:{rival}" for rival in (*SCRIPTS, "normal")), "normal:easy"]


def referee(first: int, count: int) -> None:
    met: Counter[str] = Counter()
    for number in range(first, first + count):
        met += referee_hand(number)
        if met["hands"] % 10_000 == 0 or met["hands"] == count:
            print(f"To hand {number}: {dict(met)}", flush=True)


def play(players: Sequence[str], number: int, seconds: list[float]) -> State:
    """A default match. The cards depend on the number and the seat, and not on who sits there."""
    options, seed = Options(), Seed(b"benchmark").derive(number)
    state = RULES.start(options, len(players), seed.derive("deal"), number)
    while not state.over:
        if (seat := state.hand.turn) is None:
            state = RULES.time_up(state)
            continue
        view, luck = RULES.view(state, seat), seed.derive("bot", state.events_so_far)
        legal, level = RULES.legal_actions(view), LEVELS.get(players[seat], "easy")
        began, choose = time.process_time(), SCRIPTS.get(players[seat], RULES.choose_for_bot)
        action = choose(BotTurn(options, seat, view, legal, luck, level=level))
        if players[seat] == "hard":
            seconds.append(time.process_time() - began)
        state = RULES.apply(state, seat, RULES.open_move(view, action))
    return state


def duel(pair: str, seats: int, first: int, count: int) -> None:
    """One player sits among copies of the other, and plays each deal from every seat."""
    hero, rival = pair.split(":")
    wins, chips = [], []
    seconds: list[float] = []
    for number in range(first, first + count):
        tables = [[hero if s == seat else rival for s in range(seats)] for seat in range(seats)]
        results = [RULES.result(play(table, number, seconds)) for table in tables]
        wins.append(fmean(100 * (each.outcomes[s] == "win") for s, each in enumerate(results)))
        chips.append(fmean(each.scores[s] - Options().chips for s, each in enumerate(results)))
    cost = (
        f"; hard took {1e3 * fmean(seconds):.1f} ms, at most {1e3 * max(seconds):.0f}"
        if seconds
        else ""
    )
    print(f"{pair}, {seats} seats: won {_mean(wins)}%, chips {_mean(chips)}{cost}", flush=True)


def _mean(samples: Sequence[float]) -> str:
    return f"{fmean(samples):.1f} ± {1.96 * stdev(samples) / sqrt(len(samples)):.1f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["referee", "bots"])
    parser.add_argument("--first", type=int, default=0, help="the number of the first deal")
    parser.add_argument("--count", type=int, help="100,000 hands for referee, 200 deals for bots")
    parser.add_argument("--seats", type=int, default=2)
    parser.add_argument("--pairs", nargs="+", default=PAIRS, metavar="PLAYER:RIVAL")
    given = parser.parse_args()
    if given.what == "referee":
        referee(given.first, given.count or 100_000)
        return
    for pair in given.pairs:
        duel(pair, given.seats, given.first, given.count or 200)


if __name__ == "__main__":
    main()

"""How well the search plays the example games, and what a move costs. See docs/bots.md.

    python benchmarks/search.py --help

Every match is seeded by its number, so all but the times come out the same on each run. It exits
with 1 if the hard bot misses a target.
"""

import argparse
import sys
import time
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from hashlib import sha256
from math import comb
from pathlib import Path
from statistics import fmean
from typing import Any

from gamenight_protocol.codec import as_sent
from gamenight_protocol.errors import GamenightError
from gamenight_protocol.records import Move, Setup
from gamenight_protocol.terms import LEVELS
from gamenight_server.bots.plugin_bots import strategies_for
from gamenight_server.bots.strategy import Situation, Strategy, choose_at_random
from gamenight_server.core.match.match import Match
from gamenight_server.games import Rules, Seat
from gamenight_server.games.liars_dice import Action, LiarsDice, State
from gamenight_server.games.rules import AnyRules
from gamenight_server.plugins import load_file

EXAMPLES = Path(__file__).parents[1] / "examples"
MOST_SECONDS_PER_MOVE = 1.0
LEAST_SHARE_OF_LIARS_DICE = 0.8


class SearchedDice(LiarsDice):
    """Without its own bots, and the pauses that the search cannot follow."""

    deadline = Rules.deadline
    choose_for_bot = Rules.choose_for_bot

    def apply(self, state: State, seat: Seat, action: Action) -> State:
        return self.time_up(super().apply(state, seat, action))

    def estimate_for_bot(self, state: State) -> tuple[int, ...]:
        return state.dice_left


@dataclass
class Series:
    """The first seat's results, and the processor time of each of its moves."""

    outcomes: Counter[str] = field(default_factory=Counter)
    thinking: list[float] = field(default_factory=list)
    preparing: list[float] = field(default_factory=list)
    """The part of a move that falls to the server's event loop."""

    def __str__(self) -> str:
        tally = ", ".join(f"{self.outcomes[each]} {each}" for each in ("win", "draw", "loss"))
        return (
            f"{tally}; {fmean(self.thinking):.3f} s a move, at most {max(self.thinking):.3f}; "
            f"{fmean(self.preparing) * 1e3:.2f} ms on the loop"
        )


def by_the_odds(turn: Situation[Any, Any, Any]) -> Any:
    """For Liar's Dice: makes the bid or call that is likeliest to be right, and never bluffs."""
    view = turn.view
    unseen = sum(view.dice_left) - len(view.your_dice)

    def chance_of(bid: Any) -> float:
        needed = max(0, bid.count - view.your_dice.count(bid.face))
        ways = sum(comb(unseen, n) * 5 ** (unseen - n) for n in range(needed, unseen + 1))
        return float(ways / 6**unseen)

    return max(
        turn.luck.shuffled(turn.legal),
        key=lambda move: 1 - chance_of(view.bids[-1]) if move.move == "call" else chance_of(move),
    )


def play(rules: AnyRules, name: str, rival: str, matches: int) -> Series:
    """Every other seat is a rival's. Who starts changes from match to match."""
    known = {"random": Strategy(choose_at_random), "odds": Strategy(by_the_odds)}
    known |= {str(level): strategy for level, strategy in strategies_for(rules).items()}
    names = [name, *[rival] * (rules.spec.min_seats - 1)]
    series = Series()
    for number in range(matches):
        match = dealt(rules, names, number)
        while not match.result:
            seat = match.to_act[0]
            strategy, began = known[names[seat]], time.process_time()
            situation = match.situation_for(seat, strategy)
            prepared = time.process_time()
            action = strategy.choose(situation)
            if seat == 0:
                series.preparing.append(prepared - began)
                series.thinking.append(time.process_time() - prepared)
            assert action in situation.legal
            match.play(Move(seat, action))
        series.outcomes[match.result.outcomes[0]] += 1
    print(f"{rules.spec.name}, {name} against {rival}: {series}", flush=True)
    return series


def dealt(rules: AnyRules, names: list[str], number: int) -> Match:
    setup = Setup(
        match=number,
        room="",
        game=rules.spec.name,
        rules_version=rules.spec.version,
        options=as_sent(rules.spec.options()),
        players=names,
        round=number,
        secret=sha256(b"benchmark %d" % number).digest(),
        entropies=[],
    )
    match = Match(rules, setup)
    match.deal()
    return match


def against_random(rules: AnyRules, matches: int) -> Series:
    """Plays every level, and gives the hard one's results."""
    return [play(rules, level, "random", matches) for level in LEVELS][-1]


def tictactoe(matches: int = 500) -> bool:
    hard = against_random(load_file(EXAMPLES / "tictactoe.py")[0], matches)
    return not hard.outcomes["loss"] and max(hard.thinking) < MOST_SECONDS_PER_MOVE


def liars_dice(matches: int = 100) -> bool:
    hard = against_random(SearchedDice(), matches)
    wins_enough = hard.outcomes["win"] >= LEAST_SHARE_OF_LIARS_DICE * matches
    return wins_enough and max(hard.thinking) < MOST_SECONDS_PER_MOVE


def levels(matches: int = 40) -> bool:
    for rules in (load_file(EXAMPLES / "tictactoe.py")[0], SearchedDice()):
        play(rules, "normal", "easy", matches)
        play(rules, "hard", "normal", matches)
    play(rules, "hard", "odds", matches)
    return True


BENCHMARKS: dict[str, Callable[..., bool]] = {
    "tictactoe": tictactoe,
    "liars-dice": liars_dice,
    "levels": levels,
}


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure the bots that plug-ins get.")
    parser.add_argument("benchmark", help=f"{', '.join(BENCHMARKS)}, or a game's Python file")
    parser.add_argument("--count", type=int, help="matches to play, if not the usual number")
    given = parser.parse_args()
    if given.count is not None and given.count < 1:
        parser.error("--count must be 1 or more")
    if run := BENCHMARKS.get(given.benchmark):
        if not run(*[given.count] if given.count else []):
            sys.exit("The hard bot missed a target.")
        return
    try:
        games = load_file(Path(given.benchmark))
    except GamenightError as error:
        parser.error(str(error))
    for rules in games:
        against_random(rules, given.count or 10)


if __name__ == "__main__":
    main()

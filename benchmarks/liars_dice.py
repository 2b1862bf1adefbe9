"""How well the house bots play Liar's Dice. See docs/card-games.md.

    python -m benchmarks.liars_dice hard odds --count 200

Every match is seeded by its number, so all but the times come out the same on each run.
"""

import argparse
from statistics import fmean

from benchmarks.bots import Timed, mean
from benchmarks.search import by_the_odds
from gamenight_protocol.terms import LEVELS
from gamenight_server.bots.plugin_bots import strategies_for
from gamenight_server.bots.strategy import Situation
from gamenight_server.games import Seed
from gamenight_server.games.liars_dice import LiarsDice

RULES = LiarsDice()
PLAYERS = {"odds": by_the_odds} | {level: strategies_for(RULES)[level].choose for level in LEVELS}


def wins(players: list[Timed], seat: int, number: int) -> bool:
    seed, options = Seed(b"benchmark").derive(number), RULES.spec.options()
    state = RULES.start(options, len(players), seed, round=0)
    while to_act := RULES.to_act(state):
        view = RULES.view(state, mover := to_act[0])
        luck, legal = seed.derive("bot", view.round, len(view.bids)), RULES.legal_actions(view)
        action = players[mover](Situation(options, mover, view, legal, luck))
        assert action in legal
        state = RULES.time_up(RULES.apply(state, mover, action))
    return RULES.result(state).outcomes[seat] == "win"


def contest(name: str, rival: str, seats: int, deals: int) -> None:
    """One player meets a table of rivals, and plays each deal from every seat."""
    one, other = Timed(PLAYERS[name]), Timed(PLAYERS[rival])
    tables = [[one if each == seat else other for each in range(seats)] for seat in range(seats)]
    shares = [
        100 * fmean(wins(table, seat, number) for seat, table in enumerate(tables))
        for number in range(deals)
    ]
    print(f"{name} wins {mean(shares, 1)}% of {deals * seats} matches of {seats} against {rival}.")
    print(f"{name}: {one}. {rival}: {other}.")


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure the house bots of Liar's Dice.")
    parser.add_argument("player", choices=PLAYERS)
    parser.add_argument("rival", choices=PLAYERS)
    parser.add_argument("--seats", type=int, choices=range(2, 7), default=2)
    parser.add_argument("--count", type=int, default=200, help="deals to play")
    given = parser.parse_args()
    if given.count < 2:
        parser.error("--count must be 2 or more")
    contest(given.player, given.rival, given.seats, given.count)


if __name__ == "__main__":
    main()

"""Hearts against an outside referee, and its house bots against rivals. See docs/card-games.md.

    python -m benchmarks.hearts referee
    python -m benchmarks.hearts hard ducker --count 100

Every deal is seeded by its number, so all but the times come out the same on each run.
"""

import argparse
from collections.abc import Callable
from statistics import fmean
from typing import Any

from msgspec.structs import replace

from benchmarks.bots import Timed, mean
from gamenight_protocol.terms import LEVELS
from gamenight_server.bots.plugin_bots import strategies_for
from gamenight_server.bots.search.tree import best_move
from gamenight_server.bots.strategy import Situation
from gamenight_server.games import Rules, Seat, Seed
from gamenight_server.games.hearts import Hearts, passing
from gamenight_server.games.hearts.rules import State, deal
from gamenight_server.games.hearts.spec import SEATS, Action, Options, View, height, playable

Turn = Situation[Options, Action, View]

SEARCH_WORK = 80_000
"""With this much, the search takes longer for a hand than the hard bot does."""


class OneHand(Hearts):
    """With no pauses, which the search cannot follow."""

    deadline = Rules.deadline

    def apply(self, state: State, seat: Seat, action: Action) -> State:
        state = super().apply(state, seat, action)
        return self.time_up(state) if state.phase == "trick" else state


RULES = OneHand()


def ducker(turn: Turn) -> Action:
    """It passes its highest cards, leads its lowest, and plays its highest that loses the trick."""
    view = turn.view
    if not view.trick:
        return Action(passing.highest(view.hand))
    cards, led = sorted(playable(view)[0], key=height), view.trick.cards
    losing = [c for c in cards if led and replace(view.trick, cards=(*led, c)).winner != turn.seat]
    return Action(("QS" if "QS" in losing else losing[-1] if losing else cards[0],))


def search(turn: Turn) -> Any:
    return best_move(RULES, turn, SEARCH_WORK)


PLAYERS: dict[str, Callable[[Turn], Any]] = {
    **{level: strategies_for(Hearts())[level].choose for level in LEVELS},
    "ducker": ducker,
    "search": search,
}


def points(players: list[Timed], number: int) -> tuple[int, ...]:
    """What one hand adds to each seat's score. The ways of passing take turns."""
    seed = Seed(b"benchmark").derive(number)
    state = deal(State(seed, limit=1, number=number))
    while to_act := RULES.to_act(state):
        seat, view = to_act[0], RULES.view(state, to_act[0])
        luck, legal = (
            seed.derive("bot", seat, len(view.hand), view.phase),
            RULES.legal_actions(view),
        )
        guess = RULES.redeal(state, seat, luck.derive("guess"))
        action = players[seat](Situation(Options(1), seat, view, legal, luck, guess, len(SEATS)))
        state = RULES.apply(state, seat, RULES.open_move(view, action))
    return state.scores


def duel(name: str, rival: str, deals: int) -> None:
    """Two of each sit crosswise. Every deal is played again with the seats exchanged."""
    one, other = Timed(PLAYERS[name]), Timed(PLAYERS[rival])
    own, theirs = [], []
    for number in range(deals):
        first, second = points([one, other] * 2, number), points([other, one] * 2, number)
        own.append(fmean(first[0::2] + second[1::2]))
        theirs.append(fmean(first[1::2] + second[0::2]))
    lead = mean([b - a for a, b in zip(own, theirs, strict=True)], 2)
    print(
        f"{name} {fmean(own):.2f} and {rival} {fmean(theirs):.2f} points a hand: a lead of {lead}"
    )
    print(f"{deals} deals. {name}: {one}. {rival}: {other}.")


def referee(hands: int) -> None:
    from tests.server.games.hearts.referee import compare_hand

    moons = sum(map(compare_hand, range(hands)))
    print(
        f"{hands:,} hands agree with OpenSpiel in every legal card and point. {moons} were moons."
    )


def main() -> None:
    parser = argparse.ArgumentParser(description="Check Hearts, or measure its house bots.")
    parser.add_argument("player", choices=["referee", *PLAYERS])
    parser.add_argument("rival", nargs="?", choices=PLAYERS, default="ducker")
    parser.add_argument("--count", type=int, help="10,000 hands, or 200 deals, unless given")
    given = parser.parse_args()
    if given.count is not None and given.count < 2:
        parser.error("--count must be 2 or more")
    if given.player == "referee":
        referee(given.count or 10_000)
    else:
        duel(given.player, given.rival, given.count or 200)


if __name__ == "__main__":
    main()

"""House bots for Blackjack."""

from collections import Counter, defaultdict
from collections.abc import Callable
from functools import cache
from itertools import chain
from typing import Final, TypeAlias

from gamenight_protocol.games.blackjack import HIT, STAND, TARGET, Action, Options, View
from gamenight_server.games.blackjack.hands import ACE, DECK, POINTS, best_total
from gamenight_server.games.blackjack.rules import OUTCOMES, reason_for
from gamenight_server.games.rules import BaseTurn

Turn: TypeAlias = BaseTurn[Options, Action, View]

WORTH: Final = {"win": 1, "draw": 0, "loss": -1}
WEAK_DEALER: Final = range(2, 7)


def easy(turn: Turn) -> Action:
    """Stops at a total that is drawn at random each turn, and never looks at the dealer."""
    limit = turn.luck.choice(range(9, 21))
    return play(turn, hit=turn.view.counts[turn.seat].best_total <= limit)


def normal(turn: Turn) -> Action:
    """The usual rule of thumb: take no risk while the dealer is likely to go over."""
    limit = 11 if turn.view.dealer_total in WEAK_DEALER else 16
    return play(turn, hit=turn.view.counts[turn.seat].best_total <= limit)


def hard(turn: Turn) -> Action:
    """Makes the move that is worth more, by the odds of the cards that are not on the table."""
    count = turn.view.counts[turn.seat]
    by_hitting, by_standing = _prospects(turn.view)(count.total, count.aces > 0)
    return play(turn, hit=by_hitting > by_standing)


def play(turn: Turn, *, hit: bool) -> Action:
    """Hit if that is wanted and allowed, else stand, and count aces as is best."""
    count = turn.view.counts[turn.seat]
    if count.stage == "choosing_aces":
        return Action("aces", count.best_high)
    return HIT if hit and not count.over else STAND


def _prospects(view: View) -> Callable[[int, bool], tuple[float, float]]:
    """What hitting and standing are worth to a hand, given its low total and if it has an ace.

    Every card still to come is given the same odds as the next. Taking each out of the deck in
    turn would be too slow for the event loop.
    """
    odds = _unseen_odds(view)
    dealer = _dealer_odds(view, odds)

    @cache
    def standing(total: int) -> float:
        return sum(
            chance * WORTH[OUTCOMES[reason_for(total, dealers)]]
            for dealers, chance in dealer.items()
        )

    @cache
    def prospects(low_total: int, has_ace: bool) -> tuple[float, float]:
        if low_total > TARGET:
            return WORTH["loss"], WORTH["loss"]
        hitting = sum(
            chance * max(prospects(low_total + points, has_ace or points == ACE))
            for points, chance in odds.items()
        )
        return hitting, standing(best_total(low_total, has_ace))

    return prospects


def _dealer_odds(view: View, odds: dict[int, float]) -> dict[int, float]:
    """The chance of each total that the dealer may end on."""
    face_up = POINTS[view.dealer[0]]
    hands = defaultdict(float, {(face_up, face_up == ACE): 1.0})
    finals: defaultdict[int, float] = defaultdict(float)
    while hands:
        # The lowest hand first, as no other can still turn into it.
        low_total, has_ace = lowest = min(hands)
        reached, total = hands.pop(lowest), best_total(low_total, has_ace)
        if total >= view.dealer_stands_on:
            finals[min(total, TARGET + 1)] += reached
            continue
        for points, chance in odds.items():
            hands[low_total + points, has_ace or points == ACE] += reached * chance
    return finals


def _unseen_odds(view: View) -> dict[int, float]:
    seen = set(chain(view.dealer, *view.hands))
    unseen = Counter(POINTS[card] for card in DECK if card not in seen)
    return {points: cards / (len(DECK) - len(seen)) for points, cards in unseen.items()}

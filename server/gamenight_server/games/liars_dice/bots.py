"""The house bots of Liar's Dice. Each knows only its own view.

Easy and normal go by the odds, easy loosely. Normal also half believes what its rivals bid. Hard
works out from their bids what each cup may hold, and how the next player would answer each bid.
All of them bluff now and then, since a player who never does can be read.
"""

from bisect import bisect
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import cache, lru_cache
from itertools import accumulate, product
from math import comb, exp
from operator import mul
from typing import Final, NamedTuple, TypeAlias

from gamenight_server.games import BotTurn, Seat
from gamenight_server.games.liars_dice.spec import (
    CALL,
    FACES,
    Action,
    Cup,
    Options,
    View,
    first_with_dice,
)

LOOSENESS: Final = {"easy": 0.2, "normal": 0.05, "hard": 0.015}
"""A move whose chance is less by this much is made about a third as often."""
RIVALS_LOOSENESS: Final = 0.12
RIVALS_BLUFFS: Final = 0.01
"""The least chance that hard gives a rival of making any one bid, whatever their dice."""

_STEPS: Final = 10**6


class Claim(NamedTuple):
    """A bid without its bidder. A higher one compares as greater."""

    least: int
    face: int


Move: TypeAlias = Claim | None
"""None is the call."""
ByCup: TypeAlias = Sequence[float]
"""A number for each of the cups that `_cups` lists."""


def choose(turn: BotTurn[Options, Action, View]) -> Action:
    view = turn.view
    last = _last_claim(view)
    if turn.level == "hard":
        chances = _Reading(view, turn.seat).chances(last)
    else:
        total, known = sum(view.dice_left), view.your_dice
        believed = _believed(view, turn.seat) if turn.level == "normal" else ()
        plain, trusting = (_by_the_odds(dice, total, last) for dice in (known, known + believed))
        chances = {move: (plain[move] + trusting[move]) / 2 for move in plain}
    bounds = list(accumulate(_weights(chances.values(), LOOSENESS[turn.level])))
    move = list(chances)[bisect(bounds, bounds[-1] * turn.luck.below(_STEPS, "move") / _STEPS)]
    return Action("bid", *move) if move else CALL


def likeliest(view: View) -> Action:
    """The bid or call that is likeliest to be right."""
    chances = _by_the_odds(view.your_dice, sum(view.dice_left), _last_claim(view))
    move = max(chances, key=chances.__getitem__)
    return Action("bid", *move) if move else CALL


def _last_claim(view: View) -> Claim | None:
    return Claim(view.bids[-1].count, view.bids[-1].face) if view.bids else None


def _believed(view: View, seat: Seat) -> Cup:
    """A die for each rival, of the face that they bid on last."""
    return tuple({bid.seat: bid.face for bid in view.bids if bid.seat != seat}.values())


@cache
def _raises(total: int, last: Claim | None) -> list[Claim]:
    """The bids worth a thought: none that is far below the likely count, and no wild leap."""
    likely, floor = total // len(FACES), last.least if last else 1
    counts = range(max(floor, likely - 1), min(max(floor + 1, likely + 2), total) + 1)
    return [bid for bid in map(Claim._make, product(counts, FACES)) if not last or bid > last]


@cache
def _at_least(count: int, dice: int) -> float:
    """The chance that so many of these dice show one given face."""
    ways = sum(comb(dice, n) * 5 ** (dice - n) for n in range(max(count, 0), dice + 1))
    return float(ways / 6**dice)


def _by_the_odds(known: Cup, total: int, last: Claim | None) -> dict[Move, float]:
    """The chance that each move is right, for a player who knows just these dice."""

    def chance(bid: Claim) -> float:
        return _at_least(bid.least - known.count(bid.face), total - len(known))

    chances: dict[Move, float] = {bid: chance(bid) for bid in _raises(total, last)}
    return chances | ({None: 1 - chance(last)} if last else {})


def _weights(chances: Iterable[float], looseness: float) -> list[float]:
    return _normalised([exp(chance / looseness) for chance in chances])


def _normalised(weights: ByCup) -> list[float]:
    total = sum(weights)
    return [weight / total for weight in weights]


@cache
def _cups(dice: int) -> Mapping[Cup, int]:
    """Each cup of so many dice, with the number of ways to roll it."""
    return Counter(tuple(sorted(roll)) for roll in product(FACES, repeat=dice))


@lru_cache(maxsize=128)
def _answers(dice: int, total: int, last: Claim | None) -> Mapping[Move, ByCup]:
    """How likely a rival is to make each move, by what is in their cup."""
    odds = [_by_the_odds(cup, total, last) for cup in _cups(dice)]
    weights = (_weights(chances.values(), RIVALS_LOOSENESS) for chances in odds)
    return dict(zip(odds[0], zip(*weights, strict=True), strict=True))


class _Reading:
    """What one seat can tell of the other cups, from the bids of this round."""

    def __init__(self, view: View, seat: Seat) -> None:
        self._view, self._total = view, sum(view.dice_left)
        self._next = first_with_dice(view.dice_left, seat + 1)
        rivals = [each for each, dice in enumerate(view.dice_left) if dice and each != seat]
        self._beliefs = {rival: self._belief_in(rival) for rival in rivals}
        self._elsewhere = {face: self._count_elsewhere(face) for face in FACES}
        self._truths: dict[Claim, ByCup] = {}

    def chances(self, last: Claim | None) -> dict[Move, float]:
        """For each move, the chance of not losing a die in this round."""
        chances: dict[Move, float] = {bid: self._after(bid) for bid in _raises(self._total, last)}
        return chances | ({None: 1 - self._holds(last, self._beliefs[self._next])} if last else {})

    def _after(self, bid: Claim) -> float:
        belief, risk = self._beliefs[self._next], 0.0
        for answer, likelihood in _answers(
            self._view.dice_left[self._next], self._total, bid
        ).items():
            cups = list(map(mul, belief, likelihood))
            if answer is None:
                risk += sum(cups) - self._holds(bid, cups)
                continue
            # The bot would then call, or make its best small raise. At a full table it seldom must.
            raises = _raises(self._total, answer)[: len(FACES)]
            risks = [self._holds(answer, cups), *(sum(cups) - self._holds(r, cups) for r in raises)]
            risk += min(risks) / len(self._beliefs)
        return 1 - risk

    def _holds(self, bid: Claim, cups: ByCup) -> float:
        """The chance that the bid is true, and that the next player has one of these cups."""
        if bid not in self._truths:
            wanted, others = (
                bid.least - self._view.your_dice.count(bid.face),
                self._elsewhere[bid.face],
            )
            self._truths[bid] = [
                sum(others[max(wanted - cup.count(bid.face), 0) :])
                for cup in _cups(self._view.dice_left[self._next])
            ]
        return sum(map(mul, cups, self._truths[bid]), 0.0)

    def _belief_in(self, rival: Seat) -> ByCup:
        dice, last = self._view.dice_left[rival], None
        belief: ByCup = list(_cups(dice).values())
        for bid in self._view.bids:
            claim = Claim(bid.count, bid.face)
            if bid.seat == rival and (likelihood := _answers(dice, self._total, last).get(claim)):
                belief = [
                    b * (each + RIVALS_BLUFFS) for b, each in zip(belief, likelihood, strict=True)
                ]
            last = claim
        return _normalised(belief)

    def _count_elsewhere(self, face: int) -> list[float]:
        """The chance of each count of a face, in the cups of the rivals but the next."""
        counts = [1.0]
        for rival, belief in self._beliefs.items():
            if rival != self._next:
                dice = self._view.dice_left[rival]
                before, counts = counts, [0.0] * (len(counts) + dice)
                for cup, chance in zip(_cups(dice), belief, strict=True):
                    for count, earlier in enumerate(before, start=cup.count(face)):
                        counts[count] += chance * earlier
        return counts

"""House bots for hold'em.

Each weighs its chance at a showdown against the price of going on. Easy guesses that chance
roughly and hates to fold. Normal takes rivals to hold any two cards. Hard narrows their hands by
how they have bet, in this hand and all match, and bluffs those who can fold.
"""

from math import prod
from typing import Final, TypeAlias

from gamenight_server.games import BotTurn, Seat
from gamenight_server.games.holdem.odds import Range, equity, starting_hands
from gamenight_server.games.holdem.ranking import as_bits
from gamenight_server.games.holdem.spec import CALL, FOLD, Action, Options, Tally, View

Turn: TypeAlias = BotTurn[Options, Action, View]

DEALS: Final = {"easy": 20, "normal": 150, "hard": 400}
USUAL_HABITS: Final = Tally(folds=2, checks=1, calls=1, raises=1)
"""A rival is taken to have played so before the match, so that one move proves little."""
OPENING_SHARES: Final = (0.35, 0.7, 0.42, 0.28, 0.22, 0.18, 0.15, 0.13, 0.12)
"""The share of hands that is worth the first raise, by how many players are still to act."""
SHORT_STACK_BLINDS: Final = 10
STRONG_SHARE: Final = 0.2
"""Before the flop, only these starting hands are worth a third of a stack that is not short."""
NARROWEST_SHARE: Final = 0.04
WILD_RATE: Final = 0.45
"""A rival who raises at more of their turns than this will seldom let a weak hand steal."""


class _Spot:
    """One decision, with the sums that every level needs."""

    def __init__(self, turn: Turn) -> None:
        view = self.view = turn.view
        assert view.price is not None
        self.seat, self.level = turn.seat, turn.level
        self.luck = turn.luck
        self.roll = turn.luck.below(1000, "mix") / 1000
        """From 0 to 1. It varies the play, so that a bet does not give the hand away."""
        self.call, self.raises = view.price.call, view.price.raises
        self.rivals = [seat for seat in view.live if seat != turn.seat]
        chips = [stack + bet for stack, bet in zip(view.stacks, view.bets, strict=True)]
        self.depth = min(chips[turn.seat], max(chips[seat] for seat in self.rivals))
        """The most that it can lose in this round."""
        self.is_short = self.depth <= SHORT_STACK_BLINDS * view.big_blind
        self.rank = starting_hands()[as_bits(view.hole)]
        self.is_unopened = not view.board and max(view.bets) <= view.big_blind
        stake = view.staked[turn.seat] + self.call
        self.pot_odds = self.call / max(
            1, sum(min(each, stake) for each in view.staked) + self.call
        )
        self.risk = self.call / view.stacks[turn.seat]
        self.give_up = FOLD if self.call else CALL

    def equity(self, rivals: list[Range]) -> float:
        return equity(self.view.hole, self.view.board, rivals, DEALS[self.level], self.luck)

    def raise_by(self, *sizes: str) -> Action:
        """The first of these sizes that there is, or everything if that would leave little."""
        if not self.raises:
            return CALL
        amounts = [self.raises[size] for size in (*sizes, "Least", "All in") if size in self.raises]
        if amounts[0] <= self.depth / 2:
            return Action("raise", amounts[0])
        return Action("raise", max(self.depth, min(self.raises.values())))

    def may_stake(self, chips: int) -> bool:
        is_free = bool(self.view.board) or self.is_short or self.rank < STRONG_SHARE
        return is_free or chips < self.depth / 3


def choose(turn: Turn) -> Action:
    return {"easy": _easy, "normal": _normal, "hard": _hard}[turn.level](_Spot(turn))


def _easy(spot: _Spot) -> Action:
    chance = spot.equity([Range()])
    if chance > 0.8:
        return spot.raise_by("Least")
    return CALL if chance > spot.pot_odds / 2 + 0.4 * spot.risk else spot.give_up


def _normal(spot: _Spot) -> Action:
    if spot.is_unopened:
        if spot.rank < 0.15:
            return spot.raise_by("Pot")
        return CALL if spot.rank < 0.5 and spot.may_stake(spot.call) else spot.give_up
    chance = spot.equity([Range()] * len(spot.rivals))
    if _lead(chance, len(spot.rivals)) > (0.65 if spot.call else 0.4):
        return spot.raise_by("Half pot")
    is_worth_it = chance > spot.pot_odds + 0.05 + 0.1 * spot.risk and spot.may_stake(spot.call)
    return CALL if is_worth_it else spot.give_up


def _hard(spot: _Spot) -> Action:
    if spot.is_unopened:
        return _open(spot)
    view = spot.view
    # Most of those who have yet to put in a chip of their own will fold.
    rivals = [s for s in spot.rivals if view.board or view.preflop[s] != Tally()] or spot.rivals
    chance = spot.equity([_range_of(view, seat) for seat in rivals])
    lead, all_fold = _lead(chance, len(rivals)), _chance_that_all_fold(spot)
    if spot.call:
        if lead > (0.5 if view.board else 0.2) and spot.may_stake(spot.depth):
            return spot.raise_by("Pot", "Half pot")
        # With cards to come, a hand will often have to pay again to see them.
        margin = 0.06 * spot.risk if len(view.board) == 5 or spot.risk == 1 else 0.06
        return CALL if chance > spot.pot_odds + margin and spot.may_stake(spot.call) else FOLD
    if lead > 0.15 + 0.3 * all_fold:
        is_large = spot.roll < lead - all_fold
        return spot.raise_by("Pot", "Half pot") if is_large else spot.raise_by("Half pot")
    # A bet of half the pot pays if it wins one time in three. A draw has a second way to win.
    if all_fold > 1 / 3 and spot.roll < 0.25 + chance:
        bluff = spot.raise_by("Half pot")
        return bluff if (bluff.to or 0) < spot.depth else CALL
    return CALL


def _open(spot: _Spot) -> Action:
    """Before anyone has raised, position counts for more than the exact odds."""
    view = spot.view
    to_act = sum(view.plays[seat] is None for seat in spot.rivals)
    callers = len(spot.rivals) - to_act
    share = OPENING_SHARES[to_act] / (1 + callers / 2)
    if any(_rates(view, seat)[0] > WILD_RATE for seat in spot.rivals):
        share = min(share, STRONG_SHARE)
    if spot.is_short:
        return spot.raise_by("All in") if spot.rank < 0.8 * share else spot.give_up
    if spot.rank < share:
        action = spot.raise_by("Pot" if callers else "Half pot")
        return action if spot.may_stake(action.to or 0) else CALL
    is_cheap = callers > 0 and spot.call < view.big_blind
    return CALL if spot.rank < share * (2 if is_cheap else 1.3 if callers else 1) else spot.give_up


def _lead(chance: float, rivals: int) -> float:
    """From 0 for an even share of the pot to 1 for all of it."""
    even = 1 / (rivals + 1)
    return (chance - even) / (1 - even)


def _rates(view: View, seat: Seat) -> tuple[float, float]:
    """How often the seat raises, and how often it folds to a bet."""
    seen, usual = view.habits[seat], USUAL_HABITS
    folds, raises = seen.folds + usual.folds, seen.raises + usual.raises
    calls, checks = seen.calls + usual.calls, seen.checks + usual.checks
    return raises / (folds + checks + calls + raises), folds / (folds + calls + raises)


def _range_of(view: View, seat: Seat) -> Range:
    """Someone who raises one time in five is taken to raise with the best fifth of their hands."""
    raising, folding = _rates(view, seat)

    def share(moves: Tally) -> float:
        # A second raise says less than the first, as it is mostly made with the same hands.
        raised = raising ** ((moves.raises + 1) / 2) if moves.raises else 1
        return max(NARROWEST_SHARE, float(raised * (1 - folding) ** moves.calls))

    return Range(share(view.preflop[seat]), share(view.postflop[seat]))


def _chance_that_all_fold(spot: _Spot) -> float:
    view = spot.view
    return prod(_rates(view, seat)[1] if view.stacks[seat] else 0 for seat in spot.rivals)

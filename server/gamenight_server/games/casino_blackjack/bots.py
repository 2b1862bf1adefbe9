"""House bots for Casino Blackjack."""

from collections.abc import Mapping
from typing import Final, TypeAlias

from gamenight_server.games import BotTurn
from gamenight_server.games.casino_blackjack.hands import (
    ACE,
    POINTS,
    Hand,
    in_play,
    is_soft,
    total,
)
from gamenight_server.games.casino_blackjack.spec import (
    DOUBLE,
    HIT,
    LEAST_BET,
    SPLIT,
    STAND,
    Action,
    Options,
    View,
)

Turn: TypeAlias = BotTurn[Options, Action, View]
Chart: TypeAlias = Mapping[int, range]
"""By the player's points: the dealer's cards against which a move is made. An ace is 11."""


def _against(lowest: int, highest: int) -> range:
    return range(lowest, highest + 1)


ANY_CARD: Final = _against(2, 11)
WEAK_CARD: Final = _against(2, 6)

# Basic strategy for four to eight decks, a dealer who stands on soft 17, and doubling after splits.
SPLITS: Final[Chart] = {
    ACE: ANY_CARD,
    2: _against(2, 7),
    3: _against(2, 7),
    4: _against(5, 6),
    6: WEAK_CARD,
    7: _against(2, 7),
    8: ANY_CARD,
    9: _against(2, 9),
}
HARD_DOUBLES: Final[Chart] = {9: _against(3, 6), 10: _against(2, 9), 11: _against(2, 10)}
SOFT_DOUBLES: Final[Chart] = {
    13: _against(5, 6),
    14: _against(5, 6),
    15: _against(4, 6),
    16: _against(4, 6),
    17: _against(3, 6),
    18: _against(3, 6),
}
LAST_HANDS: Final = 3
"""With this many to go, a hard bot that is behind bets enough to pass the leader."""


def choose(turn: Turn) -> Action:
    view = turn.view
    if view.phase == "bet":
        return Action("bet", min(max(_bet(turn), LEAST_BET), view.stacks[turn.seat]))
    hands = view.hands[turn.seat]
    play = {"easy": _by_feel, "normal": _by_rule_of_thumb, "hard": _by_the_book}[turn.level]
    return play(turn, hands[in_play(hands)], total(view.dealer))


def _bet(turn: Turn) -> int:
    stacks, own = turn.view.stacks, turn.view.stacks[turn.seat]
    if turn.level == "easy":
        return _rounded(own // turn.luck.choice([20, 10, 5], "bet"))
    rivals = [chips for s, chips in enumerate(stacks) if s != turn.seat and s not in turn.view.out]
    behind = max(rivals, default=turn.options.chips) - own
    if turn.level == "hard" and turn.options.hands - turn.view.number <= LAST_HANDS and behind >= 0:
        # The leader may win this hand too.
        return _rounded(behind + (own + behind) // 8)
    return _rounded(own // (10 if turn.level == "normal" else 20))


def _rounded(chips: int) -> int:
    return chips - chips % LEAST_BET


def _by_feel(turn: Turn, hand: Hand, dealer: int) -> Action:
    """Never doubles or splits, and pays no heed to the dealer's card."""
    return HIT if total(hand.cards) < turn.luck.choice(range(13, 19), "nerve") else STAND


def _by_rule_of_thumb(turn: Turn, hand: Hand, dealer: int) -> Action:
    points = total(hand.cards)
    if SPLIT in turn.legal and POINTS[hand.cards[0]] in (ACE, 8):
        return SPLIT
    if DOUBLE in turn.legal and points == 11:
        return DOUBLE
    return HIT if points < (12 if dealer in WEAK_CARD else 17) else STAND


def _by_the_book(turn: Turn, hand: Hand, dealer: int) -> Action:
    points, soft, first = total(hand.cards), is_soft(hand.cards), POINTS[hand.cards[0]]
    if SPLIT in turn.legal and dealer in SPLITS.get(first, ()) and (first, dealer) != (9, 7):
        return SPLIT
    if DOUBLE in turn.legal and dealer in (SOFT_DOUBLES if soft else HARD_DOUBLES).get(points, ()):
        return DOUBLE
    if soft:
        return HIT if points < (18 if dealer <= 8 else 19) else STAND
    return HIT if points < (13 if dealer <= 3 else 12 if dealer in WEAK_CARD else 17) else STAND

"""House bots for Simple 21."""

from collections import defaultdict
from collections.abc import Mapping
from functools import cache, lru_cache
from math import prod
from typing import Final, TypeAlias

from gamenight_protocol.games.simple21 import PASS, TAKE, TARGET, Action, Event, View
from gamenight_protocol.games.spec import BaseOptions
from gamenight_protocol.terms import Seat
from gamenight_server.games.rules import BaseTurn
from gamenight_server.games.simple21.rules import CARDS

Turn: TypeAlias = BaseTurn[BaseOptions, Action, View]
Odds: TypeAlias = Mapping[int, float]

CARD_ODDS: Final[Odds] = {card: CARDS.count(card) / len(CARDS) for card in CARDS}
TAKE_CHANCE: Final[Odds] = {
    12: 0.93,
    13: 0.88,
    14: 0.82,
    15: 0.75,
    16: 0.68,
    17: 0.2,
    18: 0.1,
    19: 0.03,
}
"""How likely a rival is thought to be to take a card, at the totals where people differ."""
BLUNDER_CHANCE: Final = 0.01
"""The chance of a senseless move. Were it 0, one such move would rule out every hidden card."""


def easy(turn: Turn) -> Action:
    """Stops at a total that is drawn at random each turn."""
    return TAKE if sum(turn.view.hand) <= turn.luck.choice(range(8, 20)) else PASS


def normal(turn: Turn) -> Action:
    return TAKE if sum(turn.view.hand) <= 16 else PASS


def hard(turn: Turn) -> Action:
    """Guesses where each rival will end up, and makes the move more likely to beat them all."""
    view = turn.view
    rivals = [_final_odds(view, seat) for seat in range(len(view.passed)) if seat != turn.seat]
    win_chance: dict[int, float] = {}
    moves = {}
    # Every total is worked out, so that the time taken says nothing of the hidden card.
    for total in range(TARGET, 0, -1):
        by_passing = prod(_chance_to_beat(rival, total) for rival in rivals)
        by_taking = sum(odds * win_chance.get(total + card, 0) for card, odds in CARD_ODDS.items())
        win_chance[total] = max(by_passing, by_taking)
        moves[total] = TAKE if by_taking > by_passing else PASS
    return moves.get(sum(view.hand), PASS)


def _chance_to_beat(rival: Odds, total: int) -> float:
    return 1 - sum(rival.get(final, 0) for final in range(total, TARGET + 1))


def _final_odds(view: View, rival: Seat) -> Odds:
    finals: defaultdict[int, float] = defaultdict(float)
    for card, odds in _hidden_card_odds(view, rival).items():
        total = card + view.visible_totals[rival]
        for final, chance in ({total: 1} if view.passed[rival] else _played_out(total)).items():
            finals[final] += odds * chance
    return finals


def _hidden_card_odds(view: View, rival: Seat) -> Odds:
    """Bayes's rule: a card is as likely as it makes the rival's moves."""
    weights = dict(CARD_ODDS)
    showing = None
    for event in view.events:
        if event.seat == rival and event.move != "over":
            for card in weights:
                weights[card] *= _likelihood(event, card, showing)
            showing = event.visible_total
    whole = sum(weights.values())
    return {card: weight / whole for card, weight in weights.items()}


@lru_cache(maxsize=4096)
def _likelihood(event: Event, hidden: int, showing_before: int | None) -> float:
    if event.move == "pass":
        return 1 - _chance_of_taking(hidden + event.visible_total)
    if showing_before is not None:
        return _chance_of_taking(hidden + showing_before)
    # An event gives only the total after it, so a first take may have come from any dealt card.
    return sum(
        odds * _chance_of_taking(hidden + dealt) * CARD_ODDS.get(event.visible_total - dealt, 0)
        for dealt, odds in CARD_ODDS.items()
    )


def _chance_of_taking(total: int) -> float:
    return TAKE_CHANCE.get(
        total, 1 - BLUNDER_CHANCE if total < min(TAKE_CHANCE) else BLUNDER_CHANCE
    )


@cache
def _played_out(total: int) -> Odds:
    """Where a rival who holds this total ends up. Those who go over are left out."""
    if total > TARGET:
        return {}
    taking = _chance_of_taking(total)
    finals = defaultdict(float, {total: 1 - taking})
    for card, odds in CARD_ODDS.items():
        for final, chance in _played_out(total + card).items():
            finals[final] += taking * odds * chance
    return finals

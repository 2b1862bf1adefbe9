"""The house bots of Hearts. Each knows only its own view.

Normal plays by rules of thumb, and easy forgets them for one card in three. Hard deals out the
unseen cards many times, and tries each of its own against players who follow those rules.
"""

from typing import Final, NamedTuple

from gamenight_server.games import BotTurn, Seat, Seed
from gamenight_server.games.hearts import passing
from gamenight_server.games.hearts.playout import CARD, Table, bits
from gamenight_server.games.hearts.spec import SEATS, Action, Options, View, gains_for, playable
from gamenight_server.games.hearts.unseen import Unseen

CARELESS_CARDS_PER_100: Final = 35
DEALS_BY_ROUND: Final = (12, 24, 48)
"""After each round of so many deals, the worse half of the plans is dropped."""
USUAL_CARD_BONUS: Final = 0.1
"""In points. Where no card matters much, the usual one looks the least odd."""
MOON_MARGIN: Final = 3
"""The playouts do not defend against a moon as people do, so it must look this much better."""
ALARMING_POINTS: Final = 4
"""A rival who has this many, and all so far, may be shooting the moon."""


def choose(turn: BotTurn[Options, Action, View]) -> Action:
    view, luck = turn.view, turn.luck
    if turn.level == "easy" and view.phase == "pass":
        return Action(passing.highest(view.hand))
    if turn.level == "easy" and luck.below(100, "careless") < CARELESS_CARDS_PER_100:
        return luck.choice(turn.legal)
    if turn.level == "hard" and view.phase == "play" and len(turn.legal) > 1:
        return Action((_by_playouts(view, turn.seat, luck),))
    return by_rules_of_thumb(view)


def by_rules_of_thumb(view: View) -> Action:
    if view.phase == "pass":
        return Action(passing.safest(view.hand))
    return Action((CARD[Table(view).duck(bits(view.hand))],))


class _Plan(NamedTuple):
    card: int
    shoots: bool = False


def _by_playouts(view: View, seat: Seat, luck: Seed) -> str:
    table, unseen, hand = Table(view), Unseen(view), bits(view.hand)
    usual, suspect = table.duck(hand), _suspect(view, seat)
    handicaps = {_Plan(card): 0.0 for card in table.distinct(bits(playable(view)[0]), hand)}
    handicaps[_Plan(usual)] = -USUAL_CARD_BONUS
    if view.taken[seat] == sum(view.taken):
        handicaps[_Plan(table.grab(hand), shoots=True)] = MOON_MARGIN
    costs, plans = dict.fromkeys(handicaps, 0.0), list(handicaps)
    for round, deals in enumerate(DEALS_BY_ROUND if len(plans) > 1 else ()):
        for number in range(deals):
            hands = list(map(bits, unseen.deal(luck.derive(round, number))[0]))
            for plan in plans:
                after = table.copy()
                after.play(plan.card)
                shooter = seat if plan.shoots else suspect if number % 2 else None
                gains = gains_for(after.play_out(hands, shooter))
                costs[plan] += gains[seat] - sum(gains) / len(SEATS) + handicaps[plan]
        plans = sorted(plans, key=costs.__getitem__)[: max((len(plans) + 1) // 2, 2)]
    return CARD[plans[0].card]


def _suspect(view: View, seat: Seat) -> Seat | None:
    most = max(view.taken)
    leader = view.taken.index(most)
    return leader if leader != seat and most == sum(view.taken) >= ALARMING_POINTS else None

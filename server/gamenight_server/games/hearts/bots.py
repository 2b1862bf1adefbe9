"""The house bots of Hearts. Each knows only its own view.

Normal plays by rules of thumb, and easy forgets them for one card in three. Hard deals out the
unseen cards many times, and tries each of its own against players who follow those rules.
"""

from typing import Final

from gamenight_server.games import BotTurn, Seat, Seed
from gamenight_server.games.hearts import passing
from gamenight_server.games.hearts.playout import BIT, CARD, Table, bits
from gamenight_server.games.hearts.spec import SEATS, Action, Options, View, gains_for, playable
from gamenight_server.games.hearts.unseen import Unseen

CARELESS_CARDS_PER_100: Final = 35
DEALS: Final = 120
TRIAL_DEALS: Final = 20
"""If none of this many ends in the bot's own moon, it stops looking for one."""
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


def _by_playouts(view: View, seat: Seat, luck: Seed) -> str:
    table, unseen, (cards, _) = Table(view), Unseen(view), playable(view)
    suspect = _suspect(view, seat)
    ducking = dict.fromkeys(cards, 0.0)
    shooting = dict.fromkeys(cards if view.taken[seat] == sum(view.taken) else (), 0.0)
    moons = 0

    def cost(card: str, hands: list[int], shooter: Seat | None) -> float:
        """The points that the bot gains, beyond the table's mean."""
        after = table.copy()
        after.play(BIT[card])
        gains = gains_for(after.play_out(hands, shooter))
        return gains[seat] - sum(gains) / len(SEATS)

    for number in range(DEALS):
        hands = list(map(bits, unseen.deal(luck.derive(number))[0]))
        for card in ducking:
            ducking[card] += cost(card, hands, suspect if number % 2 else None)
        for card in shooting:
            outcome = cost(card, hands, seat)
            shooting[card] += outcome + MOON_MARGIN
            moons += outcome < -13
        if number == TRIAL_DEALS and moons < TRIAL_DEALS / 4:
            shooting.clear()
    # Where no card matters, the usual one looks the least odd.
    ducking[by_rules_of_thumb(view).cards[0]] -= DEALS / 20
    return min([*ducking.items(), *shooting.items()], key=lambda each: each[1])[0]


def _suspect(view: View, seat: Seat) -> Seat | None:
    most = max(view.taken)
    leader = view.taken.index(most)
    return leader if leader != seat and most == sum(view.taken) >= ALARMING_POINTS else None

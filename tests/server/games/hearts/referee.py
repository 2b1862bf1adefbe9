"""One hand of Hearts, played at once under our rules and OpenSpiel's."""

from random import Random

import pyspiel

from gamenight_server.games import DECK, RANKS, Seed
from gamenight_server.games.hearts.playout import CARD, Table, bits
from gamenight_server.games.hearts.rules import Hearts, State, deal
from gamenight_server.games.hearts.spec import ALL_POINTS, SEATS, Action

GAME = pyspiel.load_game("hearts")
RULES = Hearts()
NUMBERS = {card: 4 * RANKS.index(card[0]) + "CDHS".index(card[1]) for card in DECK}


def compare_hand(number):
    """Returns whether someone shot the moon. In every third hand a seat tries to."""
    luck, shooter = Random(number), 0 if number % 3 == 0 else None
    ours, theirs = deal(State(Seed(b"referee"), 200, number)), GAME.new_initial_state()
    theirs.apply_action(ours.pass_to)
    for cards in zip(*ours.hands, strict=True):
        for card in cards:
            theirs.apply_action(NUMBERS[card])
    while ours.phase != "tally":
        if not (to_act := RULES.to_act(ours)):
            ours = RULES.time_up(ours)
            continue
        seat, view = to_act[0], RULES.view(ours, to_act[0])
        passing = view.phase == "pass"
        legal = view.hand if passing else [each.cards[0] for each in RULES.legal_actions(view)]
        assert seat == theirs.current_player(), number
        assert sorted(NUMBERS[card] for card in legal) == theirs.legal_actions(), number
        cards = luck.sample(legal, 3 if passing else 1)
        if seat == shooter and not passing:
            cards = [CARD[Table(view).grab(bits(view.hand))]]
        ours = RULES.apply(ours, seat, RULES.open_move(view, Action(tuple(cards))))
        for card in cards:
            theirs.apply_action(NUMBERS[card])
    assert theirs.is_terminal(), number
    assert [ALL_POINTS - ours.scores[seat] for seat in SEATS] == theirs.returns(), number
    return ALL_POINTS in ours.taken

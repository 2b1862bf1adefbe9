import pytest

from gamenight_protocol.games.blackjack import HIT, STAND, Action, Options
from gamenight_server.games.blackjack.bots import easy, hard, normal
from gamenight_server.games.blackjack.hands import DECK
from gamenight_server.games.blackjack.rules import Blackjack, deal
from tests.support.situations import play_out, situation_of, wins

RULES = Blackjack()


def dealt(cards, stands_on=17):
    """Two cards for each seat, and then the dealer's face-up one."""
    top = cards.split()
    deck = [*top, *(card for card in DECK if card not in top)]
    return deal(deck, len(top) // 2, Options(stands_on))


@pytest.mark.parametrize(
    ("cards", "move"),
    [
        ("TS 3H 6D", STAND),
        ("TS 3H 7D", HIT),
        ("TS 2H 2D", HIT),
        ("TS 7H AD", STAND),
        ("AS 6H 6D", HIT),
        ("AS 7H 7D", STAND),
        ("AS 7H 9D", HIT),
        ("AS KH TD", STAND),
    ],
)
def test_hard_agrees_with_basic_strategy_under_casino_rules(cards, move):
    assert hard(situation_of(RULES, dealt(cards))) == move


def test_hard_counts_the_cards_in_other_hands():
    assert hard(situation_of(RULES, dealt("TS 6H KS KH KD KC QS QH TD"))) == HIT
    assert hard(situation_of(RULES, dealt("TS 6H 5S 5H 5D 4C 4S 4H TD"))) == STAND


def test_hard_risks_less_against_a_dealer_who_must_draw_on_17():
    moves = [hard(situation_of(RULES, dealt("TS 6H 7D", stands_on))) for stands_on in (17, 18)]
    assert moves == [HIT, STAND]


@pytest.mark.parametrize("bot", [easy, normal, hard])
def test_every_level_counts_its_aces_as_is_best(bot):
    state = RULES.apply(dealt("AS AH 9D"), 0, STAND)
    assert bot(situation_of(RULES, state)) == Action("aces", 1)


@pytest.mark.parametrize("stands_on", [17, 18])
def test_all_levels_play_at_a_full_table(stands_on):
    players = [easy, normal, hard, easy, normal, hard, hard]
    for number in range(20):
        assert len(play_out(RULES, players, number, dealer_stands_on=stands_on).scores) == 7


def test_each_level_wins_more_than_the_one_below():
    by_easy, by_normal, by_hard = (wins(RULES, [bot], 1500) for bot in (easy, normal, hard))
    assert by_easy < by_normal < by_hard

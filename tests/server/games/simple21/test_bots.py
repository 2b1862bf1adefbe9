import pytest

from gamenight_protocol.fairness import Seed
from gamenight_protocol.games.simple21 import PASS, TAKE, Event
from gamenight_server.games.simple21.bots import easy, hard, normal
from gamenight_server.games.simple21.rules import Simple21, State
from tests.support.situations import play_out, situation_of, wins

RULES = Simple21()


def holding(total, rival_shows=(10,), rival_did=()):
    events = tuple(Event(1, move, showing) for move, showing in rival_did)
    passed = any(event.move != "take" for event in events)
    state = State(Seed(b""), (10, 5), ((total - 10,), rival_shows), (False, passed), 0, events)
    return situation_of(RULES, state)


def test_normal_takes_at_16_or_less():
    assert [normal(holding(total)) for total in (16, 17)] == [TAKE, PASS]


def test_hard_passes_at_15_against_a_rival_who_shows_19_and_is_probably_over():
    assert hard(holding(15, (10, 9), [("take", 19), ("pass", 19)])) == PASS


def test_hard_passes_at_12_against_a_rival_who_has_visibly_gone_over():
    assert hard(holding(12, (10, 5, 10), [("take", 15), ("take", 25), ("over", 25)])) == PASS


def test_hard_reads_a_pass_as_a_good_hidden_card():
    assert hard(holding(15, (9,), [("pass", 9)])) == TAKE
    assert hard(holding(15, (4,), [("pass", 4)])) == PASS
    assert hard(holding(17, (10,), [("pass", 10)])) == TAKE
    assert hard(holding(17, (10,))) == PASS


@pytest.mark.parametrize("seats", range(2, 9))
def test_all_levels_play_at_a_table_of_any_size(seats):
    players = ([hard, easy, normal] * 3)[:seats]
    for number in range(10):
        assert len(play_out(RULES, players, number).scores) == seats


def test_each_level_wins_more_than_the_one_below():
    by_easy, by_normal, by_hard = (wins(RULES, [bot, normal], 1500) for bot in (easy, normal, hard))
    assert by_easy < by_normal < by_hard

from itertools import chain, permutations

import pytest
from msgspec.structs import replace

from gamenight_protocol.codec import encode
from gamenight_protocol.terms import LEVELS
from gamenight_server.games import DECK, BotTurn, Illegal
from gamenight_server.games.hearts import Hearts
from gamenight_server.games.hearts.rules import State, deal
from gamenight_server.games.hearts.spec import SEATS, Action, Options, Trick, in_order
from gamenight_server.games.hearts.unseen import Unseen
from tests.support.party_play import scene_of, states_of_a_match
from tests.support.rules import legal, play, seed, start

RULES = Hearts()
SUITED = tuple(DECK[first : first + 13] for first in range(0, 52, 13))
"""Seat 0 holds all the clubs, and so takes every trick."""


def card(name):
    return Action((name,))


def playing(hands, leader=0, **fields):
    hands = tuple(in_order(hand.split() if isinstance(hand, str) else hand) for hand in hands)
    return State(seed(), 50, 3, hands, ((),) * 4, phase="play", trick=Trick(leader), **fields)


def late_in_a_hand(*hands, leader=0, taken=(0, 0, 0, 0)):
    """All the cards that nobody holds have fallen, with everyone following suit."""
    state = playing(hands, leader, taken=taken)
    fallen = [each for each in DECK if not any(each in hand for hand in state.hands)]
    suits = ([each for each in fallen if each[1] == suit] for suit in "CDHS")
    return replace(state, tricks=tuple(Trick(0, tuple(cards)) for cards in suits if cards))


def played_out(state):
    while state.phase in ("play", "trick"):
        state = play(RULES, state, legal(RULES, state)[0]) if state.trick else RULES.time_up(state)
    return state


def bot_move(state, level, luck=0):
    view = RULES.view(state, seat := RULES.to_act(state)[0])
    turn = BotTurn(Options(), seat, view, RULES.legal_actions(view), seed(luck), level=level)
    return RULES.choose_for_bot(turn)


def test_legal_cards_and_points_agree_with_openspiel():
    pytest.importorskip("pyspiel")
    from tests.server.games.hearts.referee import compare_hand

    assert sum(map(compare_hand, range(120))) > 0, "No hand was a moon."


@pytest.mark.parametrize(("number", "receiver"), [(0, 1), (1, 3), (2, 2), (4, 1)])
def test_cards_go_left_right_and_across_once_all_have_passed(number, receiver):
    state = deal(State(seed(), 50, number))
    passed = state.hands[0][:3]
    for seat in SEATS:
        assert not RULES.view(state, receiver).received
        state = RULES.apply(state, seat, Action(state.hands[seat][:3]))
    view = RULES.view(state, receiver)
    assert (view.received, len(view.hand)) == (passed, 13)
    assert set(passed) < set(view.hand)


def test_the_fourth_hand_is_kept():
    assert legal(RULES, deal(State(seed(), 50, 3))) == [card("2C")]


def test_any_three_cards_may_be_passed_in_any_order():
    view = RULES.view(start(RULES, 4), 2)
    three = view.hand[1::5]
    assert {RULES.open_move(view, Action(each)) for each in permutations(three)} == {Action(three)}


@pytest.mark.parametrize(
    ("cards", "why"),
    [("2C 3C", "three different"), ("2C 2C 3C", "three different"), ("2C 3C AS", "that you hold")],
)
def test_a_bad_pass_is_refused_with_the_reason(cards, why):
    view = RULES.view(replace(start(RULES, 4), hands=SUITED), 0)
    with pytest.raises(Illegal, match=why):
        RULES.open_move(view, Action(tuple(cards.split())))


def test_a_card_out_of_turn_or_against_the_rules_is_refused_with_the_reason():
    state = late_in_a_hand("3C 2H", "4C 3H", "5C 4H", "6C 5H")
    after = play(RULES, state, card("3C"))
    for at, seat, name, why in [
        (state, 0, "2H", "No heart may be led"),
        (state, 1, "4C", "not your turn"),
        (after, 1, "3H", "follow suit"),
    ]:
        with pytest.raises(Illegal, match=why):
            RULES.open_move(RULES.view(at, seat), card(name))


def test_a_full_trick_and_then_the_tally_stay_on_show():
    state = play(RULES, playing(SUITED), *map(card, ["2C", "2D", "2H", "2S"]))
    assert (RULES.to_act(state), RULES.deadline(state).seconds) == ((), 2.5)
    places = scene_of(RULES, state, 4, None).table
    assert [place.nodes[0].cards[0].emphasis for place in places] == ["win", None, None, None]
    state = played_out(state)
    assert (state.scores, RULES.deadline(state).seconds) == ((0, 26, 26, 26), 7)
    assert RULES.time_up(state).phase == "pass"


def test_the_hand_that_reaches_the_limit_ends_it_and_the_lowest_wins():
    state = played_out(playing(SUITED, scores=(30, 24, 0, 5)))
    assert RULES.deadline(state) is None
    verdict = RULES.result(state)
    assert (verdict.scores, verdict.places) == ((30, 50, 26, 31), [2, 4, 1, 3])


def test_whoever_has_gone_loses_and_the_last_one_left_wins():
    state = played_out(RULES.withdraw(playing(SUITED, scores=(0, 30, 25, 40)), 0))
    assert RULES.result(state).outcomes == ["loss", "loss", "win", "loss"]
    state = start(RULES, 4)
    for seat in (3, 0, 1):
        state = RULES.withdraw(state, seat)
    assert (RULES.to_act(state), RULES.result(state).outcomes[2]) == ((), "win")


def test_twin_hands_that_differ_only_in_what_is_hidden_send_the_same_bytes():
    states, differed = states_of_a_match(RULES, start(RULES, 4, limit=1), 4, 0), 0
    for step, state in enumerate(states):
        for viewer in (None, step % 4):
            twin = RULES.redeal(state, viewer, seed(step))
            differed += twin.hands != state.hands
            one, other = (
                encode((RULES.view(each, viewer), scene_of(RULES, each, 4, viewer)))
                for each in (state, twin)
            )
            assert one == other
    assert differed > 100


def test_an_imagined_deal_agrees_with_all_that_the_seat_has_seen():
    for step, state in enumerate(states_of_a_match(RULES, start(RULES, 4, limit=30), 4, 1)):
        if state.phase == "play":
            hands, _ = Unseen(RULES.view(state, 0)).deal(seed(step))
            assert list(map(len, hands)) == list(map(len, state.hands))
            assert sorted(chain(*hands)) == sorted(chain(*state.hands))
            receiver = state.pass_to
            assert set(state.passed[0]) & set(state.hands[receiver]) <= set(hands[receiver])
            for trick in state.tricks:
                for seat, played in trick.plays.items():
                    if played[1] != (led := trick.cards[0][1]):
                        assert led not in {each[1] for each in hands[seat]}


def test_the_rules_of_thumb_never_break_the_rules():
    for number in range(15):
        for state in states_of_a_match(RULES, start(RULES, 4, number, limit=1), 4, number):
            if state.phase == "play":
                assert bot_move(state, "normal") in legal(RULES, state)


@pytest.mark.parametrize("level", LEVELS[1:])
def test_a_bot_passes_an_unguarded_queen_and_drops_her_under_the_ace(level):
    hand = in_order(["2C", "3C", "4C", "5C", "2D", "3D", "4D", "2H", "3H", "4H", "2S", "QS", "KS"])
    state = start(RULES, 4)
    state = replace(state, hands=(hand, *state.hands[1:]))
    assert {"QS", "KS"} < set(bot_move(state, level).cards)
    state = late_in_a_hand("AS 3C", "QS 2S", "4C 5C", "6C 7C", taken=(5, 4, 4, 0))
    assert bot_move(play(RULES, state, card("AS")), level) == card("QS")


def test_the_rules_of_thumb_take_a_trick_to_stop_a_moon():
    state = late_in_a_hand("KH AC", "AH 2H", "3C 4C", "5C 6C", taken=(23, 0, 0, 0))
    assert bot_move(play(RULES, state, card("KH")), "normal") == card("AH")


def test_only_hard_goes_for_a_moon_that_is_there_for_the_taking():
    state = late_in_a_hand("5H 3C", "AH 4H", "4C 5C", "6C 7C", taken=(0, 23, 0, 0))
    state = play(RULES, state, card("5H"))
    assert (bot_move(state, "normal"), bot_move(state, "hard")) == (card("4H"), card("AH"))

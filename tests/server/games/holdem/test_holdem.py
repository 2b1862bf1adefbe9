from collections import Counter

import pytest
from msgspec.structs import replace

from gamenight_server.games import DECK, BotTurn, Facts, Illegal
from gamenight_server.games.holdem import hand, rules
from gamenight_server.games.holdem.ranking import hand_in_words
from gamenight_server.games.holdem.spec import CALL, FOLD, Action, Options
from tests.support.party_play import seed_of
from tests.support.poker_referee import RULES, referee_hand, table_with


def table(stacks, holes="", board="2C 7D 9H JS 3C"):
    """The last seat has the button. Seats 0 and 1 have the blinds, or 1 and 0 if they are alone."""
    holes, board = holes.split(), board.split()
    return table_with(stacks, holes + [c for c in DECK if c not in holes + board] + board)


def play(state, *moves):
    """A number is a raise to that amount."""
    for move in moves:
        (seat,) = RULES.to_act(state)
        action = Action("raise", move) if isinstance(move, int) else move
        state = RULES.apply(state, seat, RULES.open_move(RULES.view(state, seat), action))
    return state


def price(state):
    return RULES.view(state, state.hand.turn).price


def test_random_hands_come_out_as_in_pokerkit():
    met = sum(map(referee_hand, range(200)), Counter())
    assert all(met[kind] >= 10 for kind in ("heads-up", "short all-in", "side pot", "split pot"))


@pytest.mark.parametrize(
    ("function", "fault"),
    [
        ("price", lambda real: lambda h, s: real(replace(h, plays=(None,) * len(h.plays)), s)),
        ("_pay", lambda real: lambda h: real(replace(h, live=h.live[::-1]))),
    ],
    ids=["any all-in reopens the betting", "odd chips go to the button's right"],
)
def test_the_referee_finds_a_fault_where_pokerkit_has_its_own(monkeypatch, function, fault):
    module = rules if function == "price" else hand
    monkeypatch.setattr(module, function, fault(getattr(module, function)))
    with pytest.raises(AssertionError, match=r"the (raises|stacks), in hand"):
        list(map(referee_hand, range(200)))


def test_legal_is_fold_call_the_least_raise_the_pot_and_all_in():
    legal = RULES.legal_actions(RULES.view(table([1000] * 3), 2))
    assert legal == [FOLD, CALL, *(Action("raise", to) for to in (40, 70, 1000))]


@pytest.mark.parametrize(
    ("seat", "action", "reason"),
    [
        (2, Action("raise", 39), "least that you can make it is 40"),
        (2, Action("raise"), "least that you can make it is 40"),
        (2, Action("raise", 1001), "most that you can make it is 1,000"),
        (2, Action("call", 20), "Only a raise has an amount"),
        (0, Action("raise", 40), "not your turn"),
    ],
)
def test_a_wrong_move_is_refused_with_the_reason(seat, action, reason):
    with pytest.raises(Illegal, match=reason):
        RULES.open_move(RULES.view(table([1000] * 3), seat), action)


def test_a_big_blind_that_is_short_still_costs_the_others_a_whole_one():
    state = table([1000, 5, 1000])
    assert (price(state).call, price(state).raises["Least"]) == (20, 40)
    assert RULES.to_act(play(state, FOLD)) == ()


def test_an_all_in_below_the_least_bet_lets_nobody_who_has_checked_raise():
    state = play(table([1000, 25, 1000]), CALL, CALL, CALL, CALL, 5)
    assert price(state).raises["Least"] == 25
    assert price(play(state, CALL)).raises == {}


def test_short_all_ins_that_add_up_to_a_full_raise_reopen_the_betting():
    state = play(table([140, 180, 1000, 1000]), 100, CALL, 140, 180)
    assert price(state).raises["Least"] == 260


def test_odd_chips_go_one_each_to_the_winners_left_of_the_button():
    state = play(table([1000] * 4, board="AS KS QS JS TS"), 41, CALL, CALL, CALL)
    state = play(state, 20, CALL, CALL, FOLD, *[CALL] * 6)
    assert state.hand.won == (75, 75, 74, 0)


def test_an_all_in_is_dealt_out_street_by_street_and_the_showdown_stays():
    states = [play(table([100, 300], "AS AH KS KH"), 300, CALL)]
    while states[-1].hand.phase != "paid":
        states.append(RULES.time_up(states[-1]))
    assert RULES.view(states[0], None).shown == (("AS", "AH"), ("KS", "KH"))
    pauses = [(len(each.hand.board), RULES.deadline(each).seconds) for each in states]
    assert pauses == [(0, 2.5), (3, 2.5), (4, 2.5), (5, 7)]
    assert states[-1].hand.stacks == (200, 200)
    facts = Facts(seat=None, names=["Ann", "Bob"], to_act=(), legal=(), options=Options())
    scene = RULES.scene(RULES.view(states[-1], None), facts)
    assert scene.banner == "Ann wins with a pair of aces"


def test_a_hand_that_wins_uncalled_is_not_shown():
    view = RULES.view(play(table([1000] * 2), 100, FOLD), 0)
    assert (view.shown, view.stacks) == (((), ()), (980, 1020))


def test_the_blinds_move_on_and_rise():
    state, hands = RULES.start(Options(hands=11), 3, seed_of(1), 0), []
    while not state.over:
        hands.append((state.big, state.hand.big_blind))
        state = RULES.time_up(play(state, FOLD, FOLD))
    assert hands == [((2 + n) % 3, 20 if n < 5 else 30 if n < 10 else 50) for n in range(11)]


@pytest.mark.parametrize(("chips", "places"), [(100, [2, 3, 1]), (300, [2, 2, 1])])
def test_whoever_went_broke_with_more_chips_is_placed_higher(chips, places):
    state = play(table([300, chips, 1000], "KS KH QS QH AS AH"), 1000, CALL, CALL)
    while not state.over:
        state = RULES.time_up(state)
    verdict = RULES.result(state)
    assert (verdict.scores, verdict.places) == ((0, 0, 1300 + chips), places)


def test_a_leader_who_leaves_folds_is_dealt_no_more_and_comes_last():
    state = RULES.withdraw(play(table([5000, 100, 100]), CALL, 500), 0)
    state = RULES.time_up(play(state, FOLD))
    assert (state.hand.holes[0], sorted(state.hand.live)) == ((), [1, 2])
    state = RULES.withdraw(state, 1)
    assert state.over
    assert RULES.result(state).outcomes == ["loss", "loss", "win"]


def test_leaving_after_ones_last_move_changes_nothing():
    state = play(replace(table([1000] * 3), options=Options(hands=1)), FOLD)
    assert RULES.withdraw(state, 2) == state


@pytest.mark.parametrize(
    ("cards", "words"),
    [
        ("KS 6H", "king high"),
        ("6S 6H 2C 2D 9S 9H AC", "two pair, nines and sixes"),
        ("AS 2H 3C 4D 5S KH", "a straight to the five"),
        ("TS TH TC 4D 4S 4H", "a full house, tens over fours"),
        ("AS KS QS JS TS 9S", "a royal flush"),
    ],
)
def test_a_hand_has_its_usual_name(cards, words):
    assert hand_in_words(cards.split()) == words


def hard_moves(state):
    view = RULES.view(state, seat := state.hand.turn)
    legal = RULES.legal_actions(view)
    turns = (BotTurn(state.options, seat, view, legal, seed_of(n), level="hard") for n in range(3))
    return set(map(RULES.choose_for_bot, turns))


def test_hard_risks_its_stack_on_aces_and_not_on_king_six():
    assert hard_moves(table([1000] * 2, "2H 3H KS 6S")) == {Action("raise", 40)}
    assert hard_moves(play(table([1000] * 2, "KS 6S"), 1000)) == {FOLD}
    assert hard_moves(play(table([1000] * 2, "AS AH"), 1000)) == {CALL}


def test_hard_calls_down_a_rival_who_always_raises_but_not_a_careful_one():
    state = play(table([1000] * 2, "9S 5D", "2C KD 9H JS 3C"), *[CALL] * 7, 40)
    own, rival = state.habits
    assert hard_moves(replace(state, habits=(own, replace(rival, folds=40)))) == {FOLD}
    assert FOLD not in hard_moves(replace(state, habits=(own, replace(rival, raises=40))))

from collections import Counter

import pytest
from msgspec.structs import replace

from gamenight_protocol.games.simple21 import PASS, TAKE, Event
from gamenight_server.games.simple21.rules import Simple21, draw, outcomes
from tests.support.rules import legal, play, seed, start

RULES = Simple21()


def dealt(*hands):
    return replace(
        start(RULES, len(hands)),
        hidden=tuple(hand[0] for hand in hands),
        face_up=tuple(hand[1:] for hand in hands),
    )


def test_a_ten_is_four_times_as_likely_as_each_other_card():
    counts = Counter(draw(seed(n), n % 8, n % 5) for n in range(26_000))
    expected = dict.fromkeys(range(1, 10), 2_000) | {10: 8_000}
    assert counts.keys() == expected.keys()
    chi_squared = sum((counts[card] - due) ** 2 / due for card, due in expected.items())
    assert chi_squared < 27.9  # exceeded once in 1,000 at nine degrees of freedom


@pytest.mark.parametrize(
    ("totals", "expected"),
    [
        ([20, 19], "win loss"),
        ([20, 21], "loss win"),
        ([22, 2], "loss win"),
        ([18, 18, 17, 23], "draw draw loss loss"),
        ([21, 21, 21], "draw draw draw"),
        ([17, 17, 19], "loss loss win"),
        ([23, 23, 12], "loss loss win"),
        ([22, 25], "loss loss"),
        ([22, 22], "loss loss"),
    ],
)
def test_only_a_single_seat_closest_to_21_wins(totals, expected):
    assert outcomes(totals) == expected.split()


def test_a_pass_is_final_and_announced():
    state = play(RULES, dealt((1, 1), (1, 1)), PASS, TAKE)
    assert RULES.to_act(state) == (1,)
    assert RULES.view(state, None).events[0] == Event(0, "pass", 1)


def test_others_see_only_face_up_totals_until_the_end():
    state = dealt((9, 2, 3), (7, 10))
    own, spectators = RULES.view(state, 0), RULES.view(state, None)
    assert (own.hand, own.total, own.hands) == ((9, 2, 3), 14, None)
    assert (spectators.hand, spectators.visible_totals, spectators.hands) == ((), (5, 10), None)
    state = play(RULES, state, PASS, PASS)
    assert RULES.view(state, None).hands == ((9, 2, 3), (7, 10))
    assert RULES.result(state) == (["loss", "win"], [14, 17])


def test_going_over_is_secret():
    over, safe = (play(RULES, dealt((card, 5, 5), (2, 2)), TAKE, PASS) for card in (10, 1))
    over = replace(over, face_up=((10, 10), (2,)))
    safe = replace(safe, face_up=over.face_up)
    assert RULES.to_act(over) == RULES.to_act(safe) == (0,)
    assert legal(RULES, over) == [TAKE, PASS]
    assert RULES.view(over, 1) == RULES.view(safe, 1)


@pytest.mark.parametrize(("showing", "passed"), [(20, False), (21, True)])
def test_only_a_face_up_21_passes_a_seat_automatically(showing, passed):
    next_card = draw(seed(), 0, 3)
    state = play(RULES, dealt((10, 10, showing - 10 - next_card), (2, 2)), TAKE)
    view = RULES.view(state, None)
    assert (view.visible_totals[0], view.passed[0]) == (showing, passed)
    assert view.events[-1].move == ("over" if passed else "take")


def test_withdrawing_out_of_turn_is_passing_and_leaves_the_turn_alone():
    state = RULES.withdraw(start(RULES, 3), 1)
    assert RULES.to_act(state) == (0,)
    assert RULES.to_act(play(RULES, state, PASS)) == (2,)


def test_a_rematch_rotates_who_starts():
    assert [RULES.to_act(start(RULES, 3, round=n))[0] for n in range(4)] == [0, 1, 2, 0]

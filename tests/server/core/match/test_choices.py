import sys
from dataclasses import replace

import pytest

from gamenight_protocol.codec import as_sent
from gamenight_protocol.errors import ErrorCode, Refused
from gamenight_protocol.games.blackjack import HIT, SPEC, STAND
from gamenight_protocol.records import Move
from gamenight_server.core.match.choices import (
    MAX_SHARED_ACTIONS,
    Choices,
    SharedChoices,
)


def refusal(choices, spec, given):
    with pytest.raises(Refused) as caught:
        choices.move(spec, 0, given)
    return caught.value.code


def test_a_move_that_was_legal_at_one_table_is_not_thereby_legal_at_another():
    shared = SharedChoices()
    assert shared.of(0, (HIT, STAND))[0].move(SPEC, 0, as_sent(HIT)) == Move(0, HIT)
    assert refusal(shared.of(0, (STAND,))[0], SPEC, as_sent(HIT)) == ErrorCode.ILLEGAL_ACTION


def test_seats_that_are_offered_the_same_tuple_each_make_their_own_move():
    shared, offered = SharedChoices(), (HIT, STAND)
    moves = [shared.of(seat, offered)[seat].move(SPEC, seat, as_sent(HIT)) for seat in (0, 1, 0)]
    assert moves == [Move(0, HIT), Move(1, HIT), Move(0, HIT)]
    assert moves[0] is moves[2]


@pytest.mark.parametrize("lookalike", [True, 1.0, "1"])
def test_what_only_looks_like_a_known_move_is_refused(lookalike):
    choices, spec = Choices((0, 1)), replace(SPEC, action=int)
    assert choices.move(spec, 0, 1) == Move(0, 1)
    assert refusal(choices, spec, lookalike) == ErrorCode.BAD_MESSAGE


def test_other_spellings_of_a_move_count_but_are_not_remembered():
    choices, spelt_out = Choices((HIT,)), {**as_sent(HIT), "high": None}
    first, second = (choices.move(SPEC, 0, spelt_out) for _ in range(2))
    assert first == second == Move(0, HIT)
    assert first is not second


def test_a_list_that_the_game_changes_is_read_afresh():
    shared, offered = SharedChoices(), [HIT]
    assert shared.of(0, offered)[0].actions == (HIT,)
    offered[0] = STAND
    assert shared.of(0, offered)[0].actions == (STAND,)


def test_a_game_that_makes_a_new_tuple_each_turn_does_not_fill_the_memory():
    shared, first = SharedChoices(), tuple(range(100))
    unheld = sys.getrefcount(first)
    shared.of(0, first)
    assert sys.getrefcount(first) > unheld
    for _ in range(MAX_SHARED_ACTIONS // 100 + 1):
        shared.of(0, tuple(range(100)))
    assert sys.getrefcount(first) == unheld

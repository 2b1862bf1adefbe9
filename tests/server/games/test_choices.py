import sys
from dataclasses import replace
from enum import IntEnum
from typing import Annotated

import pytest

from gamenight_protocol.codec import as_sent
from gamenight_protocol.errors import ErrorCode, Refused
from gamenight_protocol.games.blackjack import HIT, SPEC, STAND
from gamenight_protocol.messages import State
from gamenight_protocol.records import Move
from gamenight_server.core.world.game import Game
from gamenight_server.games.choices import (
    MAX_SHARED_ACTIONS,
    Choices,
    SharedChoices,
)
from gamenight_server.games.simple21 import Simple21
from tests.support.offline_server import OfflineServer


def refusal(choices, spec, given):
    with pytest.raises(Refused) as caught:
        choices.move(spec, given)
    return caught.value.code


def test_a_move_that_was_legal_at_one_table_is_not_thereby_legal_at_another():
    shared = SharedChoices()
    assert shared.of(0, (HIT, STAND))[0].move(SPEC, as_sent(HIT)) == Move(0, HIT)
    assert shared.of(0, (STAND,))[0].move(SPEC, as_sent(HIT)) is None


def test_seats_that_are_offered_the_same_tuple_each_make_their_own_move():
    shared, offered = SharedChoices(), (HIT, STAND)
    moves = [shared.of(seat, offered)[seat].move(SPEC, as_sent(HIT)) for seat in (0, 1, 0)]
    assert moves == [Move(0, HIT), Move(1, HIT), Move(0, HIT)]
    assert moves[0] is moves[2]


@pytest.mark.parametrize("lookalike", [True, 1.0, "1"])
def test_what_only_looks_like_a_known_move_is_refused(lookalike):
    choices, spec = Choices(0, (0, 1)), replace(SPEC, action=int)
    assert choices.move(spec, 1) == Move(0, 1)
    assert refusal(choices, spec, lookalike) == ErrorCode.BAD_MESSAGE


def test_other_spellings_of_a_move_count_but_are_not_remembered():
    choices, spelt_out = Choices(0, (HIT,)), {**as_sent(HIT), "high": None}
    first, second = (choices.move(SPEC, spelt_out) for _ in range(2))
    assert first == second == Move(0, HIT)
    assert first is not second


class Suit(IntEnum):
    CLUBS = 0


@pytest.mark.parametrize(
    ("kind", "offered", "given", "played"),
    [
        (int | float | bool, (1, 1.0, True), True, True),
        (int | float | bool, (1, 1.0, True), 1.0, 1.0),
        (float, (2,), 2, 2.0),
        (Suit, (0,), 0, Suit.CLUBS),
    ],
)
def test_the_game_gets_an_action_as_a_replay_will_read_it(kind, offered, given, played):
    choices, spec = Choices(0, offered), replace(SPEC, action=kind)
    assert [repr(choices.move(spec, given).action) for _ in range(2)] == [repr(played)] * 2


def test_a_great_many_actions_are_encoded_once_a_seat():
    shared, offered = SharedChoices(), tuple(range(MAX_SHARED_ACTIONS + 1))
    first = [shared.of(seat, offered) for seat in range(8)]
    assert all(shared.of(seat, offered) is first[seat] for seat in range(8))


def test_a_game_whose_action_type_cannot_be_hashed_is_dealt():
    spec = replace(Simple21.spec, action=Annotated[Simple21.spec.action, {"doc": "A move."}])
    rules = type("Annotated21", (Simple21,), {"spec": spec})()
    ann = OfflineServer(games=[Game(rules)]).enter("Ann")
    assert ann.ask("create", game="simple21", bots=1) == ann.ask("ready") == "ok"
    assert ann.last(State).result is None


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

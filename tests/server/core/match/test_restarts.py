"""Whatever a plug-in does, its match comes back as it was played or is called off."""

from dataclasses import replace
from itertools import count

import pytest

from gamenight_protocol.codec import encode
from gamenight_protocol.messages import Record, State
from gamenight_server.core.match.digest import digest_of
from gamenight_server.core.match.restoring import GAME_CHANGED
from gamenight_server.core.world.game import Game
from gamenight_server.games import BaseOptions, BaseView, Rules, Spec, Verdict
from tests.support.party import Party


class Options(BaseOptions, frozen=True):
    sides: int = 1000


class View(BaseView, frozen=True):
    die: int | None
    points: int


class Picks(Rules):
    """Each seat has a hidden die. Four times, seat 0 picks an order and scores its first number."""

    spec = Spec(
        name="picks", title="Picks", summary="", rules="", min_seats=2, max_seats=2,
        options=Options, action=list[int], view=View,
    )  # fmt: skip

    def roll(self, seed, sides, *labels):
        return seed.below(sides, *labels)

    def start(self, options, seats, seed, round):
        return {"dice": [self.roll(seed, options.sides, seat) for seat in (0, 1)], "picks": []}

    def to_act(self, state):
        return (0,) if len(state["picks"]) < 4 else ()

    def apply(self, state, seat, action):
        points = action[0]
        action.sort()
        return state | {"picks": [*state["picks"], points]}

    def withdraw(self, state, seat):
        return state | {"picks": [0] * 4}

    def result(self, state):
        return Verdict(["win", "loss"], [sum(state["picks"]), 0])

    def view(self, state, viewer):
        return View(None if viewer is None else state["dice"][viewer], sum(state["picks"]))

    def legal_actions(self, view):
        return ([9, 1], [1, 9])


@pytest.fixture
def party():
    party = Party("Ann", "Bob", games=[Game(Picks())])
    party.sit_down("Ann", "Bob", "picks")
    party.begin("Ann", "Bob")
    return party


def pick(party, times):
    for _ in range(times):
        turn = party["Ann"].last(State).turn
        assert party["Ann"].ask("act", match=1, turn=turn, action=[9, 1]) == "ok"


def test_a_game_that_changes_its_action_comes_back_and_is_recorded_as_it_was_played(party):
    pick(party, 2)
    before = party["Ann"].last(State)
    party.crash()
    assert (party["Ann"].last(State), before.view["points"]) == (before, 18)
    pick(party, 2)
    party["Ann"].ask("get_record", match=1)
    record = party["Ann"].last(Record).record
    assert ([move.action for move in record.moves], record.result.scores) == ([[9, 1]] * 4, [36, 0])


def only_the_second_die(rules, seed, sides, seat):
    return seed.below(sides, seat) + seat


def all_at_the_end(rules, state, viewer, view=Picks.view):
    """After the second move it shows what it did before, and after the first it does not."""
    return View(0, 0) if len(state["picks"]) == 1 else view(rules, state, viewer)


ROLLS = count()
EDITS = {
    "other dice": ("roll", lambda rules, seed, sides, seat: seed.below(sides, "new", seat)),
    "only one seat's die": ("roll", only_the_second_die),
    "chance of its own": ("roll", lambda *_: next(ROLLS)),
    "an earlier position": ("view", all_at_the_end),
    "the move is illegal": ("legal_actions", lambda *_: ([1, 9],)),
    "other moves on offer": ("legal_actions", lambda *_: ([9, 1], [5, 5])),
    "it is over": ("to_act", lambda rules, state: (0,) if len(state["picks"]) < 2 else ()),
    "it raises": ("apply", lambda *_: 1 / 0),
    "it exits": ("start", lambda *_: exit()),
    "other options": ("spec", replace(Picks.spec, options=BaseOptions)),
}


@pytest.mark.parametrize(("name", "edited"), EDITS.values(), ids=EDITS)
def test_a_game_that_was_edited_has_its_match_called_off(party, monkeypatch, name, edited):
    pick(party, 2)
    monkeypatch.setattr(Picks, name, edited)
    party.crash()
    assert party["Ann"].ask("show_scenes") == party["Ann"].ask("get_record", match=1) == "ok"
    state, record = party["Ann"].last(State), party["Ann"].last(Record).record
    assert (state.result.aborted, state.view) == (GAME_CHANGED, None)
    assert (record.result.aborted, len(record.moves)) == (GAME_CHANGED, 2)
    assert not party.scoreboard().rows


def test_other_dice_are_noticed_before_the_first_move(party, monkeypatch):
    party.crash()
    monkeypatch.setattr(Picks, *EDITS["other dice"])
    party.crash()
    assert party["Ann"].last(State).result.aborted == GAME_CHANGED


def test_a_finished_match_is_not_shown_again_with_other_dice(party, monkeypatch):
    pick(party, 4)
    monkeypatch.setattr(Picks, *EDITS["other dice"])
    party.crash()
    assert party["Ann"].last(State) is None
    assert party.scoreboard().rows[0].wins == 1


def test_a_match_waits_for_the_version_that_it_was_played_under(party, monkeypatch):
    pick(party, 1)
    before = party["Ann"].last(State)
    with monkeypatch.context() as edited:
        edited.setattr(Picks, "spec", replace(Picks.spec, version=2))
        party.crash()
        assert party.room_of("Ann") is None
    party.crash()
    assert party["Ann"].last(State) == before


def test_the_order_of_a_set_is_no_part_of_what_was_shown():
    one, other = {0, 8}, {8, 0}
    assert encode(one) != encode(other)
    assert digest_of((), [one], ()) == digest_of((), [other], ())
    assert digest_of((), [{1: "a"}], ()) != digest_of((), [{1: "b"}], ())

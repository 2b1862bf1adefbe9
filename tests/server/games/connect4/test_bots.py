from pathlib import Path

import pytest

from gamenight_protocol.fairness import Seed
from gamenight_protocol.games.connect4 import Action, Options
from gamenight_server.games.connect4 import Connect4
from gamenight_server.games.connect4 import bots as connect4
from gamenight_server.games.connect4.bots import easy, hard, normal, think_hard
from tests.support.situations import situation_of, wins

RULES = Connect4()
REFERENCE = Path(__file__).parents[5] / "shared" / "reference" / "connect4"
OPPOSITE = {"win": "loss", "draw": "draw", "loss": "win"}


def drop(state, column):
    return RULES.apply(state, RULES.to_act(state)[0], Action(column))


def after(columns):
    state = RULES.start(Options(), 2, Seed(b""), 0)
    for column in columns:
        state = drop(state, int(column) - 1)
    return state


def winning_moves(state, seat):
    """By the rules, not by the bot's own idea of a line."""
    moves = RULES.legal_actions(RULES.view(state, seat))
    return [move for move in moves if RULES.view(RULES.apply(state, seat, move), seat).line]


@pytest.fixture
def little_work(monkeypatch):
    monkeypatch.setattr(connect4, "HARD_POSITIONS", 3000)


@pytest.mark.parametrize("name", ["Test_L3_R1", "Test_L2_R1", "Test_L1_R1"])
def test_hard_proves_the_published_outcome_and_its_move_keeps_it(name):
    if not REFERENCE.is_dir():
        pytest.skip("Pascal Pons's test sets are not beside the checkout")
    for line in (REFERENCE / name).read_text().splitlines()[:60]:
        columns, score = line.split()
        published = "win" if int(score) > 0 else "loss" if int(score) < 0 else "draw"
        found = think_hard(situation_of(RULES, after(columns)))
        assert found.outcome == published, line
        state = drop(after(columns), found.column)
        if RULES.to_act(state):
            assert think_hard(situation_of(RULES, state)).outcome == OPPOSITE[published], line


@pytest.mark.parametrize("bot", [normal, hard])
def test_a_win_or_a_block_in_one_is_never_missed_even_with_no_work_to_spare(bot, monkeypatch):
    monkeypatch.setattr(connect4, "HARD_POSITIONS", 0)
    checked = 0
    for number in range(60):
        state = after("")
        while RULES.to_act(state):
            turn = situation_of(RULES, state, checked)
            urgent = winning_moves(state, turn.seat) or winning_moves(state, 1 - turn.seat)
            if urgent:
                assert bot(turn) in urgent
                checked += 1
            move = Seed(b"").choice(turn.legal, number, turn.view.turns_left)
            state = drop(state, move.column)
    assert checked > 200


def test_hard_sets_a_trap_with_two_ends():
    assert think_hard(situation_of(RULES, after("4455"))) in [(2, "win"), (5, "win")]


def test_normal_nearly_always_sees_that_trap_coming():
    moves = [normal(situation_of(RULES, after("445"), luck)).column for luck in range(50)]
    assert moves.count(2) + moves.count(5) >= 45


def test_easy_sometimes_blocks_and_sometimes_does_not():
    blocked = {easy(situation_of(RULES, after("17171"), luck)) == Action(0) for luck in range(20)}
    assert blocked == {True, False}


@pytest.mark.usefixtures("little_work")
def test_each_level_beats_the_one_below():
    assert wins(RULES, [normal, easy], 20) >= 17
    assert wins(RULES, [hard, normal], 6) >= 5

import gc
import random

import pytest

from gamenight_protocol.games.connect4 import Action, Cell
from gamenight_server.games.connect4 import Connect4
from tests.support.rules import legal, play, reference_lines, start

RULES = Connect4()


def after(columns):
    return play(RULES, start(RULES, 2), *(Action(int(column) - 1) for column in columns))


@pytest.fixture
def _no_collections():
    """Half of the time would go on looking for cycles among the positions."""
    gc.disable()
    yield
    gc.enable()


@pytest.mark.usefixtures("_no_collections")
def test_the_positions_to_ply_8_are_those_of_oeis_a212693():
    positions, counts, won = [start(RULES, 2)], [], []
    for _ in range(8):
        reached = {}
        for state in positions:
            for seat in RULES.to_act(state):
                for action in RULES.legal_actions(state.view):
                    child = RULES.apply(state, seat, action)
                    reached[child.own_chips, child.rival_chips] = child
        positions = list(reached.values())
        counts.append(len(positions))
        won.append(sum(not RULES.to_act(state) for state in positions))
    assert counts == [7, 49, 238, 1120, 4263, 16422, 54859, 184275]
    assert won == [0, 0, 0, 0, 0, 0, 728, 1892]


def test_a_thousand_random_games_agree_with_openspiel_move_by_move():
    game = pytest.importorskip("pyspiel").load_game("connect_four")
    luck, endings = random.Random(4), set()
    for _ in range(1_000):
        ours, theirs = start(RULES, 2), game.new_initial_state()
        while not theirs.is_terminal():
            assert RULES.to_act(ours) == (theirs.current_player(),)
            assert [action.column for action in legal(RULES, ours)] == theirs.legal_actions()
            column = luck.choice(theirs.legal_actions())
            ours = play(RULES, ours, Action(column))
            theirs.apply_action(column)
            assert picture(RULES.view(ours, None)) == str(theirs).split()
        assert RULES.to_act(ours) == ()
        outcomes = [{1: "win", 0: "draw", -1: "loss"}[value] for value in theirs.returns()]
        assert list(RULES.result(ours).outcomes) == outcomes
        endings.add(outcomes[0])
    assert endings == {"win", "draw", "loss"}


def picture(view):
    columns = ["".join("xo"[seat] for seat in column).ljust(6, ".") for column in view.columns]
    return ["".join(row) for row in zip(*columns, strict=True)][::-1]


def test_pascal_pons_end_games_are_legal_and_unfinished():
    for line in reference_lines("connect4/Test_L3_R1"):
        assert RULES.to_act(after(line.split()[0]))


@pytest.mark.parametrize(
    ("columns", "line"),
    [
        ("1212121", [(5, 0), (4, 0), (3, 0), (2, 0)]),
        ("4455667", [(5, 3), (5, 4), (5, 5), (5, 6)]),
        ("12233434474", [(5, 0), (4, 1), (3, 2), (2, 3)]),
        ("76655454414", [(2, 3), (3, 4), (4, 5), (5, 6)]),
        ("112244553", [(5, 0), (5, 1), (5, 2), (5, 3), (5, 4)]),
    ],
)
def test_the_whole_winning_line_is_shown(columns, line):
    state = after(columns)
    assert RULES.view(state, None).line == tuple(Cell(*cell) for cell in line)
    assert RULES.result(state) == (("win", "loss"), (1, 0))


def test_a_line_does_not_run_from_the_top_of_one_column_into_the_next():
    assert RULES.to_act(after("21217117171")) == (1,)


def test_one_view_with_the_last_move_and_the_turns_left_serves_everyone():
    state = after("443")
    view = RULES.view(state, None)
    assert (view.last, view.turns_left, view.columns[3]) == (Cell(5, 2), 39, (0, 1))
    assert RULES.view(state, 0) is RULES.view(state, 1) is view


@pytest.mark.parametrize(("first", "starters"), [("red", [0, 1, 0]), ("black", [1, 0, 1])])
def test_a_rematch_alternates_who_starts(first, starters):
    assert [start(RULES, 2, round=n, first=first).to_act[0] for n in range(3)] == starters


def test_a_random_start_favours_nobody():
    assert 450 < sum(start(RULES, 2, n, first="random").to_act[0] for n in range(1_000)) < 550


def test_withdrawing_loses_unless_the_match_is_over():
    assert RULES.result(RULES.withdraw(after("1"), 0)).outcomes == ("loss", "win")
    assert RULES.result(RULES.withdraw(after("1212121"), 0)).outcomes == ("win", "loss")

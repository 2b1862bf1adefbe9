"""The search, on games so small that the right move is beyond doubt."""

from dataclasses import replace
from functools import cache

import pytest

from gamenight_server.bots.search.tree import best_move
from gamenight_server.games import BaseOptions, Rules, Spec, Verdict
from tests.support.rules import example, legal, play, start
from tests.support.situations import searchable

WORK = 80_000
OUTCOMES = {"W": "win", "D": "draw", "L": "loss"}
SPEC = Spec(
    name="toy",
    title="Toy",
    summary="",
    rules="",
    min_seats=1,
    max_seats=3,
    options=BaseOptions,
    action=str,
    view=tuple,
)


class Tree(Rules):
    """A position is a seat and its moves, or else a letter of `OUTCOMES` for each seat."""

    spec = replace(SPEC, hides_nothing=True)
    start = withdraw = None

    def to_act(self, state):
        return () if isinstance(state, str) else (state[0],)

    def view(self, state, viewer):
        return tuple(state[1])  # positions with the same moves look alike, but are not

    def legal_actions(self, view):
        return view

    def apply(self, state, seat, action):
        return state[1][action]

    def result(self, state):
        return Verdict([OUTCOMES[letter] for letter in state], [0] * len(state))


class Cups(Rules):
    """Settle for a draw, or bet on finding a coin under one of four cups."""

    spec = SPEC
    start = withdraw = None

    def __init__(self, *, peek):
        self.peek = peek

    def to_act(self, state):
        return (0,) if state[1] in ((), ("bet",)) else ()

    def view(self, state, viewer):
        coin, moves = state
        return (coin if moves and self.peek else None, moves)

    def legal_actions(self, view):
        return range(4) if view[1] else ("settle", "bet")

    def apply(self, state, seat, action):
        return (state[0], (*state[1], action))

    def result(self, state):
        coin, moves = state
        return Verdict(["draw" if "settle" in moves else "win" if coin in moves else "loss"], [0])

    def redeal(self, state, viewer, seed):
        return (seed.below(4), state[1])


class Chase(Rules):
    """Both choose at once, in secret. Seat 0 wins unless found, or may stay home for a draw."""

    spec = SPEC
    start = withdraw = None

    def to_act(self, state):
        return tuple(seat for seat in (0, 1) if state[seat] is None)

    def view(self, state, viewer):
        return ()

    def legal_actions(self, view):
        return ["home", *([door] for door in range(6))]  # a list cannot be hashed

    def apply(self, state, seat, action):
        return (action, state[1]) if seat == 0 else (state[0], action)

    def result(self, state):
        letters = "DD" if state[0] == "home" else "LW" if state[0] == state[1] else "WL"
        return Tree().result(letters)

    def redeal(self, state, viewer, seed):
        return state


class Endless(Rules):
    """A race for points that only withdrawing ends. The state is the points, and who has left."""

    spec = replace(SPEC, hides_nothing=True, keeps_best_scores=True)
    start = None
    moves = 0

    def to_act(self, state):
        return tuple(seat for seat in (0, 1) if seat not in state[1])

    def view(self, state, viewer):
        return state[0]

    def legal_actions(self, view):
        return (0, 500, 1) if view[0] == 0 else (1,)

    def apply(self, state, seat, action):
        self.moves += 1
        points = list(state[0])
        points[seat] += action if seat == 0 and action else 1
        return (tuple(points), state[1])

    def withdraw(self, state, seat):
        return (state[0], (*state[1], seat))

    def result(self, state):
        return Verdict(["win" if own == max(state[0]) else "loss" for own in state[0]], state[0])


def choices(rules, state, seats=2):
    return [best_move(rules, searchable(rules, state, luck, seats), WORK) for luck in range(5)]


def many(position):
    return {f"move {number}": position for number in range(30)}


def forced(seat, position):
    return (seat, {"on": position})


TREES = {
    "avoids a move that one reply in thirty refutes": {
        "wrong": (1, many("WL") | {"refutation": forced(0, "LW")}),
        "right": forced(1, "DD"),
    },
    "finds a win that one move in thirty keeps": {
        "wrong": "DD",
        "right": forced(1, (0, many("LW") | {"only": forced(1, "WL")})),
    },
    "wins sooner rather than later": {"wrong": forced(1, "WL"), "right": "WL"},
    "loses later rather than sooner": {"wrong": "LW", "right": forced(0, forced(1, "LW"))},
    "tells apart positions that look alike": {"wrong": forced(1, "LW"), "right": forced(1, "DD")},
    "expects a third seat to play for itself": {
        "wrong": "DDD",
        "right": (1, {"spite": forced(2, "LLW"), "gain": forced(2, "WDL")}),
    },
    "does not count on a rival who has nothing to gain": {
        "wrong": (1, {"kind": "WWL", "unkind": forced(2, "LWL")}),
        "right": "DDD",
    },
}


@pytest.mark.parametrize("case", TREES)
def test_where_nothing_is_hidden_the_search(case):
    seats = 3 if "DDD" in TREES[case].values() else 2
    assert choices(Tree(), (0, TREES[case]), seats) == ["right"] * 5


def test_a_win_that_needs_another_move_in_each_deal_is_not_taken_for_proven():
    assert choices(Cups(peek=False), (2, ()), seats=1) == ["settle"] * 5


def test_the_search_counts_on_what_it_will_have_seen_by_then():
    assert choices(Cups(peek=True), (2, ()), seats=1) == ["bet"] * 5


def test_under_hidden_information_a_win_far_down_the_list_is_found():
    class Guessed(Tree):
        def redeal(self, state, viewer, seed):
            return state

    state = (0, {f"move {number}": "WL" if number == 45 else "DD" for number in range(60)})
    assert best_move(Guessed(), searchable(Guessed(), state), 500_000) == "move 45"


def test_no_rival_is_expected_to_answer_a_secret_move():
    assert "home" not in choices(Chase(), (None, None))


def test_an_endless_match_is_judged_as_it_stands_within_the_work_allowed():
    rules = Endless()
    assert choices(rules, ((0, 0), ())) == [500] * 5
    assert rules.moves < 5 * WORK / 20


def test_the_search_gives_nothing_away_at_tic_tac_toe():
    rules = example("tictactoe")

    @cache
    def worth(board):
        """To the seat that has just moved, by minimax."""
        if not rules.to_act(board):
            return int(board.winner is not None)
        return -max(worth(play(rules, board, mark)) for mark in legal(rules, board))

    empty = start(rules, 2)
    corner = play(rules, empty, rules.spec.action(0))
    for board in [play(rules, corner, mark) for mark in legal(rules, corner)] + [corner]:
        chosen = best_move(rules, searchable(rules, board), 500_000)
        assert worth(play(rules, board, chosen)) == -worth(board)

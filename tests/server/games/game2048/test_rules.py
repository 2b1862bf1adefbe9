import json
from statistics import mean

import pytest
from msgspec.structs import replace

from gamenight_protocol.codec import encode
from gamenight_protocol.errors import Refused
from gamenight_protocol.games.game2048 import DIRECTIONS, Action
from gamenight_server.games.game2048.rules import Game2048, Player, slide, spawn
from tests.support.rules import legal, play, reference_lines, seed, start

RULES = Game2048()
LEFT = Action("left")
EMPTY = ((0,) * 4,) * 4


def alone_with(*board, **options):
    player = Player(board, highest=max(map(max, board)))
    return replace(start(RULES, 1, **options), players=(player,))


def greedy_move(state, seat=0):
    view = RULES.view(state, seat)
    best = max(RULES.legal_actions(view), key=lambda action: slide(view.board, action.move)[1])
    return RULES.apply(state, seat, best)


def played_out(state):
    while seats := RULES.to_act(state):
        state = greedy_move(state, seats[0])
    return state


def test_all_2000_slides_agree_with_the_original_game():
    cases = [json.loads(line) for line in reference_lines("2048/slides.jsonl")]
    assert len(cases) == 2_000
    for case in cases:
        board, after = (tuple(map(tuple, case[key])) for key in ("board", "after"))
        assert slide(board, case["direction"]) == (after, case["gained"])
        assert (Action(case["direction"]) in legal(RULES, alone_with(*board))) == case["moved"]


@pytest.mark.parametrize(
    ("row", "direction", "after", "gained"),
    [
        ((2, 2, 4, 0), "left", (4, 4, 0, 0), 4),
        ((2, 2, 2, 0), "right", (0, 0, 2, 4), 4),
        ((4, 4, 4, 4), "left", (8, 8, 0, 0), 16),
        ((2, 0, 0, 2), "right", (0, 0, 0, 4), 4),
    ],
)
def test_tiles_merge_once_from_the_leading_edge(row, direction, after, gained):
    assert slide((row,), direction) == ((after,), gained)


def test_one_new_tile_in_ten_is_a_4_and_any_free_cell_may_get_it():
    tiles, places = zip(*(spawn(EMPTY, seed(), n, hard=False) for n in range(10_000)), strict=True)
    assert set(tiles) == {2, 4}
    assert 900 < tiles.count(4) < 1_100
    assert len(set(places)) == 16
    assert all(540 < places.count(place) < 710 for place in set(places))


def test_hard_draws_the_same_tile_and_puts_it_where_the_best_reply_gains_least():
    state = start(RULES, 1, spawn="hard")
    while RULES.to_act(state):
        state = greedy_move(state)
        board = state.players[0].board
        free = [(r, c) for r in range(4) for c in range(4) if not board[r][c]]
        if free:
            tile, place = spawn(board, seed(), len(free), hard=True)
            assert tile == spawn(board, seed(), len(free), hard=False)[0]
            assert best_gain(board, tile, place) == min(best_gain(board, tile, p) for p in free)


def best_gain(board, tile, place):
    rows = [list(row) for row in board]
    rows[place[0]][place[1]] = tile
    return max(slide(tuple(map(tuple, rows)), direction)[1] for direction in DIRECTIONS)


def test_the_same_bot_scores_clearly_less_against_hard():
    usual, hard = (
        mean(played_out(start(RULES, 1, n, spawn=spawn)).players[0].score for n in range(15))
        for spawn in ("random", "hard")
    )
    assert hard < 0.7 * usual


@pytest.mark.parametrize("size", range(3, 9))
def test_a_board_of_any_size_starts_with_two_tiles(size):
    board = RULES.view(start(RULES, 1, size=size), None).board
    assert [len(row) for row in board] == [size] * size
    assert sum(tile > 0 for row in board for tile in row) == 2


def test_a_bad_size_is_refused_with_the_allowed_ones():
    with pytest.raises(Refused, match="from 3 to 8"):
        start(RULES, 1, size=9)


def test_a_full_board_plays_on_only_while_a_merge_is_left():
    state = alone_with((8, 8, 32), (64, 128, 256), (8, 16, 32))
    assert RULES.view(state, 0).must_merge
    assert legal(RULES, state) == [LEFT, Action("right")]
    state = play(RULES, state, LEFT)
    view = RULES.view(state, 0)
    assert (view.finished, view.must_merge) == (("stuck",), False)
    assert RULES.result(state) == (["loss"], [16])


def test_2048_is_announced_once_wins_and_plays_on():
    state = play(RULES, alone_with((1024, 1024, 0), (0, 0, 0), (0, 0, 0)), LEFT)
    assert RULES.view(state, 0).last.reached_goal
    state = play(RULES, state, Action("right"))
    assert not RULES.view(state, 0).last.reached_goal
    assert RULES.result(RULES.withdraw(state, 0)) == (["win"], [2048])


@pytest.mark.parametrize(
    ("seats", "options", "left"), [(1, {}, None), (2, {}, (300, 300)), (1, {"move_limit": 5}, (5,))]
)
def test_only_a_race_has_a_move_limit_by_default(seats, options, left):
    assert RULES.view(start(RULES, seats, **options), 0).moves_left == left


def test_racers_who_play_alike_draw_with_the_same_board():
    state = played_out(start(RULES, 2, move_limit=40))
    view = RULES.view(state, None)
    assert view.boards[0] == view.boards[1]
    assert view.finished == ("out_of_moves", "out_of_moves")
    assert RULES.result(state).outcomes == ["draw", "draw"]


def test_a_race_hides_boards_and_withdrawing_freezes_the_score():
    state = start(RULES, 2, move_limit=40)
    assert RULES.to_act(state) == (0, 1)
    for _ in range(10):
        state = greedy_move(state)
    frozen = state.players[0].score
    state = RULES.withdraw(state, 0)
    spectators, rivals = RULES.view(state, None), RULES.view(state, 1)
    assert (spectators.board, spectators.last, spectators.boards, rivals.boards) == (None,) * 4
    outcomes, scores = RULES.result(played_out(state))
    assert (outcomes, scores[0]) == (["loss", "win"], frozen)


def test_the_view_stays_small_in_a_long_game():
    state = start(RULES, 1, size=6, move_limit=1_500)
    assert len(encode(RULES.view(played_out(state), 0))) < 350

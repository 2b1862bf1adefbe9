import pytest
from msgspec.structs import replace

from gamenight_protocol.fairness import Seed
from gamenight_protocol.games.game2048 import Options
from gamenight_server.games.game2048 import bots as game2048
from gamenight_server.games.game2048.bots import easy, hard, normal
from gamenight_server.games.game2048.rules import Game2048, Player
from tests.support.situations import play_out, situation_of

RULES = Game2048()


def facing(*rows, move_limit=None):
    state = RULES.start(Options(len(rows), move_limit=move_limit), 1, Seed(b""), 0)
    state = replace(state, players=(Player(rows, max(map(max, rows))),))
    return situation_of(RULES, state, size=len(rows))


@pytest.mark.parametrize("size", range(3, 9))
@pytest.mark.parametrize("spawn", ["random", "hard"])
def test_all_levels_race_on_every_board(size, spawn):
    verdict = play_out(RULES, [easy, normal, hard], 0, size=size, spawn=spawn, move_limit=7)
    assert all(verdict.scores)


def test_hard_avoids_the_move_after_which_any_tile_would_end_the_game():
    turn = facing((2, 16, 32), (4, 32, 64), (0, 128, 8))
    assert {action.move for action in turn.legal} == {"left", "down"}
    assert hard(turn).move == "down"


def test_hard_spends_its_last_move_on_the_most_points():
    turn = facing((64, 2, 2, 0), (64, 4, 4, 0), (8, 8, 0, 0), (0, 0, 0, 0), move_limit=1)
    assert hard(turn).move in ("up", "down")


def test_each_level_scores_more_than_the_one_below(monkeypatch):
    monkeypatch.setattr(game2048, "HARD_CELLS", 5000)
    races = [play_out(RULES, [easy, normal, hard], number, size=3).scores for number in range(5)]
    by_easy, by_normal, by_hard = map(sum, zip(*races, strict=True))
    assert by_easy < by_normal < by_hard

import sys

import pytest
from msgspec.structs import replace

from gamenight_protocol.errors import GamenightError
from gamenight_server.conformance import suite
from gamenight_server.games import BotTurn, Illegal
from gamenight_server.plugins import load_file
from tests.support.rules import example, example_with, legal, play, seed, start

CHESS = example("chess_game")
Action = CHESS.spec.action
DRAW = Action("draw")


def after(moves="", fen=None):
    game = replace(start(CHESS, 2), fens=(fen,)) if fen else start(CHESS, 2)
    return play(CHESS, game, *map(Action, moves.split()))


def test_it_passes_the_check():
    findings = suite.check(CHESS, matches=1)
    assert {finding.status for finding in findings.values()} == {"ok"}


@pytest.mark.parametrize(
    ("moves", "fen", "ending", "outcomes"),
    [
        ("f2f3 e7e5 g2g4 d8h4", None, "checkmate", ["loss", "win"]),
        ("g1f3 g8f6 f3g1 f6g8 " * 2, None, "repetition", ["draw", "draw"]),
        ("b1b6", "k7/8/8/8/8/8/8/1Q5K w - - 0 1", "stalemate", ["draw", "draw"]),
        ("b1b2", "k7/8/8/8/8/8/8/1Q5K w - - 99 80", "the fifty-move rule", ["draw", "draw"]),
    ],
)
def test_a_game_ends_by_the_laws(moves, fen, ending, outcomes):
    game = after(moves, fen)
    assert (game.ending, CHESS.result(game).outcomes) == (ending, outcomes)


def test_a_move_costs_its_time_less_the_increment_and_a_fallen_flag_loses():
    game = CHESS.apply_timed(after(), 0, Action("e2e4"), 12.5)
    assert (game.clocks, CHESS.deadline(game).seconds) == ((592.5, 600), 600)
    assert CHESS.result(CHESS.time_up(game)).outcomes == ["win", "loss"]
    against_a_bare_king = after(fen="k7/8/8/8/8/8/8/1Q5K w - - 0 1")
    assert CHESS.result(CHESS.time_up(against_a_bare_king)).outcomes == ["draw", "draw"]


def test_a_draw_is_offered_out_of_turn_and_stands_until_the_rival_moves():
    offered = CHESS.apply_timed(after(), 1, CHESS.open_move(after(), DRAW), 30)
    assert CHESS.deadline(offered) == CHESS.deadline(after())
    assert CHESS.apply(offered, 1, DRAW) == offered
    assert CHESS.apply(offered, 0, DRAW).ending == "agreement"
    assert not CHESS.apply(play(CHESS, offered, Action("e2e4")), 0, DRAW).ending
    with pytest.raises(Illegal):
        CHESS.open_move(after(), Action("e7e5"))


@pytest.mark.parametrize(
    ("level", "fen", "best"),
    [
        ("easy", "k7/8/8/3q4/4P3/8/8/6K1 w - - 0 1", "e4d5"),
        ("normal", "6k1/5ppp/8/8/8/8/8/R5K1 w - - 0 1", "a1a8"),
        ("hard", "kbK5/pp6/1P6/8/8/8/8/R7 w - - 0 1", "a1a6"),  # Morphy's mate in two
    ],
)
def test_a_bot_finds_what_its_level_should(level, fen, best):
    game = after(fen=fen)
    turn = BotTurn(CHESS.spec.options(), 0, game, legal(CHESS, game), seed(), level=level)
    assert CHESS.choose_for_bot(turn) == Action(best)


def test_without_the_package_it_says_how_to_get_it(monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, "chess", None)
    with pytest.raises(GamenightError, match="pip install chess"):
        load_file(example_with(tmp_path, "chess_game", "The royal", "A royal"))

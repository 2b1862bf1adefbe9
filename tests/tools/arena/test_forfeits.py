import pytest

from gamenight_protocol.errors import GamenightError
from gamenight_tools.arena.retirement import Strikes
from gamenight_tools.arena.scoresheet import Finish
from tests.support.classroom import CRASHES, FIRST, HANGS, by_name, record, stops_at


def test_a_failure_forfeits_its_own_match_and_no_other(play, tmp_path):
    deeds = {"exception": "[][0]", "illegal": "return 'take'", "exit": "os._exit(0)"}
    strategies = {
        cause: stops_at(16, f"if (state.seat, state.match % 5) == (0, 2): {deed}")
        for cause, deed in deeds.items()
    }
    for standing in play(tmp_path, strategies).standings:
        assert standing.forfeits == {standing.name: 2}
        assert standing.first_failure.state.legal == [{"move": "take"}, {"move": "pass"}]
        assert standing.tally["win"]


def test_the_game_judges_a_move_that_legal_does_not_list(play, tmp_path):
    source = """def choose(state):
    raises = [*state.view["price"]["raises"].values()]
    if len(raises) > 1 and not state.turn:
        return {"move": "raise", "to": raises[0] + %d}
    return state.legal[-1]
"""
    standings = by_name(play(tmp_path, {"odd": source % 7, "low": source % -1}, game="holdem"))
    assert not standings["odd"].forfeits
    told = str(standings["low"].first_failure.failure)
    assert told.startswith("low.py, line 4: It returned {'move': 'raise', 'to': ")
    assert "The least that you can make it is" in told


def test_a_forfeit_is_the_rivals_win_though_withdrawing_is_passing_and_the_rival_is_over(
    play, tmp_path
):
    standings = by_name(play(tmp_path, {"busts": FIRST, "crashes": CRASHES}))
    assert record(standings["busts"]) == (10, 0, 0)
    assert standings["crashes"].forfeits.total() == standings["crashes"].tally["loss"] == 10


def test_two_forfeits_are_two_losses_and_a_file_that_does_not_load_comes_last_of_all(
    play, tmp_path
):
    ranking = play(tmp_path, {"a": "def choose(state)\n", "b": CRASHES, "c": CRASHES})
    assert [(each.name, each.rank) for each in ranking.standings] == [("b", 1), ("c", 1), ("a", 3)]
    assert [record(each) for each in ranking.standings] == [(0, 0, 20)] * 3
    failure = ranking.standings[-1].entrant.load_failure
    assert str(failure) == "a.py, line 1: SyntaxError: expected ':'"


def test_in_connect_4_nobody_wins_by_forfeit_who_could_not_have_moved(play, tmp_path):
    strategies = {"able": FIRST, "b": CRASHES, "c": CRASHES, "empty": ""}
    able, *others = play(tmp_path, strategies, game="connect4").standings
    assert record(able) == (30, 0, 0)
    assert [(record(each), each.forfeits.total()) for each in others] == [((0, 0, 30), 30)] * 3


def test_one_that_keeps_timing_out_is_retired_after_five_matches(play, tmp_path):
    strategies = {"ann": stops_at(16), "bob": stops_at(12), "loops": HANGS}
    loops = play(tmp_path, strategies, move_seconds=0.05, workers=1).standings[-1]
    assert loops.forfeits == {"timeout": 5, "retired": 15}


@pytest.mark.parametrize(("every", "retired"), [(1, True), (4, True), (5, False)])
def test_retirement_takes_five_strikes_in_twenty_matches(every, retired):
    strikes = Strikes()
    for match in range(200):
        strikes = strikes.after(Finish("loss", 0, "exception" if match % every else "timeout"))
    assert strikes.retired == retired


def test_when_nothing_loads_each_reason_is_given(play, tmp_path):
    with pytest.raises(GamenightError, match=r"a: .*has no function.*\n  b: .*No module named"):
        play(tmp_path, {"a": "", "b": "import nowhere"})

from collections import Counter, defaultdict
from dataclasses import replace
from pathlib import Path

import pytest

from gamenight_protocol.codec import decode_message
from gamenight_protocol.errors import GamenightError
from gamenight_tools.arena import referee
from gamenight_tools.arena.isolation.confinement import Confinement
from gamenight_tools.arena.isolation.launcher import Spawner, quickest_launcher
from gamenight_tools.arena.isolation.supervisor import StrategyProcess, Supervisor
from gamenight_tools.arena.reports.files import as_json
from gamenight_tools.arena.reports.page import as_html
from gamenight_tools.arena.run import Arena
from gamenight_tools.arena.submissions.discovery import find_submissions
from tests.support.classroom import (
    CRASHES,
    FIRST,
    LAST,
    RANDOM,
    by_name,
    hand_in,
    play_under,
    record,
    stops_at,
)

SPOOF = Path(__file__).parents[3] / "examples" / "spoof.py"


def test_all_pairs_get_the_same_deals_from_both_seats_and_no_process_sees_one_twice(
    play, tmp_path, monkeypatch
):
    asked, choose = [], StrategyProcess.choose

    def noting(process, state, *others):
        asked.append((process, decode_message(state)))
        return choose(process, state, *others)

    monkeypatch.setattr(StrategyProcess, "choose", noting)
    play(tmp_path, dict.fromkeys("abc", FIRST), matches=14, seed=987654)
    dealt, seatings = defaultdict(Counter), defaultdict(set)
    for process, state in asked:
        seat, view = state.seat, state.view
        if state.turn == 0:
            dealt[seat, *state.players][tuple(view["hand"]), view["visible_totals"][1 - seat]] += 1
        seatings[process].add((seat, *state.players))
        assert view["hands"] is None
    assert len(dealt) == 12
    for (seat, *_), deals in dealt.items():
        assert deals == dealt[seat, "a", "b"]
        assert (deals.total(), len(deals)) == (7, 7)
    assert {len(each) for each in seatings.values()} == {1}


@pytest.mark.parametrize("confinement", [Confinement(), Confinement.strongest()])
def test_on_any_system_each_process_has_a_fresh_copy_and_a_clean_environment(
    tmp_path, monkeypatch, confinement
):
    monkeypatch.setenv("TEACHERS_TOKEN", "secret")
    tidy = """
        import glob, os, sys, tempfile
        assert "TEACHERS_TOKEN" not in os.environ and "987654" not in str(sys.orig_argv)
        for folder in ".", "..", os.path.expanduser("~"), tempfile.gettempdir():
            assert not os.path.exists(f"{folder}/notes")
        for folder in ".", "..", os.path.expanduser("~"), tempfile.gettempdir():
            open(f"{folder}/notes", "w").close()
        assert glob.glob("*.py") == ["tidy.py"]
        os.remove("tidy.py")
        def choose(state): return state.legal[0]
    """
    with Supervisor(quickest_launcher(), confinement) as supervisor:
        ranking = play_under(supervisor, tmp_path, {"ann": LAST, "tidy": tidy}, seed=987654)
    assert [each.failure for each in ranking.standings] == [None, None]
    assert sorted(path.name for path in tmp_path.iterdir()) == ["ann.py", "tidy.py"]


def test_the_same_seed_gives_the_same_report_however_it_is_run(play, tmp_path):
    strategies = {
        "coin": RANDOM,
        "sets": "def choose(state): return {'move': {'take', 'pass'}.pop()}",
        "quits": stops_at(17, "state.view['total'] % 3 or os._exit(1)"),
        "rarely": stops_at(15, "state.view['total'] % 7 or sys.exit()"),
    }
    first = play(tmp_path, strategies, matches=16, workers=1)
    assert by_name(first)["quits"].retired
    assert by_name(first)["quits"].tally["win"]
    assert as_json(play(tmp_path, strategies, matches=16, workers=6)) == as_json(first)
    other = play(tmp_path, strategies, matches=16, seed=2)
    assert list(map(record, other.standings)) != list(map(record, first.standings))


def test_new_interpreters_give_the_ranking_that_forks_do(play, tmp_path):
    strategies = {"coin": RANDOM, "loud": stops_at(16, "print('é' * 99999)")}
    with Supervisor(Spawner(), Confinement.strongest()) as supervisor:
        spawned = play_under(supervisor, tmp_path, strategies)
    assert as_json(spawned) == as_json(play(tmp_path, strategies))


def test_twins_share_a_rank_and_only_they_cannot_be_told_apart(play, tmp_path):
    ranking = play(tmp_path, {"ann": stops_at(16), "bob": stops_at(16), "cy": FIRST}, matches=40)
    ann, bob, cy = ranking.standings
    assert [(each.name, each.rank) for each in (ann, bob, cy)] == [
        ("ann", 1),
        ("bob", 1),
        ("cy", 3),
    ]
    assert ranking.close_groups() == [[ann, bob]]
    assert record(cy) == (0, 0, 80)
    assert cy.low == 0 < cy.high < ann.low < ann.score < ann.high


def test_the_normal_house_bot_does_exactly_as_well_as_its_rule(play, tmp_path):
    standings = by_name(play(tmp_path, {"copy": stops_at(17)}, house=True))
    assert standings.keys() == {"copy", "house easy", "house normal", "house hard"}
    assert record(standings["copy"]) == record(standings["house normal"])


def test_in_blackjack_only_the_outcome_counts(play, tmp_path):
    stands = "def choose(state): return [a for a in state.legal if a['move'] != 'hit'][%d]"
    strategies = {"low": stands % 0, "twin": stands % 0, "busts": FIRST, "a": CRASHES, "b": CRASHES}
    standings = by_name(play(tmp_path, strategies, game="blackjack", matches=30))
    low, twin, busts, a, b = (standings[name] for name in strategies)
    assert low.against[twin.entrant] == {"draw": 30}
    assert set(low.against[busts.entrant]) == {"win", "draw"}  # though 25 points are more than 15
    assert busts.against[a.entrant] == {"win": 30}
    assert record(a) == record(b) == (0, 0, 120)


def test_in_2048_the_higher_score_wins_between_two_who_lose(play, tmp_path):
    flags = {"game": "2048", "options": ["move_limit=15"], "matches": 5}
    one, other = play(tmp_path, {"first": FIRST, "last": LAST}, **flags).standings
    assert one.loss.record.result.outcomes == other.loss.record.result.outcomes == ["loss"]
    assert record(one) == record(other)[::-1]
    assert one.tally["win"] > other.tally["win"]


def test_a_match_that_will_not_end_is_cut_short(play, tmp_path, monkeypatch):
    monkeypatch.setattr(referee, "MAX_MOVES", 4)
    ranking = play(tmp_path, {"first": FIRST, "last": LAST}, game="connect4", matches=2)
    assert [record(each) for each in ranking.standings] == [(0, 2, 0)] * 2
    assert "2 matches had not ended" in as_html(ranking)


def test_a_pair_that_only_repeats_itself_is_pointed_out(play, tmp_path):
    strategies = {"first": FIRST, "last": LAST}
    assert play(tmp_path, strategies, game="connect4").repeating_pairs == 1
    assert play(tmp_path, strategies).repeating_pairs == 0


def test_a_plug_in_is_played_by_a_file_and_a_house_bot_that_searches(supervisor, tmp_path):
    arena = Arena(paths=[tmp_path], game="spoof", plugins=[SPOOF], house=True, matches=4, seed=1)
    contest = arena.contest(find_submissions([hand_in(tmp_path, {"ann.py": FIRST})]))
    ranking = arena.play(replace(contest, entrants=contest.entrants[:2]), supervisor)
    assert by_name(ranking).keys() == {"ann", "house easy"}
    assert [(each.tally.total(), each.forfeits) for each in ranking.standings] == [(4, {})] * 2
    assert "data-move" in as_html(ranking)


@pytest.mark.parametrize(
    ("old", "new", "problem"),
    [
        ("min_seats=2", "min_seats=3", "Spoof needs at least 3 seats"),
        ("total = sum(", "total = 1 / 0 + sum(", r"game's own code.*ZeroDivision.*game.py, line"),
    ],
)
def test_a_game_that_cannot_be_ranked_says_why(play, tmp_path, old, new, problem):
    hand_in(tmp_path, {"game.py": SPOOF.read_text().replace(old, new)})
    with pytest.raises(GamenightError, match=problem):
        play(tmp_path / "x", {"a": FIRST, "b": LAST}, game="spoof", plugins=[tmp_path / "game.py"])

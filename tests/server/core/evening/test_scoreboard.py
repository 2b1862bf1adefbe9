import pytest
from msgspec.structs import astuple

from gamenight_protocol.messages import Matches, Podium, Scoreboard, Standings, State
from tests.support.party import Party

HOURS = 60 * 60


@pytest.fixture
def party():
    return Party("Ann", "Bob", "Cy", "Dee")


def names(rows):
    return [row.name for row in rows]


def standings(party):
    party["Ann"].ask("get_standings")
    return party["Ann"].last(Standings)


def test_a_draw_earns_half_of_a_win_and_equals_share_a_place(party):
    party.friendly("Ann", "Bob")
    party.friendly("Cy", "Dee")
    party.friendly("Bob", "Dee", play=party.draw)
    party.crash()
    assert [astuple(row)[:6] for row in party.scoreboard().rows] == [
        ("Ann", 1, 300, 1, 0, 0),
        ("Cy", 1, 300, 1, 0, 0),
        ("Bob", 3, 150, 0, 1, 1),
        ("Dee", 3, 150, 0, 1, 1),
    ]


def test_practice_and_matches_against_programs_add_nothing(party):
    party.lines["Hal"] = party.server.enter("Hal", bot=True)
    party.friendly("Ann", "Hal")
    party.sit_down("Bob", "Cy", practice=True)
    party.beat("Bob", "Cy")
    assert not party.scoreboard().rows


def test_a_follower_hears_of_each_result_until_they_stop_following(party):
    party["Dee"].ask("get_scoreboard", follow=True)
    party.friendly("Ann", "Bob")
    assert names(party["Dee"].last(Scoreboard).rows) == ["Ann", "Bob"]
    party["Dee"].ask("get_scoreboard")
    party.friendly("Cy", "Bob")
    assert names(party["Dee"].last(Scoreboard).rows) == ["Ann", "Bob"]


def test_two_of_one_name_are_told_apart(party):
    party.friendly("Bob", "Ann")
    party["Bob"].hang_up()
    party.lines["Bob"] = party.server.enter("Bob")
    party.friendly("Bob", "Ann")
    assert names(party.scoreboard().rows) == ["Bob", "Bob #5", "Ann"]


def test_a_new_evening_shows_everyone_the_podium_and_keeps_the_standings(party):
    for winner, loser in [["Ann", "Bob"], ["Ann", "Dee"], ["Bob", "Dee"]]:
        party.friendly(winner, loser)
    party.friendly("Cy", "Ann", play=party.draw)
    before = standings(party)
    assert "1. Ann (750), 2. Bob (300), 3. Cy (150)." in party.order("new-evening")
    assert names(party["Dee"].last(Podium).rows) == ["Ann", "Bob", "Cy"]
    party.crash()
    assert (names(party.scoreboard().podium), party.scoreboard().rows) == (["Ann", "Bob", "Cy"], [])
    assert standings(party) == before
    party.friendly("Dee", "Cy")
    assert (party.scoreboard().podium, names(party.scoreboard().rows)) == ([], ["Dee", "Cy"])


def test_an_evening_ends_by_itself_after_eight_hours_without_a_match(party):
    party["Dee"].ask("get_scoreboard", follow=True)
    party.friendly("Ann", "Bob")
    party.wait(8 * HOURS - 5)
    party.friendly("Ann", "Bob")
    party.wait(8 * HOURS - 5)
    assert party.scoreboard().rows[0].points == 500
    party.wait(5)
    assert not party["Dee"].last(Scoreboard).rows


def test_the_hours_pass_while_the_server_is_off_too(party):
    party.friendly("Ann", "Bob")
    party.server.now += 9 * HOURS
    party.crash()
    assert not party.scoreboard().rows


def test_a_void_match_leaves_no_trace_but_its_record(party):
    party.friendly("Ann", "Bob")
    before = party.scoreboard(), standings(party)
    match = party.friendly("Cy", "Ann")
    assert party.order("void", match) == f"Match {match}, of Cy and Ann, is void."
    party.crash()
    assert (party.scoreboard(), standings(party)) == before
    party["Ann"].ask("list_matches")
    assert [each.voided for each in party["Ann"].last(Matches).matches] == [True, False]
    assert party["Ann"].ask("get_record", match=match) == "ok"
    assert party.order("void", match) == "not_allowed"


def test_voiding_a_match_of_an_earlier_evening_leaves_tonight_alone(party):
    match = party.friendly("Ann", "Bob")
    party.order("new-evening")
    party.friendly("Ann", "Bob")
    party.order("void", match)
    assert party.scoreboard().rows[0].points == 300
    assert standings(party).standings[0].wins == 1


def test_voiding_a_best_score_brings_back_the_one_before(party):
    ann, scores = party["Ann"], []
    ann.ask("create", game="2048")
    for moves in (6, 14):
        party.begin("Ann")
        for _ in range(moves):
            state = ann.last(State)
            ann.ask("act", match=state.match, turn=state.turn, action=state.legal[0])
        ann.ask("resign", match=state.match)
        scores.append(ann.last(State).result.scores[0])
    assert standings(party).best_scores[0].score == scores[1] > scores[0]
    party.order("void", state.match)
    assert standings(party).best_scores[0].score == scores[0]


@pytest.mark.parametrize("subject", ["", "seven", "-1", "1.0", "99", "9" * 40, "²"])
def test_only_a_finished_match_can_be_voided(party, subject):
    party.friendly("Ann", "Bob")
    assert party.order("void", subject) == "no_such_match"

import pytest

from gamenight_protocol.messages import State, Tournament
from tests.support.party import Party


@pytest.fixture
def party():
    return Party("Ann", "Bob", "Cy", "Dee")


def test_the_hosts_pause_holds_the_next_round_back_and_forfeits_nobody(party):
    party.start("knockout")
    party.beat("Ann", "Dee")
    party.order("pause")
    party.wait(7200)
    party.beat("Bob", "Cy")
    party.crash()
    party.wait(60)
    assert (party["Dee"].last(Tournament).paused, len(party.tournament.rounds)) == (True, 1)
    party.order("resume")
    assert party.pairs() == [["Ann", "Bob"]]


def test_the_organiser_pauses_every_table_and_time_left_is_kept(party):
    party.start("knockout")
    party.begin("Bob", "Cy")
    party.wait(20)
    assert party["Bob"].ask("pause") == "not_allowed"
    assert party["Ann"].ask("pause") == "ok"
    party.crash()
    party.wait(200)
    assert party.room_of("Bob").paused_by == party.room_of("Dee").paused_by == "Ann"
    assert party["Bob"].ask("resume") == "not_allowed"
    assert party["Ann"].ask("resume") == "ok"
    assert party["Bob"].last(State).seconds_left == pytest.approx(40, abs=1)


def test_an_organiser_who_plays_has_five_minutes_once_a_round(party):
    party.start("swiss")
    party["Ann"].ask("pause")
    party.wait(301)
    assert (party.tournament.paused, party.room_of("Bob").paused) == (False, False)
    assert party["Ann"].ask("pause") == "not_allowed"
    party.play_round()
    assert party["Ann"].ask("pause") == "ok"


def test_an_organiser_who_does_not_play_pauses_from_the_lobby(party):
    party.start("swiss", entrants=["Bob", "Cy"], rounds=2)
    for command in ("pause", "resume", "pause"):
        assert party["Ann"].ask(command) == "ok"
    party.play_round()
    assert len(party.tournament.rounds) == 1
    assert party.tell("Dee", "resume") == "not_allowed"
    party.tell("Ann", "resume")
    assert len(party.tournament.rounds) == 2


def test_a_table_keeps_its_game_and_has_no_queue(party):
    party.start("swiss", entrants=["Ann", "Bob"])
    assert party["Ann"].ask("change_game", game="simple21") == "not_allowed"
    assert party["Cy"].ask("queue", room=party.room_of("Ann").room) == "not_allowed"

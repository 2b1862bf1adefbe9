"""Entrants who are busy, absent or gone, the host's corrections, and crashes."""

import pytest

from gamenight_protocol.messages import State, Tournament
from gamenight_server.core.world.limits import ABANDONED_TOURNAMENT_SECONDS
from tests.support.offline_server import OfflinePeer
from tests.support.party import Party


@pytest.fixture
def party():
    return Party("Ann", "Bob", "Cy", "Dee")


def test_someone_in_another_match_is_seated_the_moment_that_it_ends(party):
    party.sit_down("Bob", "Cy", turn_seconds=0)
    match = party.begin("Bob", "Cy").match
    party.start("knockout", entrants=["Ann", "Bob"])
    party.wait(290)
    assert party.tournament.rounds[0][0].room is None
    party["Cy"].ask("resign", match=match)
    assert party["Bob"].last(State).result.outcomes == ["win", "loss"]
    assert party.room_of("Bob").room == party.room_of("Ann").room


def test_after_five_minutes_they_forfeit_and_keep_their_match(party):
    party.sit_down("Bob", "Cy", turn_seconds=0)
    party.begin("Bob", "Cy")
    party.start("knockout", entrants=["Bob", "Ann"])
    party.wait(301)
    assert party.tournament.rounds[0][0].winner == "Ann"
    assert party.room_of("Bob").phase == "playing"


def test_calling_one_entrant_away_starts_no_match_for_another(party):
    party.sit_down("Ann", "Bob", game="simple21")
    party["Cy"].ask("join", room=party.room_of("Ann").room)
    party.begin("Bob", "Cy")
    party.start("knockout", entrants=["Ann", "Bob"])
    assert party.room_of("Bob").tournament == party.id
    assert party["Cy"].last(State) is None


def test_two_tournaments_take_turns_with_the_same_entrants():
    party = Party("Ann", "Bob")
    party.start("knockout")
    party.start("knockout")
    party.beat("Ann", "Bob")
    party.wait(5)
    party.beat("Bob", "Ann")
    assert party.tournament.winners == ["Bob"]


def test_a_no_show_is_waited_for_once_and_is_paired_again_on_returning(party):
    party.start("round_robin")
    party["Dee"].hang_up()
    party.beat("Bob", "Cy")
    party["Ann"].ask("ready")
    party.wait(361)
    first, second = (
        next(each for each in round if "Dee" in each.players) for round in party.tournament.rounds
    )
    assert (first.winner, first.forfeited, second.forfeited) == ("Ann", ["Dee"], ["Dee"])
    party.come_back("Dee")
    party.play_round()
    assert party.room_of("Dee").tournament == party.id


@pytest.mark.parametrize("format", ["round_robin", "swiss"])
def test_a_no_show_who_has_come_back_has_an_allowance_again(party, format):
    party.start(format)
    (rival,) = {*next(pair for pair in party.pairs() if "Dee" in pair)} - {"Dee"}
    others = sorted({"Ann", "Bob", "Cy"} - {rival})
    party["Dee"].hang_up()
    party[rival].ask("ready")
    party.tell("Ann", "hold_round")
    party.beat(*others)
    party.wait(361)
    party.come_back("Dee")
    party["Dee"].hang_up()
    party.wait(5)
    party.tell("Ann", "release_round")
    party.wait(75)
    party.come_back("Dee")
    (pairing,) = (each for each in party.tournament.rounds[1] if "Dee" in each.players)
    assert not pairing.decided


def test_an_outage_decides_nothing_for_those_who_were_there_but_too_slow_before(party):
    party.start("round_robin")
    party.tell("Ann", "hold_round")
    party.wait(61)
    party.wait(5)
    party.tell("Ann", "release_round")
    party.server.crash()
    for _ in range(3):
        party.wait(400)
    assert [each.decided for each in party.tournament.rounds[-1]] == [False, False]


@pytest.mark.parametrize("format", ["knockout", "round_robin", "swiss"])
def test_if_nobody_shows_up_it_ends_and_nobody_is_paid(party, format):
    party.start(format)
    for _ in range(3):
        party.wait(61)
        party.wait(5)
    assert (party.tournament.phase, party.tournament.winners) == ("finished", [])
    assert {points for *_, points in party.places()} == {0}


@pytest.mark.parametrize("command", ["leave", "leave_tournament"])
def test_whoever_leaves_a_pairing_loses_it_even_when_ahead(party, command):
    party.start("round_robin", entrants=["Ann", "Bob"], best_of=3)
    party.beat("Bob", "Ann")
    party.begin("Ann", "Bob")
    party["Bob"].ask(command, **{"tournament": party.id} if command != "leave" else {})
    assert party.places() == [(1, "Ann", 2), (2, "Bob", 0)]


def test_a_swiss_leaves_out_whoever_has_left_until_they_enter_again(party):
    party.start("swiss", rounds=3)
    party.tell("Dee", "leave_tournament")
    party.play_round()
    assert party.pairs() == [["Bob", "Ann"], ["Cy"]]
    party.tell("Dee", "enter_tournament")
    party.play_round()
    assert [len(pair) for pair in party.pairs()] == [2, 2]


def test_a_kicked_entrant_is_out(party):
    party.start("swiss")
    party.order("kick", "Dee")
    assert [each.name for each in party.tournament.standings if each.out] == ["Dee"]


def test_without_a_timer_someone_who_disconnects_is_timed_all_the_same(party):
    party.start("knockout", entrants=["Ann", "Bob"], turn_seconds=0)
    party.begin("Ann", "Bob")
    party.wait(600)
    party["Ann"].hang_up()
    party.wait(361)
    assert party.tournament.winners == ["Bob"]


def test_a_tournament_that_nobody_is_there_to_start_is_cancelled(party):
    party.create("swiss")
    party.tell("Bob", "enter_tournament")
    party.wait(7200)
    party["Bob"].hang_up()
    party["Ann"].hang_up()
    party.wait()
    party.wait(3500)
    assert party.tournament.phase == "entering"
    party.wait(100)
    assert party.tournament.cancelled


def test_a_finished_tournament_keeps_its_winner_and_closes_the_table_that_they_left(party):
    party.start("knockout", entrants=["Ann", "Bob"], game="2048")
    party.begin("Ann", "Bob")
    party["Bob"].ask("leave")
    party["Ann"].hang_up()
    party.wait()
    assert party.server.hub.lobby.rooms
    party.wait(ABANDONED_TOURNAMENT_SECONDS)
    assert not party.server.hub.lobby.rooms
    assert not party.server.hub.evening.tournaments.open
    assert (party.tournament.winners, party.tournament.cancelled) == (["Ann"], False)


def test_a_full_server_seats_the_pairs_in_turn():
    party = Party(*"ABCD", max_rooms=1)
    party.start("knockout")
    party.beat("A", "D")
    assert party.room_of("B") is None
    party.wait(5)
    assert party.room_of("B").tournament == party.id


def test_a_match_whose_room_the_host_closes_is_played_again(party):
    party.start("knockout", entrants=["Ann", "Bob"])
    party.begin("Ann", "Bob")
    party.order("close", party.room_of("Ann").room)
    party.beat("Bob", "Ann")
    assert party.tournament.rounds[0][0].wins == [0, 1]


def test_closing_the_room_of_a_quiz_does_not_draw_its_pairing(party):
    party.start("round_robin", entrants=["Ann", "Bob"], game="quiz")
    party.begin("Ann", "Bob")
    party.order("close", closed := party.room_of("Ann").room)
    party.wait(5)
    assert party.tournament.phase == "playing"
    assert party.room_of("Ann").room != closed


@pytest.mark.parametrize("seconds", [0, 10])
def test_a_void_match_of_the_current_round_is_played_again(party, seconds):
    party.start("knockout")
    match = party.beat("Ann", "Dee")
    party.wait(seconds)
    assert "played again" in party.order("void", match)
    party.beat("Dee", "Ann")
    party.play_round()
    assert sorted(*party.pairs()) == ["Bob", "Dee"]


@pytest.mark.parametrize(("begun", "rounds"), [(False, 1), (True, 2)])
def test_a_void_takes_a_swiss_round_back_until_it_has_begun(party, begun, rounds):
    party.start("swiss")
    party.play_round()
    if begun:
        party.begin(*party.pairs()[0])
    party.order("void", 1)
    party.crash()
    assert {name: points for _, name, points in party.places()}["Ann"] == 0
    assert len(party.tournament.rounds) == rounds


@pytest.mark.parametrize("committed", [False, True])
def test_a_crash_as_a_round_ends_pairs_the_next_once(committed):
    party = Party(*"ABCDE", bot=True)
    party.start("swiss")
    for names in party.pairs()[:2]:
        party.beat(*names)
    for name in "ABCD":
        party[name].say("ready")
    party.server.now += 1
    party.server.hub.evening.catch_up()
    if committed:
        party.server.hub.flush()
    party.crash()
    party.wait(1)
    assert len(party["E"].last(Tournament).rounds) == 2
    assert len(party.server.hub.lobby.rooms) == 2
    assert sorted(points for *_, points in party.places()) == [0, 2, 2, 2, 2]


def test_an_entrant_who_is_away_keeps_their_name(party):
    party.create("swiss")
    party.tell("Bob", "enter_tournament")
    party.server.crash()
    assert OfflinePeer(party.server.hub).ask("hello", name="bob") == "name_taken"


def test_a_damaged_tournament_is_named_and_holds_up_nothing_else(party, caplog):
    party.start("knockout")
    party.server.database.execute("UPDATE rounds SET round = x'c1'")
    party.crash()
    assert "Tournament 1 is kept, but cannot be opened" in caplog.text
    party.friendly("Ann", "Bob")

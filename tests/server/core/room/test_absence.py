"""Being away spends an allowance, and not the match."""

import pytest

from gamenight_protocol.messages import State
from tests.support.guests import Guests


@pytest.fixture
def guests():
    """Ann is to move against Bob, with 60 seconds a turn."""
    guests = Guests("Ann", "Bob", "Cy")
    guests.sit_down("Ann", "Bob")
    guests.begin("Ann", "Bob")
    return guests


def pass_time(guests, seconds):
    for step in [*[5] * (seconds // 5), seconds % 5]:
        guests.server.advance(step)
        guests.server.hub.flush()


def go_away(guests, name, how="drop"):
    if how == "drop":
        guests[name].hang_up()
        guests.server.hub.flush()
    else:
        guests[name].ask("ping", hidden=True)


@pytest.mark.parametrize("how", ["drop", "hide"])
def test_a_phone_that_sleeps_on_its_turn_comes_back_to_the_time_that_it_had(guests, how):
    pass_time(guests, 20)
    go_away(guests, "Ann", how)
    bob = guests["Bob"]
    assert (bob.banner.detail, bob.banner.clock.seconds_left) == ("Ann is away.", 340)
    assert bob.banner.clock.text == "Ann must be back in time, or be withdrawn from the match."
    pass_time(guests, 75)
    ann = guests.come_back("Ann")
    assert (ann.banner.clock.seconds_left, ann.banner.clock.away_seconds) == (40, 225)
    assert (bob.banner.detail, bob.banner.clock.seconds_left) == ("", 40)


def test_the_timer_runs_once_the_allowance_is_spent_and_the_next_match_has_a_new_one(guests):
    go_away(guests, "Ann")
    pass_time(guests, 359)
    assert guests["Bob"].last(State).result is None
    pass_time(guests, 2)
    assert guests["Bob"].banner.title == "You win!"
    guests.come_back("Ann")
    guests.begin("Ann", "Bob")
    assert guests["Bob"].banner.clock.away_seconds == 300
    guests["Bob"].move({"column": 0})
    assert guests["Ann"].banner.clock.away_seconds == 300


def test_being_away_on_a_rivals_turn_spends_nothing(guests):
    go_away(guests, "Bob")
    pass_time(guests, 50)
    guests["Ann"].move({"column": 0})
    assert guests["Ann"].banner.clock.seconds_left == 360


def test_pausing_and_being_away_spend_the_same_allowance(guests):
    guests["Ann"].take("pause")
    pass_time(guests, 200)
    guests["Ann"].take("resume")
    go_away(guests, "Ann")
    assert guests["Bob"].banner.clock.seconds_left == 160


def test_a_pause_lasts_only_as_long_as_the_allowance(guests):
    go_away(guests, "Ann")
    pass_time(guests, 200)
    guests.come_back("Ann").take("pause")
    assert guests["Bob"].banner.clock.seconds_left == 100


def test_a_rival_can_give_more_time(guests):
    assert guests["Bob"].offer("wait") is None
    go_away(guests, "Ann")
    pass_time(guests, 330)
    guests["Bob"].take("wait")
    assert guests["Bob"].banner.clock.seconds_left == 330


def test_someone_who_is_back_with_a_moment_left_has_time_to_look(guests):
    pass_time(guests, 59)
    go_away(guests, "Ann")
    pass_time(guests, 100)
    assert guests.come_back("Ann").banner.clock.seconds_left == 10


def test_a_program_has_no_allowance():
    (ann,) = guests = Guests("Ann")
    program = guests.server.enter("Program", bot=True)
    guests.sit_down("Ann")
    program.ask("join", room=ann.main.room)
    program.ask("ready")
    ann.take("ready")
    ann.move({"column": 0})
    program.hang_up()
    guests.wait(61)
    assert ann.banner.title == "You win!"


def test_no_clock_runs_while_nobody_is_there_and_nobody_wins_what_all_have_left(guests):
    pass_time(guests, 20)
    for name in ("Bob", "Ann"):
        go_away(guests, name)
    guests.wait(3000)
    assert guests.come_back("Ann").banner.clock.seconds_left == 40
    go_away(guests, "Ann")
    guests.wait(3601)
    (summary,) = guests.server.hub.world.journal.results.summaries(None, 5)
    assert (summary.aborted, list(summary.outcomes)) == (True, ["draw", "draw"])


def test_an_owner_must_wait_for_a_rival_who_has_dropped_and_does_not_win_by_removing_them():
    ann, _ = guests = Guests("Ann", "Bob")
    guests.sit_down("Ann", "Bob", timer=0)
    guests.begin("Ann", "Bob")
    ann.move({"column": 0})
    go_away(guests, "Bob")
    pass_time(guests, 299)
    assert ann.ask("remove", name="Bob") == "not_allowed"
    pass_time(guests, 2)
    ann.take("remove", "Bob")
    assert (ann.banner.title, ann.last(State).result.outcomes) == ("Called off", ["draw", "draw"])


def test_a_game_alone_stays_untimed_when_somebody_sits_down_for_the_next():
    ann, _ = guests = Guests("Ann", "Bob")
    guests.sit_down("Ann", game="2048")
    ann.take("ready")
    guests["Bob"].ask("go", room=ann.main.room)
    guests.wait(100)
    assert (ann.main.playing, ann.banner.clock) == (True, None)


def test_someone_who_sleeps_through_the_wait_for_a_match_gets_their_seat_back():
    ann, bob, _ = guests = Guests("Ann", "Bob", "Cy")
    guests.sit_down("Ann", "Bob", "Cy", game="simple21")
    go_away(guests, "Cy", "hide")
    for guest in (ann, bob):
        guest.take("ready")
    guests.wait(61)
    assert (ann.main.running, [each.name for each in ann.main.queue]) == (True, ["Cy"])
    assert guests.come_back("Cy").main.role == "seated"


def test_a_phone_that_sleeps_as_its_round_is_called_loses_nothing():
    ann, _ = guests = Guests("Ann", "Bob")
    guests.organise(["Ann", "Bob"])
    go_away(guests, "Bob")
    ann.take("start")
    ann.take("ready")
    assert ann.banner.clock.text == "Bob must be back in time, or forfeit the pairing."
    assert ann.banner.clock.seconds_left == 360
    pass_time(guests, 75)
    bob = guests.come_back("Bob")
    assert (bob.banner.clock.seconds_left, bob.banner.clock.away_seconds) == (60, 225)
    assert "You play Ann" in bob.told(urgent=True)[0]


def test_a_rival_can_wait_longer_for_someone_who_is_busy():
    ann, bob = guests = Guests("Ann", "Bob")
    guests.organise(["Ann", "Bob"])
    bob.submit("alone", game="2048")
    bob.take("ready")
    ann.take("start")
    pass_time(guests, 200)
    ann.ask("open")
    ann.take("wait")
    assert bob.main.alert.clock.seconds_left == 300


def test_a_tournament_waits_through_a_restart_after_which_nobody_can_connect():
    names = list("ABCDEFGH")
    guests = Guests(*names)
    guests.start(names, format="round_robin")
    guests.begin(*guests.pairs()[0])
    guests.server.crash()
    pass_time(guests, 2000)
    assert not any(each.decided for each in guests.tournament.rounds[-1])
    for name in names:
        guests.come_back(name)
    guests[guests.pairs()[0][1]].take("resign")
    guests.play_out()
    assert not any(each.forfeited for round in guests.tournament.rounds for each in round)


def test_a_tournament_that_everyone_has_left_ends_without_a_winner():
    guests = Guests("Ann", "Bob")
    guests.start(["Ann", "Bob"])
    guests.server.crash()
    guests.wait()
    guests.wait(8 * 60 * 60)
    assert (guests.tournament.cancelled, list(guests.tournament.winners)) == (True, [])

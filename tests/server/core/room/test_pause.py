import pytest

from gamenight_protocol import messages
from gamenight_server.core.world import limits
from tests.support.company import Company


def pause_as_player(company):
    company.do("Ann", "pause")
    return lambda: company.do("Bob", "resume")


def pause_as_host(company):
    company.order("pause")
    return lambda: company.order("resume")


either_pause = pytest.mark.parametrize("pause", [pause_as_player, pause_as_host])


@either_pause
@pytest.mark.parametrize("crashes", [False, True])
def test_a_pause_keeps_the_time_left_for_a_move(pause, crashes):
    company = Company(2)
    company.start()
    company.wait(45)
    resume = pause(company)
    if crashes:
        company.crash()
    company.wait(200)
    assert (company.room.paused, company.state.seconds_left) == (True, None)
    resume()
    assert (company.room.paused, company.state.seconds_left) == (False, 15)
    company.wait(14.5)
    assert not company.state.result
    company.wait(1)
    assert company.state.withdrawn == [messages.Withdrawal(0, "timeout")]


@either_pause
@pytest.mark.parametrize("crashes", [False, True])
def test_a_pause_keeps_the_time_left_to_get_ready(pause, crashes):
    company = Company(2)
    company.do("Ann", "ready")
    company.wait(45)
    resume = pause(company)
    if crashes:
        company.crash()
    company.wait(200)
    assert (company.seated, company.room.ready_seconds_left) == (["Ann", "Bob"], None)
    resume()
    assert company.room.ready_seconds_left == 15
    company.wait(15.1)
    assert company.seated == ["Ann"]


@either_pause
def test_a_pause_refuses_no_move_and_a_later_turn_gets_its_whole_time(pause):
    company = Company(2)
    company.start()
    company.wait(45)
    resume = pause(company)
    company.move("Ann")
    company.move("Bob")
    company.wait(100)
    resume()
    assert (company.state.turn, company.state.seconds_left) == (1, 60)


@either_pause
def test_house_bots_wait_for_the_end_of_a_pause(pause):
    company = Company(2, "2048", bots=1)
    company.start()
    resume = pause(company)
    situation, answer = company.server.thoughts.pop()
    answer(situation.legal[0])
    company.wait(30)
    assert company.server.hub.world.counters.moves == 0
    resume()
    company.wait(0.1)
    assert company.server.hub.world.counters.moves == 1


def test_each_may_pause_once_a_match_whatever_they_try():
    company = Company(3, "simple21")
    company.start()
    company.do("Cy", "pause")
    assert (company.room.paused_by, company.room.pause_seconds_left) == ("Cy", 300)
    assert company["Bob"].ask("pause") == "not_allowed"
    company.do("Ann", "resume")
    company.do("Cy", "leave")
    company.do("Cy", "join", room=company.code)
    company.crash()
    assert company["Cy"].ask("pause") == "not_allowed"
    company.do("Bob", "pause")
    company.do("Bob", "resume")
    company.finish()
    company.start()
    company.do("Cy", "pause")


def test_a_players_pause_ends_by_itself_after_five_minutes():
    company = Company(2)
    company.start()
    company.wait(50)
    company.do("Ann", "pause")
    company.wait(299)
    assert company.room.paused
    company.wait(1.1)
    assert (company.room.paused, company.state.seconds_left) == (False, 10)


def test_whoever_is_alone_pauses_freely_until_somebody_comes():
    company = Company(1, "simple21", bots=1)
    company.start()
    for command in ("pause", "resume", "pause"):
        company.do("Ann", command)
    company.wait(1000)
    assert (company.room.paused, company.room.pause_seconds_left) == (True, None)
    company.server.enter("Bob").ask("join", room=company.code)
    assert company.room.pause_seconds_left == 300


def test_only_those_with_a_seat_pause_and_resume():
    company = Company(3)
    assert company["Cy"].ask("pause") == "not_allowed"
    company.do("Ann", "pause")
    assert company["Cy"].ask("resume") == "not_allowed"
    assert company.server.enter("Dee").ask("pause") == "not_in_room"


def test_the_hosts_pause_has_no_limit_and_no_room_is_abandoned_during_it():
    company = Company(2)
    company.start()
    company.order("pause")
    assert company["Ann"].ask("resume") == company["Ann"].ask("pause") == "not_allowed"
    company.drop("Ann")
    company.drop("Bob")
    company.wait(3 * limits.ABANDONED_SECONDS)
    assert company.order("status").status.paused
    company.order("resume")
    company.wait(30)
    company.reconnect("Ann")
    assert (company.room.phase, company.state.seconds_left) == ("playing", 60)


def test_the_hosts_pause_is_told_to_the_lobby_and_holds_in_new_rooms():
    company = Company(1)
    early = company.server.enter("Early")
    company.order("pause")
    assert company.order("pause").done == "Play is already paused."
    assert early.last(messages.Announcement).paused
    late = company.server.enter("Late")
    late.ask("create", game="2048")
    assert late.last(messages.Welcome).paused
    assert (late.last(messages.Room).paused, late.last(messages.Room).paused_by) == (True, None)
    company.order("resume")
    assert early.last(messages.Announcement).paused is late.last(messages.Room).paused is False


def test_the_time_is_kept_until_both_the_host_and_the_player_have_resumed():
    company = Company(2)
    company.start()
    company.wait(20)
    company.do("Bob", "pause")
    company.order("pause")
    company.order("resume")
    assert company.room.paused_by == "Bob"
    company.order("pause")
    company.wait(400)
    assert company.room.paused
    company.order("resume")
    assert (company.room.paused_by, company.room.pause_seconds_left) == ("Bob", 300)
    company.wait(301)
    assert (company.room.paused, company.state.seconds_left) == (False, 40)

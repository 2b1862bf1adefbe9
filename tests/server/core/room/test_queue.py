from collections import Counter

import pytest

from gamenight_protocol import messages
from tests.support.company import NAMES, Company
from tests.support.offline_server import OfflinePeer, OfflineServer


def test_a_full_room_refuses_join_and_shows_who_queues():
    company = Company(4)
    assert (company.seated, company.queue) == (["Ann", "Bob"], ["Cy", "Dee"])
    eve = company.server.enter("Eve")
    assert eve.ask("join", room=company.code) == "room_full"
    assert company["Cy"].ask("ready") == "not_allowed"
    assert company["Ann"].ask("queue", room=company.code) == "already_in_room"
    company.do("Cy", "queue", room=company.code)
    eve.ask("watch", room=company.code)
    eve.ask("queue", room=company.code)
    eve.ask("list")
    assert company.queue == ["Cy", "Dee", "Eve"]
    assert eve.last(messages.Rooms).rooms[0].queue == 3


@pytest.mark.parametrize(
    ("people", "seats"), [(3, 2), (5, 2), (8, 2), (5, 3), (5, 4), (8, 3), (9, 8)]
)
def test_nobody_sits_out_twice_while_another_never_does_and_all_play_as_often(people, seats):
    company, sat_out = Company(people, "simple21", seats=seats), Counter()
    for _ in range(2 * people):
        sat_out.update(set(NAMES[:people]) - set(company.play()))
        counts = [sat_out[name] for name in NAMES[:people]]
        assert max(counts) - min(counts) <= 1


def test_whoever_makes_way_still_sees_the_result_from_their_seat():
    company = Company(3)
    company.play()
    assert (company.seated, company.queue) == (["Bob", "Cy"], ["Ann"])
    assert (company.state.seat, company.state.result.outcomes[0]) == (0, "loss")


def test_a_latecomer_is_not_made_to_catch_up_on_sitting_out():
    company = Company(5, "simple21", seats=4)
    for _ in range(10):
        company.play()
    company.do("Eve", "leave")
    company.lines["Fay"] = company.server.enter("Fay")
    company.do("Fay", "queue", room=company.code)
    assert ["Fay" in company.play() for _ in range(6)] == [False, True, True, True, True, False]


def test_a_seat_that_falls_free_goes_to_the_first_in_the_queue_who_keeps_it_for_a_match():
    company = Company(5)
    company.start()
    company.do("Bob", "leave")
    assert (company.seated, company.queue) == (["Cy", "Dee"], ["Eve", "Ann"])


def test_the_owner_stays_the_owner_in_the_queue():
    company = Company(4)
    company.play()
    company.wait(30)
    assert (company.queue, company.room.owner) == (["Ann", "Bob"], "Ann")
    company.do("Ann", "change_game", game="simple21")
    assert company.seated == ["Cy", "Dee", "Ann", "Bob"]


def test_the_disconnected_are_passed_over_and_keep_their_place_and_name():
    company = Company(4)
    company.drop("Cy")
    company.play()
    assert (company.seated, company.queue) == (["Bob", "Dee"], ["Cy", "Ann"])
    assert not company.room.queue[0].connected
    assert OfflinePeer(company.server.hub).ask("hello", name="Cy") == "name_taken"
    company.reconnect("Cy")
    company.play()
    assert company.seated == ["Cy", "Ann"]


def test_the_unready_give_their_seat_to_the_queue_who_get_a_whole_minute():
    company = Company(3)
    company.do("Ann", "ready")
    company.wait(61)
    assert (company.seated, company.queue) == (["Ann", "Cy"], [])
    assert company.room.ready_seconds_left == 60


def test_if_nobody_gets_ready_the_queue_has_its_turn_and_nobody_is_dropped():
    company = Company(4)
    company.wait(61)
    assert (company.seated, company.queue) == (["Cy", "Dee"], ["Ann", "Bob"])
    assert company.room.ready_seconds_left == 60


def test_the_queue_and_whose_turn_it_is_to_sit_out_survive_a_crash():
    steady, crashing = Company(5, "simple21", seats=4), Company(5, "simple21", seats=4)
    for _ in range(6):
        crashing.crash()
        assert crashing.play() == steady.play()


def test_a_program_keeps_its_place_in_the_queue_through_a_crash():
    company = Company(2)
    company.lines["Robo"] = company.server.enter("Robo", bot=True)
    company.do("Robo", "queue", room=company.code)
    company.crash()
    assert company.queue == ["Robo"]


def test_the_queue_counts_towards_the_limit_on_spectators():
    company = Company(3, server=OfflineServer(max_spectators=1))
    assert company.server.enter("Dee").ask("queue", room=company.code) == "room_full"

"""Sending everyone to a game, and splitting a table."""

import pytest

from gamenight_protocol.messages import Announcement, Error, Report
from gamenight_server.core.lobby.moving import table_sizes
from gamenight_server.core.world.limits import PEOPLE_MOVED_AT_ONCE, READY_SECONDS, SUMMONS_SECONDS
from tests.support.guests import Guests
from tests.support.hosting import ADMIN_KEY
from tests.support.offline_server import OfflinePeer


def crowd(count, **settings):
    return Guests(*(f"G{number}" for number in range(count)), **settings)


def send(guests, subject):
    host = OfflinePeer(guests.server.hub)
    assert host.ask("admin", key=ADMIN_KEY, order="everyone", subject=subject) == "ok"
    while not host.last(Report):
        tick(guests)
    return host.last(Report)


def tick(guests):
    guests.server.advance(0.06)
    guests.server.hub.flush()


def shape(report):
    return [(len(table.people), table.bots) for table in report.tables]


def test_tables_are_as_few_and_as_even_as_the_game_allows():
    for people in range(60):
        for seats in range(1, 12):
            sizes = table_sizes(people, seats)
            assert sum(sizes) == people
            assert (len(sizes) - 1) * seats < people <= len(sizes) * seats
            assert max(sizes, default=0) - min(sizes, default=0) <= 1


@pytest.mark.parametrize(
    ("people", "subject", "tables"),
    [
        (7, "Connect 4", [(2, 0), (2, 0), (2, 0), (1, 1)]),
        (1, "connect4", [(1, 1)]),
        (5, "simple21 players=4", [(3, 1), (2, 2)]),
        (3, "werewolf timer=30", [(3, 2)]),
        (30, "quiz", [(30, 0)]),
    ],
)
def test_every_table_starts_when_its_people_press_the_button(people, subject, tables):
    guests = crowd(people)
    assert shape(send(guests, subject)) == tables
    guests.wait(1)
    for guest in guests:
        assert guest.told(urgent=True)[-1].startswith("The host has sent everyone to ")
        guest.take("ready")
    assert all(guest.main.playing for guest in guests)


def test_those_in_a_match_or_a_tournament_stay_and_spectators_and_queues_go():
    guests = crowd(9)
    guests.sit_down("G0", "G1", "G2")
    guests["G3"].ask("watch", room=guests["G0"].main.room)
    guests["G0"].take("ready"), guests["G1"].take("ready")
    guests.start(["G4", "G5", "G6"], format="round_robin")
    guests.big_screen(), (program := guests.server.enter("Program", bot=True))
    guests["G8"].ask("open", screen="big")
    report = send(guests, "blackjack")
    assert [sorted(table.people) for table in report.tables] == [["G2", "G3", "G7"]]
    assert {reason: sorted(names) for reason, names in report.stayed.items()} == {
        "in a match": ["G0", "G1"],
        "in a tournament": ["G4", "G5", "G6"],
        "showing the big screen": ["G8"],
    }
    assert guests["G0"].main.playing
    assert "Finish your match" in guests["G0"].told()[-1]
    assert program.last(Announcement) is None


def test_a_crowd_moves_a_few_at_a_time_and_its_old_room_starts_no_match_meanwhile():
    guests = crowd(40)
    guests.sit_down(*guests.lines, game="quiz")
    for guest in list(guests)[2:]:
        guest.take("ready")
    host = OfflinePeer(guests.server.hub)
    host.ask("admin", key=ADMIN_KEY, order="everyone", subject="connect4")
    assert sum(guest.main.game == "connect4" for guest in guests) == PEOPLE_MOVED_AT_ONCE
    assert host.ask("admin", key=ADMIN_KEY, order="everyone", subject="quiz") == "not_allowed"
    while not host.last(Report):
        tick(guests)
    assert shape(host.last(Report)) == [(2, 0)] * 20
    assert (len(guests.server.hub.lobby.rooms), guests.server.hub.lobby.matches_running) == (20, 0)
    assert [len(guest.told()) for guest in guests] == [1] * 40


def test_a_large_table_is_filled_a_few_at_a_time_and_starts_only_when_all_are_there():
    guests = crowd(PEOPLE_MOVED_AT_ONCE + 2)
    OfflinePeer(guests.server.hub).ask("admin", key=ADMIN_KEY, order="everyone", subject="quiz")
    assert [guest.ask("ready") for guest in guests].count("ok") == PEOPLE_MOVED_AT_ONCE
    tick(guests)
    (room,) = guests.server.hub.lobby.rooms.values()
    assert (len(room.seating.clients), room.rounds.running) == (len(guests.lines), None)


def test_an_order_that_is_given_twice_moves_nobody_and_unreadies_nobody():
    guests = crowd(5)
    first = send(guests, "connect4")
    guests["G0"].take("ready")
    assert send(guests, "connect4").tables == first.tables
    assert guests["G0"].offer("ready") is None


def test_sleeping_phones_sit_together_and_one_that_was_offline_is_seated_as_it_wakes():
    guests = crowd(7)
    for name in ("G0", "G2"):
        guests[name].ask("ping", hidden=True)
    guests["G5"].hang_up(), guests["G6"].hang_up()
    report = send(guests, "connect4")
    assert [table.people for table in report.tables] == [["G1", "G3"], ["G4", "G0"], ["G2"]]
    late = guests.come_back("G5", seen=1)
    assert [seat.name for seat in late.main.seats] == ["G2", "G5"]
    late.take("leave"), late.hang_up()
    assert not hasattr(guests.come_back("G5", seen=1).main, "room")
    guests.server.advance(SUMMONS_SECONDS + 1)
    assert not hasattr(guests.come_back("G6", seen=1).main, "room")


def test_a_house_bot_makes_up_for_a_partner_who_sleeps_on():
    ann, bob = guests = crowd(2)
    bob.ask("ping", hidden=True)
    send(guests, "connect4")
    ann.take("ready")
    guests.wait(READY_SECONDS)
    assert ([seat.name for seat in ann.main.seats], ann.main.playing) == (["G0", "Manny"], True)
    assert bob.main.role == "queued"


def test_whoever_finds_no_room_on_a_full_server_is_reported():
    report = send(crowd(4, max_rooms=1), "connect4")
    assert report.stayed == {"beyond the server's limit of rooms": ["G2", "G3"]}


@pytest.mark.parametrize(
    ("subject", "words"),
    [
        ("", "Say which game"),
        ("go", "Choose from"),
        ("2048 size=99", "3 to 8"),
        ("quiz a=1", "'a'"),
    ],
)
def test_a_bad_order_says_what_is_allowed_and_moves_nobody(subject, words):
    guests = crowd(2)
    host = OfflinePeer(guests.server.hub)
    host.ask("admin", key=ADMIN_KEY, order="everyone", subject=subject)
    assert words in host.last(Error).message
    assert not guests.server.hub.lobby.rooms


def test_a_table_that_changes_to_a_smaller_game_can_split():
    guests = crowd(6)
    guests.sit_down(*list(guests.lines)[:5], game="blackjack")
    code = guests["G0"].main.room
    guests["G5"].ask("watch", room=code)
    guests["G0"].submit("change", game="connect4", split="yes", timer=30)
    tables = {guest.main.room: [seat.name for seat in guest.main.seats] for guest in guests}
    assert list(tables.values()) == [["G0", "G1"], ["G2", "G3"], ["G4", "Manny"]]
    assert (guests["G5"].main.room, guests["G4"].main.timer) == (code, "30 seconds a turn")
    assert guests["G4"].told()[-1].startswith(f"G0 has split room {code} into tables of Connect 4.")

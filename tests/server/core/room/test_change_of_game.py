import pytest

from gamenight_protocol import messages
from tests.support.company import NAMES, Company
from tests.support.offline_server import OfflineServer


def kinds(line):
    return [type(message).__name__ for message in line.heard]


def test_everyone_stays_together_and_whoever_has_no_seat_waits():
    company = Company(5, "simple21")
    watcher = company.server.enter("Watcher")
    watcher.ask("watch", room=company.code)
    company.play()
    company.do("Ann", "add_bot")
    company.do("Ann", "change_game", game="connect4", turn_seconds=10)
    room = watcher.last(messages.Room)
    assert (room.room, room.game, room.turn_seconds) == (company.code, "connect4", 10)
    assert (room.round, sum(seat.wins for seat in [*room.seats, *room.queue])) == (0, 0)
    assert (company.seated, company.queue) == (["Ann", "Bob"], ["Cy", "Dee", "Eve"])
    assert company.play() == ["Ann", "Bob"]
    company.do("Ann", "change_game", game="blackjack", bots=6)
    assert sorted(company.seated[:5]) == sorted(NAMES[:5])
    assert (company.seated[5:], company.queue) == (["Manny", "Moe"], [])


@pytest.mark.parametrize(
    ("who", "fields", "code"),
    [
        ("Bob", {"game": "simple21"}, "not_allowed"),
        ("Ann", {"game": "chess"}, "unknown_game"),
        ("Ann", {"game": "2048", "options": {"size": 99}}, "bad_options"),
        ("Ann", {"game": "2048", "unlisted": True}, "bad_message"),
        ("Ann", {"game": "2048", "seats": 1}, "room_full"),
    ],
)
def test_a_bad_change_is_refused_and_changes_nothing(who, fields, code):
    company = Company(3, server=OfflineServer(max_spectators=1))
    before = company.room
    assert company[who].ask("change_game", **fields) == code
    assert company.room is before


def test_the_game_cannot_change_during_a_match():
    company = Company(2)
    company.start()
    assert company["Ann"].ask("change_game", game="simple21") == "not_allowed"


def test_nobody_is_held_to_a_game_or_a_deal_that_they_did_not_accept():
    company = Company(2, "2048")
    company.do("Bob", "ready", commitment=(old := company.room.commitment), entropy=bytes(32))
    company.do("Ann", "change_game", game="2048", options={"size": 5})
    assert not any(seat.ready for seat in company.room.seats)
    assert company["Bob"].ask("ready", commitment=old, entropy=bytes(32)) == "stale_turn"
    assert "Left" not in kinds(company["Bob"])


def test_another_game_is_announced_by_the_room_alone_also_to_whoever_was_away():
    company = Company(3, "simple21")
    company.play()
    company.drop("Cy")
    del company["Bob"].heard[1:]
    company.do("Ann", "change_game", game="2048")
    assert kinds(company["Bob"]) == ["Welcome", "Room"]
    company.crash()
    assert kinds(company["Cy"]) == ["Welcome", "Room", "Ok"]
    assert company["Cy"].last(messages.Room).game == "2048"


def test_a_room_is_found_under_its_new_game_and_an_unlisted_one_stays_so():
    company = Company(1, "simple21")
    company.do("Ann", "change_game", game="connect4")
    hidden = company.server.enter("Hidden")
    hidden.ask("create", game="2048", unlisted=True)
    hidden.ask("change_game", game="simple21")
    owners = []
    for name, game in [("Bob", "simple21"), ("Cy", "connect4")]:
        (line := company.server.enter(name)).ask("quick_match", game=game)
        owners.append(line.last(messages.Room).owner)
    assert owners == ["Bob", "Ann"]

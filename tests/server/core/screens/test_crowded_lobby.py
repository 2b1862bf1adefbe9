"""What the lobby may cost when there are many in it."""

import pytest

from gamenight_protocol.messages import Screens
from gamenight_server.core.world import limits
from gamenight_server.core.world.rates import Rate
from tests.support.crowd import guests
from tests.support.offline_server import OfflineServer


@pytest.fixture
def crowd(monkeypatch):
    monkeypatch.setattr(limits, "MOST_IN_A_SMALL_PARTY", 3)
    server = OfflineServer()
    return server, [server.enter(name, screens={}) for name in guests(6)]


def knows_of(line, name):
    return any(name in each.main.get("people", ()) for each in line.heard if type(each) is Screens)


def wait_a_second(server):
    server.advance(1)
    for _ in range(3):
        server.hub.flush()


def test_lobbies_take_turns_when_there_are_too_many_to_draw(crowd, monkeypatch):
    server, lines = crowd
    monkeypatch.setattr(limits, "TIMED_SCREENS", Rate("screens", burst=2, per_second=2))
    server.enter("Zed")
    told = []
    for _ in range(3):
        wait_a_second(server)
        told.append(sum(knows_of(line, "Zed") for line in lines))
    assert told == [2, 4, 6]


def test_a_lobby_under_a_sheet_catches_up_when_that_is_closed(crowd):
    server, (reader, other, *_) = crowd
    reader.ask("open", screen="form")
    server.enter("Zed")
    wait_a_second(server)
    assert (knows_of(reader, "Zed"), knows_of(other, "Zed")) == (False, True)
    reader.ask("open")
    assert knows_of(reader, "Zed")


def test_rows_that_a_crowd_shares_still_bar_only_the_one_who_was_removed(crowd):
    server, (owner, barred, other, *_) = crowd
    owner.ask("create", game="connect4")
    (code,) = server.hub.lobby.rooms
    barred.ask("join", room=code)
    wait_a_second(server)
    assert owner.ask("remove", name=barred.session.player.name) == "ok"
    wait_a_second(server)

    def offers(line):
        changes = [each.main for each in line.heard if type(each) is Screens]
        (row,) = next(each["rooms"] for each in reversed(changes) if "rooms" in each)
        return [offer["name"] for offer in row.get("offers", ())]

    assert (offers(barred), offers(other)) == ([], ["join", "watch"])

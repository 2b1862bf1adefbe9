import pytest

from gamenight_protocol import messages
from gamenight_server.core.world.limits import ALLOWANCE_SECONDS, HOLDING_UP_SECONDS
from tests.support.offline_server import OfflineServer


def table(server, **terms):
    """It is Bob's turn."""
    ann, bob = server.enter("Ann"), server.enter("Bob")
    ann.ask("create", game="connect4", options={"first": "red"}, **terms)
    bob.ask("join", room=ann.last(messages.Room).room)
    assert ann.ask("ready") == bob.ask("ready") == "ok"
    assert ann.ask("act", match=1, turn=0, action={"column": 0}) == "ok"
    return ann, bob


def test_a_rival_in_a_timed_match_cannot_be_removed_until_it_is_over():
    server = OfflineServer()
    ann, bob = table(server)
    bob.hang_up()
    server.advance(HOLDING_UP_SECONDS)
    assert ann.ask("remove", name="Bob") == "not_allowed"
    assert ann.ask("resign", match=1) == ann.ask("remove", name="Bob") == "ok"


@pytest.mark.parametrize("away", [False, True])
def test_who_holds_up_an_untimed_match_can_be_removed_and_nobody_gains(away):
    server = OfflineServer()
    ann, bob = table(server, turn_seconds=0)
    assert ann.ask("remove", name="Bob") == "not_allowed"
    if away:
        bob.hang_up()
    server.advance(ALLOWANCE_SECONDS if away else HOLDING_UP_SECONDS)
    assert ann.ask("remove", name="Bob") == ann.ask("get_standings") == "ok"
    assert [seat.wins for seat in ann.last(messages.Room).seats] == [0]
    assert not ann.last(messages.Standings).standings


def test_neither_a_pause_nor_the_owners_own_slowness_makes_a_rival_removable():
    server = OfflineServer()
    ann, bob = table(server, turn_seconds=0)
    ann.ask("pause")
    server.advance(HOLDING_UP_SECONDS)
    assert ann.ask("remove", name="Bob") == "not_allowed"
    assert (ann.ask("resume"), ann.ask("remove", name="Bob")) == ("ok", "not_allowed")
    bob.ask("act", match=1, turn=0, action={"column": 0})
    server.advance(HOLDING_UP_SECONDS)
    assert ann.ask("remove", name="Bob") == "not_allowed"


@pytest.mark.parametrize("coming", ["as ever", "renamed", "without a token"])
def test_a_removed_player_is_kept_out_of_that_room_even_after_a_restart(coming):
    server = OfflineServer()
    ann, bob = server.enter("Ann"), server.enter("Bob")
    ann.ask("create", game="simple21")
    code = ann.last(messages.Room).room
    assert bob.ask("join", room=code) == ann.ask("remove", name="Bob") == "ok"
    server.crash()
    server.enter("Ann", token=ann.last(messages.Welcome).token)
    token = None if coming == "without a token" else bob.last(messages.Welcome).token
    bob = server.enter("Rob" if coming == "renamed" else "BOB", token=token)
    assert {bob.ask(way, room=code) for way in ("join", "queue", "watch")} == {"not_allowed"}
    assert bob.ask("quick_match", game="simple21") == "ok"
    assert bob.last(messages.Room).room != code
    assert server.enter("Cy").ask("join", room=code) == "ok"

from typing import get_args

import pytest

from gamenight_protocol import messages
from gamenight_protocol.commands import AnyCommand
from gamenight_server.core.world import limits
from tests.support.offline_server import OfflinePeer, OfflineServer

NAME_A_ROOM = [
    each.__struct_config__.tag for each in get_args(AnyCommand) if "room" in each.__struct_fields__
]


@pytest.mark.parametrize(
    ("rate", "command", "answer"),
    [
        (limits.CHAT, {"type": "chat", "text": "hi"}, "ok"),
        *[
            (limits.WRONG_GUESSES, {"type": tag, "room": "0000"}, "no_such_room")
            for tag in NAME_A_ROOM
        ],
        (limits.WRONG_GUESSES, {"type": "admin", "key": "?", "order": "status"}, "bad_password"),
    ],
)
def test_a_rate_allows_its_burst_names_itself_and_recovers(rate, command, answer):
    server = OfflineServer()
    ann, bob = server.enter("Ann"), server.enter("Bob")
    assert {ann.ask(**command) for _ in range(rate.burst)} == {answer}
    assert ann.ask(**command) == "rate_limited"
    assert f"{rate.what}: the limit is {rate.burst}" in ann.heard[-1].message
    assert bob.ask(**command) == answer
    server.advance(1 / rate.per_second)
    assert [ann.ask(**command) for _ in range(2)] == [answer, "rate_limited"]


def test_a_guesser_over_the_limit_cannot_tell_the_right_password_from_a_wrong_one():
    guesser = OfflinePeer(OfflineServer(password="right").hub)
    for _ in range(limits.WRONG_GUESSES.burst):
        guesser.ask("hello", name="Eve", password="wrong")
    assert guesser.ask("hello", name="Eve", password="right") == "rate_limited"


def test_wrong_guesses_slow_their_address_down_but_lock_nobody_out():
    server = OfflineServer(password="right")
    for _ in range(limits.WRONG_GUESSES_PER_ADDRESS.burst):
        assert OfflinePeer(server.hub).ask("hello", name="Eve", password="wrong") == "bad_password"
    assert server.enter("Ann", password="right").rested == limits.GUESSING_REST_SECONDS
    assert OfflinePeer(server.hub, "10.0.0.2").rested == 0


@pytest.mark.parametrize("arrival", ["join", "watch", "quick_match", "add_bot"])
def test_endless_coming_and_going_is_slowed_down_before_it_drowns_a_room(arrival):
    server = OfflineServer()
    ann, bob = server.enter("Ann"), server.enter("Bob")
    ann.ask("create", game="simple21")
    code = ann.last(messages.Room).room
    pest, calm, coming, going = bob, ann, {"room": code}, {"type": "leave"}
    if arrival == "quick_match":
        coming = {"game": "simple21"}
    elif arrival == "add_bot":
        pest, calm, coming, going = ann, bob, {}, {"type": "remove", "name": "Manny"}
    for _ in range(limits.ARRIVALS.burst):
        assert not pest.rested
        assert pest.ask(arrival, **coming) == pest.ask(**going) == "ok"
    assert (pest.rested, calm.rested) == (limits.ARRIVING_REST_SECONDS, 0)


def test_moves_look_ups_and_failures_are_never_refused_for_their_number():
    ann = OfflineServer().enter("Ann")
    ann.ask("create", game="2048", options={"size": 8})
    ann.ask("ready")
    for turn in range(600):
        state = ann.last(messages.State)
        assert ann.ask("act", match=state.match, turn=turn, action=state.legal[0]) == "ok"
        assert (ann.ask("list_matches"), ann.ask("dance")) == ("ok", "bad_message")
    assert not ann.rested

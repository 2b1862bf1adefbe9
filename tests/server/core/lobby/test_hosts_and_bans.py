"""The host's controls on a guest's screen, and bans."""

from typing import get_args

import pytest

from gamenight_protocol.errors import CloseCode
from gamenight_protocol.messages import Error, Report, Welcome
from gamenight_protocol.terms import Order, SteeringOrder
from gamenight_server.core.lobby.hosts import MAX_WRONG_GUESSES
from gamenight_server.core.lobby.reclaiming import CODE_SECONDS
from tests.support.guests import GuestPeer, Guests
from tests.support.hosting import ADMIN_KEY
from tests.support.offline_server import OfflinePeer

SHARED, ELSEWHERE = "10.0.0.1", "10.0.0.2"
CONTROLS = {"everyone", "pause-all", "announce", "mute", "ban"}


def order(guests, order, subject=""):
    host = OfflinePeer(guests.server.hub)
    host.ask("admin", key=ADMIN_KEY, order=order, subject=subject)
    return host.last(Report) or host.last(Error)


def controls(guest):
    return {offer.name for offer in guest.main.offers if offer.place == "host"}


def knock(guests, name, address=SHARED, **hello):
    return OfflinePeer(guests.server.hub, address).ask("hello", name=name, **hello)


@pytest.fixture
def guests():
    return Guests("Ann", "Bob", "Cy")


@pytest.fixture
def ann(guests):
    code = order(guests, "host", "Ann").host_code
    guests["Ann"].take("host", code=code.lower())
    return guests["Ann"]


def test_a_code_works_once_and_only_for_its_player(guests):
    ann, bob, _ = guests
    code = order(guests, "host", "Ann").host_code
    assert (controls(ann), controls(bob)) == ({"host"}, set())
    assert bob.ask("become_host", code=code) == "bad_code"
    assert ann.ask("steer", order="pause") == "not_allowed"
    ann.take("host", code=code)
    assert controls(ann) == CONTROLS
    order(guests, "unhost", "Ann")
    assert (controls(ann), ann.ask("become_host", code=code)) == (set(), "bad_code")
    assert ann.ask("steer", order="pause") == "not_allowed"


def test_a_code_ends_with_time_or_with_wrong_guesses(guests):
    ann = guests["Ann"]
    code = order(guests, "host", "Ann").host_code
    guests.server.now += CODE_SECONDS + 1
    assert ann.ask("become_host", code=code) == "bad_code"
    code = order(guests, "host", "Ann").host_code
    guesses = [*["wröng"] * MAX_WRONG_GUESSES, code]
    assert {ann.ask("become_host", code=guess) for guess in guesses} == {"bad_code"}
    assert controls(ann) == set()


def test_the_controls_survive_a_restart_but_not_a_move_to_another_device(guests, ann):
    guests.server.crash()
    assert controls(guests.come_back("Ann")) == CONTROLS
    code = order(guests, "reclaim", "Ann").code
    assert controls(GuestPeer(guests.server, "Ann", code=code)) == set()


def test_no_other_order_comes_from_a_guests_connection(guests, ann):
    for each in {*get_args(Order)} - {*get_args(SteeringOrder)}:
        assert ann.ask("steer", order=each, subject="Bob") == "bad_message"
    for form in ("everyone", "mute", "unmute", "ban", "unban"):
        assert guests["Bob"].ask("open", screen="form", form=form) == "not_allowed"


def test_a_host_pauses_announces_mutes_and_seats_everyone(guests, ann):
    bob = guests["Bob"]
    ann.take("pause-all"), ann.take("resume-all")
    ann.ask(**ann.offer("announce").command | {"subject": "Pizza!"})
    assert bob.told()[1:] == ["Play goes on.", "Pizza!"]
    ann.submit("mute", name="Bob")
    assert bob.ask("chat", text="hi") == "not_allowed"
    ann.take("unmute")
    assert [option.value for option in ann.sheet.fields[0].options] == ["", "Bob"]
    ann.submit("unmute", name="Bob")
    assert bob.ask("chat", text="hi") == "ok"
    ann.submit("everyone", game="connect4")
    assert ann.told()[-1] == "Seated 3 people at 2 tables of Connect 4."
    assert controls(ann) == CONTROLS


def test_a_ban_from_a_phone_asks_first_shows_no_address_and_can_be_lifted(guests, ann):
    ann.take("ban"), ann.take("submit")
    assert [option.value for option in ann.sheet.fields[0].options] == ["", "Bob", "Cy"]
    ann.ask("open", screen="form", form="ban", values={"name": "Bob"})
    assert ann.offer("submit").confirm.title == "Ban Bob?"
    ann.take("submit")
    assert guests["Bob"].close_code == CloseCode.REMOVED
    assert SHARED not in str(ann.heard)
    assert ann.ask("steer", order="ban", subject="Ann") == "not_allowed"
    ann.submit("unban", name="Bob")
    assert guests.come_back("Bob").main
    assert knock(guests, "Dee") == "ok"


def test_a_ban_holds_against_a_new_name_a_cleared_token_and_a_restart(guests):
    token = guests["Bob"].last(Welcome).token
    guests["Bob"].hang_up()
    order(guests, "ban", "bob")
    guests.server.crash()
    assert knock(guests, "Rob", token=token) == "not_allowed"
    assert knock(guests, "Bob", screens={}) == "not_allowed"
    for disguise in ({}, {"bot": True}, {"visit": True}, {"screens": {}, "secret": "s" * 32}):
        assert knock(guests, "Rob", **disguise) == "ask_the_host"
    assert [(ban.name, ban.address) for ban in order(guests, "bans").bans] == [("Bob", SHARED)]
    assert guests.come_back("Cy").main
    assert knock(guests, "Dee", ELSEWHERE) == "ok"
    assert knock(guests, "Bob", ELSEWHERE, token=token) == "not_allowed"
    assert (knock(guests, "Eve", ELSEWHERE), knock(guests, "Fay")) == ("ask_the_host", "ok")


@pytest.mark.parametrize("hello", [{}, {"screens": {}, "secret": "s" * 32}])
def test_a_stranger_at_that_address_comes_in_by_the_hosts_nod(guests, hello):
    order(guests, "ban", "Bob")
    assert knock(guests, "Dee", **hello) == "ask_the_host"
    assert "Dee" in order(guests, "admit").done
    order(guests, "admit", "Dee")
    assert knock(guests, "Dee", **hello) == "ok"
    assert knock(guests, "Rob", **hello) == "ask_the_host"


def test_a_ban_on_loopback_lets_the_hosts_big_screen_look_but_not_speak(guests):
    assert knock(guests, "Troll", "127.0.0.1") == "ok"
    order(guests, "ban", "Troll")
    assert knock(guests, "Rob", "127.0.0.1") == "ask_the_host"
    screen = OfflinePeer(guests.server.hub, "127.0.0.1")
    assert screen.ask("hello", name="Screen", bot=True, screens={}) == "ok"
    assert (screen.ask("open", screen="big"), screen.ask("get_standings")) == ("ok", "ok")
    assert screen.ask("chat", text="boo") == screen.ask("create", game="quiz") == "not_allowed"
    assert knock(guests, "Rob", "127.0.0.1", token=screen.last(Welcome).token) == "ok"
    assert guests.server.hub.lobby.roster.named("Rob").only_looks


@pytest.mark.parametrize(
    ("name", "subject", "listing"),
    [
        ("void", "x", "matches"),
        ("void", "9", "matches"),
        ("cancel", "9", "tournaments"),
        ("award", "", "tournaments"),
        ("close", "NONE", "rooms"),
        ("ban", "Zed", "players"),
        ("unban", "Zed", "bans"),
    ],
)
def test_a_wrong_id_names_the_order_that_lists_them(guests, name, subject, listing):
    assert f"`gamenight admin {listing}`" in order(guests, name, subject).message
    assert getattr(order(guests, listing), listing) is not None

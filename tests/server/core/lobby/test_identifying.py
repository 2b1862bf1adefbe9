"""One person is one player, and nobody else becomes them."""

import re
from contextlib import closing
from itertools import count

import pytest

from gamenight_protocol.messages import Error, Welcome
from gamenight_protocol.recognition import Challenge, hash_token
from gamenight_server.core.lobby.claims import CLAIM_SECONDS, MAX_CLAIMS_PER_ADDRESS
from gamenight_server.core.lobby.roster import NAME_KEPT_SECONDS
from gamenight_server.storage.backup import back_up, restore
from gamenight_server.storage.database import open_database
from gamenight_server.storage.schema import MIGRATIONS
from tests.server.core.lobby.test_reclaiming import code_of, order, win_and_go
from tests.support.offline_server import OfflinePeer, OfflineServer

_secrets = count()


class Device:
    """A guest's phone, which says each hello on a new connection."""

    def __init__(self, night):
        self._night, self._secret = night, f"{next(_secrets):032}"

    def hello(self, name, **fields):
        self.line = OfflinePeer(self._night.hub)
        return self.line.ask("hello", name=name, screens={}, secret=self._secret, **fields)

    @property
    def id(self):
        return self.line.session.player.id

    @property
    def token(self):
        return self.line.last(Welcome).token

    @property
    def number(self):
        return re.search(r"number is (\d+)", self.line.last(Error).message)[1]


@pytest.fixture
def night():
    server = OfflineServer()
    yield server
    server.database.close()


@pytest.fixture
def bob(night):
    device = Device(night)
    assert device.hello("Bob") == "ok"
    return device


def test_a_name_is_kept_for_its_owner_here_away_and_next_week(night, bob):
    assert Device(night).hello("bob") == "is_that_you"
    night.crash()
    night.advance(7 * 24 * 60 * 60)
    assert Device(night).hello("bob") == "is_that_you"
    assert bob.hello("Bob", token=bob.token) == "ok"


def test_only_a_name_without_results_lapses(night):
    win_and_go(night, "Ann")
    night.enter("Cy").hang_up()
    night.advance(NAME_KEPT_SECONDS + 1)
    assert (Device(night).hello("Ann"), Device(night).hello("Cy")) == ("is_that_you", "ok")


def test_nobody_changes_to_a_name_that_is_kept(night, bob):
    bob.line.hang_up()
    cy = Device(night)
    cy.hello("Cy")
    assert cy.hello("Bob", token=cy.token) == "name_taken"


def test_the_hosts_nod_lets_in_the_device_that_asked_and_no_other(night, bob):
    phone, id = Device(night), bob.id
    order(night, "lock")
    assert order(night, "admit", "Bob").code == "no_such_player"
    assert phone.hello("bob") == phone.hello("bob") == "is_that_you"
    assert f"Bob {phone.number} (from 10.0.0.1)" in order(night, "admit").done
    assert "is let in" in order(night, "admit", "bob").done
    assert Device(night).hello("Bob") == "is_that_you"
    assert phone.hello("bob") == "ok"
    assert (phone.id, phone.line.last(Welcome).name) == (id, "Bob")


def test_the_host_must_choose_between_rival_claims(night, bob):
    phone, rival = Device(night), Device(night)
    rival.hello("Bob")
    phone.hello("Bob")
    assert "2 devices" in order(night, "admit", "Bob").message
    order(night, "admit", f"Bob {phone.number}")
    assert (rival.hello("Bob"), phone.hello("Bob")) == ("is_that_you", "ok")


def test_a_nod_is_for_one_player_and_lapses(night, bob):
    night.enter("Ann")
    phone = Device(night)
    phone.hello("Bob")
    order(night, "admit", "Bob")
    assert phone.hello("Ann") == "is_that_you"
    order(night, "admit", "Ann")
    night.advance(CLAIM_SECONDS + 1)
    assert phone.hello("Ann") == "is_that_you"


def test_many_claims_push_out_no_earlier_one(night, bob):
    phone = Device(night)
    phone.hello("Bob")
    for _ in range(2 * MAX_CLAIMS_PER_ADDRESS):
        assert Device(night).hello("Bob") == "is_that_you"
    order(night, "admit", f"Bob {phone.number}")
    assert phone.hello("Bob") == "ok"


def test_a_device_that_was_left_behind_is_told_so_and_can_come_back(night, bob):
    old, id = bob.token, bob.id
    phone = night.enter("Phone", code=code_of(bob.line))
    night.enter("Robert", token=phone.last(Welcome).token)
    night.crash()
    assert night.hub.lobby.roster.proofs(Challenge.about([old], b"nonce"))
    back = Device(night)
    assert back.hello("Bob", token=old) == "moved"
    order(night, "admit", "Robert")
    assert back.hello("Bob", token=old) == "ok"
    assert (back.id, back.token != old) == (id, True)


@pytest.mark.parametrize("with_code", [False, True])
def test_a_hello_whose_welcome_was_lost_can_be_said_again(night, bob, with_code):
    phone, fields = Device(night), {"code": code_of(bob.line)} if with_code else {}
    phone.hello("Cy", **fields)
    first = phone.id, phone.token
    night.crash()
    assert phone.hello("Cy", **fields) == "ok"
    assert (phone.id, phone.token) == first
    assert Device(night).hello("Cy", **fields) == ("bad_code" if with_code else "is_that_you")


def test_a_program_that_is_run_again_gets_in_under_a_number_and_is_told(night):
    first = night.enter("Ann")
    first.hang_up()
    second = night.enter("Ann").last(Welcome)
    assert (second.name, first.last(Welcome).note) == ("Ann #2", None)
    assert "kept for another player" in second.note
    assert night.enter("Ann", token=first.last(Welcome).token).last(Welcome).name == "Ann"
    assert night.enter("Ann", token=second.token).last(Welcome).name == "Ann #2"


def test_a_name_that_passes_for_another_is_refused_with_the_reason(night, bob):
    bob.line.hang_up()
    phone = Device(night)
    for name, reason in [("Host", "for the host"), ("\u0412ob", "for Bob")]:
        assert phone.hello(name) == "bad_name"
        assert reason in phone.line.last(Error).message
    assert bob.hello("B0b", token=bob.token) == "ok"


def test_a_members_token_gets_a_visitor_past_the_lock_and_leaves_them_playing(night, bob):
    order(night, "lock")
    for token in (None, "wrong"):
        assert Device(night).hello("Visitor", visit=True, token=token) == "not_allowed"
    assert night.enter("Visitor", visit=True, token=bob.token).session.player.bot
    assert bob.line.close_code is None


def test_players_of_format_2_keep_their_names_and_namesakes_are_told_apart(tmp_path):
    names = ["Host", "Anna", "\u0410nna", "Bob", "bob"]
    with closing(open_database(tmp_path, MIGRATIONS[:2])) as database:
        for id, name in enumerate(names, 1):
            row = "?1, ?2, ?3, 0, 0, 0"
            values = id, hash_token(f"token {id}"), name
            database.execute(f"INSERT INTO players VALUES ({row}, checksum({row}))", values)
            row = "?1, 'connect4', 1, 0, 0"
            database.execute(f"INSERT INTO standings VALUES ({row}, checksum({row}))", [id])
    night = OfflineServer(folder=tmp_path)
    assert Device(night).hello("ANNA") == "is_that_you"
    assert "Bob #4 or bob #5" in order(night, "reclaim", "Bob").message
    assert order(night, "reclaim", "Bob #4").code
    for id, name in enumerate(names, 1):
        line = night.enter(name, token=f"token {id}")
        assert line.last(Welcome).name == name
        line.hang_up()
    night.database.close()


def test_names_and_replaced_tokens_outlast_damage_and_a_backup(tmp_path):
    night = OfflineServer(folder=tmp_path / "data")
    ann = night.enter("Ann")
    night.enter("Phone", code=code_of(ann)).hang_up()
    night.database.execute("UPDATE names SET skeleton = 'damaged'")
    night.crash()
    night.database.close()
    back_up(tmp_path / "data", tmp_path / "backup")
    restore(tmp_path / "backup", tmp_path / "restored")
    night = OfflineServer(folder=tmp_path / "restored")
    assert Device(night).hello("Ann") == "is_that_you"
    assert Device(night).hello("Ann", token=ann.last(Welcome).token) == "moved"
    night.database.close()

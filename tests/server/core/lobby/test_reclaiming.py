import pytest

from gamenight_protocol.errors import CloseCode
from gamenight_protocol.messages import Error, ReclaimCode, Report, Standings, State, Welcome
from gamenight_server.core.lobby.reclaiming import CODE_SECONDS
from gamenight_server.core.lobby.roster import NAME_KEPT_SECONDS
from gamenight_server.core.world import limits
from tests.support.hosting import ADMIN_KEY
from tests.support.offline_server import OfflinePeer, OfflineServer


@pytest.fixture
def night():
    server = OfflineServer()
    yield server
    server.database.close()


def code_of(line):
    assert line.ask("get_reclaim_code") == "ok"
    return line.last(ReclaimCode).code


def order(night, order, subject=""):
    host = OfflinePeer(night.hub)
    host.ask("admin", key=ADMIN_KEY, order=order, subject=subject)
    return host.last(Report) or host.last(Error)


def hello(night, **fields):
    return OfflinePeer(night.hub).ask("hello", name="Phone", **fields)


def start(owner, rival, game="connect4"):
    owner.ask("create", game=game, seats=2, turn_seconds=0)
    rival.ask("join", room=owner.heard[-2].room)
    assert (owner.ask("ready"), rival.ask("ready")) == ("ok", "ok")


def win_and_go(night, name, game="connect4"):
    winner, loser = night.enter(name), night.enter("Bob")
    start(winner, loser, game)
    loser.ask("leave")
    winner.ask("leave")
    winner.hang_up()
    loser.hang_up()


def test_a_code_brings_back_the_name_and_seat_once_and_revokes_the_old_token(night):
    ann = night.enter("Ann")
    start(ann, night.enter("Bob"))
    code = code_of(ann)
    phone = night.enter("Phone", code=code)
    assert (phone.last(Welcome).name, phone.last(State).seat) == ("Ann", 0)
    assert ann.close_code == CloseCode.REPLACED
    for _ in ("before a crash", "after it"):
        assert hello(night, code=code) == "bad_code"
        assert hello(night, token=ann.last(Welcome).token) == "moved"
        assert night.enter("Ann", token=phone.last(Welcome).token).last(State).seat == 0
        night.crash()


@pytest.mark.parametrize(
    "typed",
    [str.lower, lambda code: code.replace("-", ""), lambda code: f" {code.replace('-', ' – ')}\n"],
)
def test_a_code_may_be_typed_loosely(night, typed):
    assert hello(night, code=typed(code_of(night.enter("Ann")))) == "ok"


@pytest.mark.parametrize(("late", "answer"), [(-1, "ok"), (1, "bad_code")])
def test_a_code_lasts_five_minutes_across_a_crash(night, late, answer):
    code = code_of(night.enter("Ann"))
    night.advance(CODE_SECONDS / 2)
    night.crash()
    night.advance(CODE_SECONDS / 2 + late)
    assert hello(night, code=code) == answer


def test_a_new_code_ends_the_last(night):
    ann = night.enter("Ann")
    first, second = code_of(ann), code_of(ann)
    night.crash()
    assert (hello(night, code=first), hello(night, code=second)) == ("bad_code", "ok")


def test_a_code_needs_the_password_and_outlives_a_wrong_one():
    night = OfflineServer(password="sesame")
    code = code_of(night.enter("Ann", password="sesame"))
    assert hello(night, code=code) == "bad_password"
    assert hello(night, code=code, password="sesame") == "ok"
    night.database.close()


def test_wrong_codes_count_as_guesses(night):
    code, guesser = code_of(night.enter("Ann")), OfflinePeer(night.hub)
    for _ in range(limits.WRONG_GUESSES.burst):
        assert guesser.ask("hello", name="Eve", code="3333-3333") == "bad_code"
    assert guesser.ask("hello", name="Eve", code=code) == "rate_limited"


def test_a_code_passes_a_lock_but_sheds_no_kick_or_mute(night):
    ann, bob = code_of(night.enter("Ann")), code_of(night.enter("Bob"))
    for given in [("mute", "Ann"), ("kick", "Bob"), ("lock",)]:
        order(night, *given)
    assert night.enter("Phone", code=ann).ask("chat", text="hi") == "not_allowed"
    assert hello(night, code=bob) == "not_allowed"


@pytest.mark.parametrize("name", ["Ann", "Zoë"])
def test_the_host_has_a_code_for_someone_who_is_long_gone(night, name):
    win_and_go(night, name)
    night.crash()
    given = order(night, "reclaim", name.upper())
    assert given.code in given.done
    assert night.enter("Phone", code=given.code).last(Welcome).name == name
    assert order(night, "reclaim", "Nobody").code == "no_such_player"


def test_a_program_that_was_run_twice_is_listed_apart_and_reclaimed_by_its_number(night):
    for name in ("Ann", "ann"):
        win_and_go(night, name, "2048")
    asker = night.enter("Cy")
    asker.ask("get_standings")
    listed = asker.last(Standings)
    for rows in (listed.standings, listed.best_scores):
        assert sorted(row.name for row in rows) == ["Ann", "Bob", "Bob #4", "ann #3"]
    assert night.enter("Phone", code=order(night, "reclaim", "Ann #3").code).session.player.id == 3


def test_the_host_tells_apart_the_old_and_the_new_owner_of_a_name_that_lapsed(night):
    old = night.enter("Ann")
    old.hang_up()
    night.advance(NAME_KEPT_SECONDS + 1)
    new = night.enter("Ann")
    assert "Ann #1" in order(night, "reclaim", "Ann").done
    code = order(night, "reclaim", "Ann #1").code
    assert hello(night, code=code) == "name_taken"
    night.enter("Bob").ask("create", game="connect4")
    new.ask("watch", room=next(iter(night.hub.lobby.rooms)))
    new.hang_up()
    night.enter("Phone", code=code)
    order(night, "mute", "Ann #2")
    listed = {each.name: each.muted for each in order(night, "players").players}
    assert listed == {"Bob": False, "Ann #2": True, "Ann #1": False}

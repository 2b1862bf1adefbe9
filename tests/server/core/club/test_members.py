from contextlib import closing

import pytest
from msgspec.msgpack import decode

from gamenight_protocol.errors import CloseCode
from gamenight_protocol.messages import Record, Standings, Welcome
from gamenight_protocol.records import MatchRecord
from gamenight_server.storage.store import Store
from tests.support.offline_server import OfflinePeer
from tests.support.party import Party


@pytest.fixture
def party():
    return Party("Ann Lee", "Ann", "Lee Ann", "Bob")


def table(party):
    party.wait()
    return {row.name: row.points for row in party.server.hub.evening.scoreboard.describe().rows}


def players_in(party, match):
    assert party["Bob"].ask("get_record", match=match) == "ok"
    return list(party["Bob"].last(Record).record.setup.players)


def name_on_return(party, name):
    party.come_back(name)
    return party[name].last(Welcome).name


def test_a_new_name_is_in_the_results_and_outlasts_a_device_that_knows_the_old(party):
    match = party.friendly("Ann", "Bob")
    assert party.order("rename", "Ann Annie Hall") == "Ann is now called Annie Hall."
    assert table(party) == {"Annie Hall": 300, "Bob": 0}
    assert players_in(party, match) == ["Annie Hall", "Bob"]
    party.crash()
    assert name_on_return(party, "Ann") == "Annie Hall"


@pytest.mark.parametrize(
    ("order", "subject", "answer"),
    [
        ("rename", "Bob", "bad_message"),
        ("rename", "Ann Lee Smith", "bad_message"),
        ("rename", "Bob ann", "name_taken"),
        ("rename", "Bob Host", "bad_name"),
        ("rename", "Nobody Else", "no_such_player"),
        ("merge", "Ann Lee Ann", "bad_message"),
        ("merge", "Bob bob", "not_allowed"),
        ("merge", "Bob Nobody", "no_such_player"),
        ("forget", "", "no_such_player"),
        ("merge", "Ann Lee\nAnn", "Ann Lee's results and devices are now Ann's."),
        ("merge", "Lee Ann Bob", "Lee Ann's results and devices are now Bob's."),
    ],
)
def test_names_with_spaces_are_read_in_one_way_or_refused(party, order, subject, answer):
    assert party.order(order, subject) == answer


def test_namesakes_are_merged_by_their_numbers_and_both_tokens_go_on_working(party):
    party.friendly("Ann", "Bob")
    party["Ann"].hang_up()
    party.lines["Phone"] = party.server.enter("Ann")
    party.server.hub.lobby.roster.rename(party["Phone"].session.player, "Ann")
    party.friendly("Phone", "Bob")
    assert party.order("merge", "Ann Ann") == "no_such_player"
    assert "now Ann's" in party.order("merge", "Ann #5 Ann #2")
    assert party["Phone"].close_code == CloseCode.RESTARTING
    assert table(party) == {"Ann": 500, "Bob": 0}
    for device in ("Phone", "Ann", "Phone"):
        line = party.server.enter("Ann", token=party[device].last(Welcome).token)
        assert line.session.player.id == 2


def test_a_match_between_two_who_are_merged_counts_for_nobody(party):
    own = party.friendly("Ann", "Ann Lee")
    party.friendly("Ann Lee", "Bob")
    party.order("merge", "Ann Lee\nAnn")
    assert table(party) == {"Ann": 300, "Bob": 0}
    party["Bob"].ask("get_standings")
    assert [(row.name, row.wins, row.losses) for row in party["Bob"].last(Standings).standings] == [
        ("Ann", 1, 0),
        ("Bob", 0, 1),
    ]
    assert players_in(party, own) == ["Ann", "Ann #1"]
    assert name_on_return(party, "Ann Lee") == "Ann"


@pytest.mark.parametrize("order", [("merge", "Bob\nAnn Lee"), ("forget", "Bob")])
def test_a_running_match_or_an_open_tournament_must_end_first(party, order):
    party.sit_down("Ann", "Bob")
    party.begin("Ann", "Bob")
    assert party.order(*order) == "not_allowed"
    party["Ann"].ask("leave")
    party.create("swiss")
    party.tell("Bob", "enter_tournament")
    assert party.order(*order) == "not_allowed"


def test_a_banned_member_is_let_back_by_their_new_name(party):
    party.order("ban", "Bob")
    party.order("rename", "Bob Rob")
    party.server.crash()
    assert party.order("unban", "Rob") == "Rob may come back."


def test_forgetting_reaches_what_was_said_under_a_former_name(party):
    party["Bob"].ask("chat", text="Hello")
    party["Ann"].ask("chat", text="Good evening")
    party.order("announce", "Well done, BOB")
    party.order("merge", "Bob\nAnn Lee")
    party.order("forget", "Ann Lee")
    assert [line.text for line in party.server.hub.lobby.chat.lines] == ["Good evening"]
    token = party["Ann"].last(Welcome).token
    ann = party.server.enter("Ann", token=token, screens={"seen": 0})
    assert "Good evening" in str(ann.heard)
    assert "BOB" not in str(ann.heard)


def test_a_forgotten_member_leaves_no_byte_of_any_name_and_the_others_results_stand(tmp_path):
    party = Party("Zebedee", "Bob", "Quixote", folder=tmp_path)
    party.start("round_robin")
    party.play_out()
    party.wait(10)
    party.order("merge", "Quixote Zebedee")
    del party.lines["Quixote"]
    party.order("rename", "Zebedee Xanthippe")
    party.sit_down("Bob", "Zebedee", turn_seconds=0)
    party.draw("Bob", "Zebedee")
    called_off = party.begin("Bob", "Zebedee").match
    party.wait(60)
    assert party["Bob"].ask("remove", name="Xanthippe") == "ok"
    party["Bob"].ask("leave")
    party.sit_down("Bob", "Zebedee")
    match = party.beat("Zebedee", "Bob")
    before, token = table(party), party["Zebedee"].last(Welcome).token
    assert "Former member #1" in party.order("forget", "Xanthippe")
    assert party.lines.pop("Zebedee").close_code == CloseCode.REMOVED
    assert table(party) == {"Bob": before["Bob"], "Former member #1": before["Xanthippe"]}
    party.crash()
    assert players_in(party, match) == ["Bob", "Former member #1"]
    players_in(party, called_off)
    assert "removed Former member #1," in party["Bob"].last(Record).record.result.aborted
    assert party.places() == [
        (1, "Bob", 4),
        (2, "Former member #1 (2)", 2),
        (3, "Former member #1", 0),
    ]
    assert OfflinePeer(party.server.hub).ask("hello", name="Zebedee", token=token) == "bad_token"
    assert party.order("reclaim", "Former member #1") == "no_such_player"
    assert [each.name for each in party.server.hub.evening.history.ratings("connect4", 9)] == [
        "Bob"
    ]
    party.server.database.close()
    with closing(Store(tmp_path)) as store:
        stored = b"".join(file.read_bytes() for file in tmp_path.iterdir()).lower()
        assert decode(store.journal().results.encoded_record(match), type=MatchRecord).moves
    assert b"bob" in stored
    assert not [name for name in (b"zebedee", b"quixote", b"xanthippe") if name in stored]

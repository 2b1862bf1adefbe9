"""Whatever is damaged, no match goes on whose secret its players have been shown."""

import os
import shutil
import sqlite3
from contextlib import closing
from random import Random

import pytest

from gamenight_protocol.messages import State
from gamenight_server.core.match.restoring import MOVES_LOST, SECRETS_SHOWN
from gamenight_server.storage.errors import JournalError
from gamenight_server.storage.files import FILE_NAME, LOG_NAME
from gamenight_server.storage.inspection import commits_in
from gamenight_server.storage.mark import Mark
from tests.server.storage.test_damage import flip
from tests.support.offline_server import OfflineServer
from tests.support.party import Party

LAST_COMMIT = "number = (SELECT max(number) FROM backlog)"


@pytest.fixture
def party(tmp_path):
    party = Party("Ann", "Bob", "Cy", "Dee", folder=tmp_path / "data")
    yield party
    party.server.database.close()


def play(party, *names, moves=99):
    for _ in range(moves):
        for line in map(party.lines.get, names):
            if (state := line.last(State)).legal:
                line.ask("act", match=state.match, turn=state.turn, action=state.legal[-1])
                break


def start(party, *names, game="simple21"):
    party.sit_down(*names, game)
    return party.begin(*names).match


def killed(party, to):
    shutil.copytree(to.with_name("data"), to)
    with closing(Mark(to)) as mark:
        mark.set(commits_in(party.server.database))
    return to


def aborted(party, name):
    result = party[name].last(State).result
    return result and result.aborted


def test_a_bit_flipped_early_in_the_log_costs_no_record_and_no_running_match(party, tmp_path):
    start(party, "Ann", "Bob")
    for _ in range(40):
        play(party, "Ann", "Bob")
        party.begin("Ann", "Bob")
    flip((folder := killed(party, tmp_path / "killed")) / LOG_NAME, 200_000)
    with closing((server := OfflineServer(folder=folder)).database):
        assert len(server.hub.world.journal.results.summaries(None, 100)) == 40
        (room,) = server.hub.lobby.rooms.values()
        assert room.rounds.running.match.id == 41


def test_no_damage_brings_back_a_secret_that_was_shown(party, tmp_path):
    for pair in ("Ann", "Bob"), ("Cy", "Dee"):
        start(party, *pair)
        play(party, *pair)
        party.server.hub.world.journal.tidy_up()
        party.begin(*pair)
        play(party, *pair)
    heard = [each for line in party.lines.values() for each in line.heard]
    shown = {each.result.secret for each in heard if type(each) is State and each.result}
    luck, served = Random(1), 0
    for trial in range(int(os.environ.get("FLIPS", "20"))):
        log = (folder := killed(party, tmp_path / str(trial))) / LOG_NAME
        data = bytearray(log.read_bytes())
        at = luck.choice([at for at in range(len(data) - 120_000, len(data)) if data[at]])
        length = luck.choice([1, 1, 40, 5000, len(data)])
        data[at : at + length] = luck.randbytes(length) if length < len(data) else b""
        log.write_bytes(data)
        try:
            server = OfflineServer(folder=folder)
        except JournalError:
            continue
        with closing(server.database):
            served += 1
            assert shown.isdisjoint(room.rounds.secret for room in server.hub.lobby.rooms.values())
        shutil.rmtree(folder)
    assert served > trial * 0.9


def test_a_lost_commit_calls_off_only_the_matches_that_it_may_have_ended(party):
    start(party, "Cy", "Dee", game="2048")
    start(party, "Ann", "Bob")
    play(party, "Ann", "Bob")
    ending = commits_in(party.server.database)
    play(party, "Cy", "Dee", moves=1)
    party.server.database.execute("UPDATE backlog SET checksum = 0 WHERE number = ?", [ending])
    party.crash()
    assert (aborted(party, "Ann"), aborted(party, "Cy")) == (SECRETS_SHOWN, None)
    assert not party.scoreboard().rows


def test_a_match_whose_record_was_saved_keeps_its_result(party):
    party.sit_down("Ann", "Bob", "simple21")
    party.begin("Ann", "Bob")
    play(party, "Ann", "Bob")
    ending, before = commits_in(party.server.database), party.scoreboard()
    assert party["Ann"].ask("get_record", match=1) == "ok"
    party.server.database.execute("UPDATE backlog SET checksum = 0 WHERE number = ?", [ending])
    party.crash()
    assert (party.scoreboard(), party.room_of("Ann").phase) == (before, "waiting")
    assert not party.server.hub.world.journal.results.summary(1).aborted


def test_a_match_that_hides_nothing_goes_on_and_does_not_count_twice(party):
    party.sit_down("Ann", "Bob")
    match = party.beat("Ann", "Bob")
    party.server.database.execute(f"UPDATE backlog SET checksum = 0 WHERE {LAST_COMMIT}")
    party.crash()
    assert party["Ann"].ask("resign", match=match) == "ok"
    rows = [(row.name, row.wins, row.losses) for row in party.scoreboard().rows]
    assert rows == [("Bob", 1, 0), ("Ann", 0, 1)]


@pytest.mark.parametrize("damage", ["run = x'00'", "match = 77"])
def test_lost_moves_call_off_their_own_match_even_if_their_key_is_damaged(party, tmp_path, damage):
    for pair in ("Ann", "Bob"), ("Cy", "Dee"):
        start(party, *pair, game="2048")
        play(party, *pair, moves=2)
    party.server.hub.world.journal.tidy_up()

    def spoil():
        with closing(sqlite3.connect(tmp_path / "data" / FILE_NAME)) as raw, raw:
            raw.execute(f"UPDATE moves SET {damage} WHERE match = 1")

    party.server.crash(spoil)
    party.come_back(*party.lines)
    assert (aborted(party, "Ann"), aborted(party, "Cy")) == (MOVES_LOST, None)

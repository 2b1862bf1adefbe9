from contextlib import closing

import pytest
from msgspec.structs import replace

from gamenight_protocol.records import MatchRecord, Result, Setup
from gamenight_server.core.world.journal import RoomSettings, StoredMove, StoredRoom
from gamenight_server.storage import backlog, changes
from gamenight_server.storage.database import open_database
from gamenight_server.storage.errors import JournalError
from gamenight_server.storage.journal import SqliteJournal

SETTINGS = RoomSettings("connect4", {}, 2, 2, "normal", 60, unlisted=False, practice=False)
ROOM = StoredRoom("CFGH", SETTINGS, (), (), None, 0, bytes(32), None, None)


@pytest.fixture
def database():
    database = open_database(None)
    yield database
    database.close()


def rows_in(database, table):
    return database.execute(f"SELECT count(*) FROM {table}").fetchone()[0]


def test_a_commit_is_one_statement_whatever_it_touches(database):
    journal, statements = SqliteJournal(database), []
    database.set_trace_callback(statements.append)
    for code in ("CFGH", "JKMN"):
        journal.log.save_room(replace(ROOM, code=code))
        journal.log.add_move(journal.log.new_match_id(), 1, StoredMove(0, "left"))
    journal.commit()
    assert len(statements) == 1
    restarted = SqliteJournal(database)
    assert [code for code, _ in restarted.log.rooms()] == ["JKMN", "CFGH"]
    assert restarted.log.moves(2) == [StoredMove(0, "left")]
    assert restarted.log.new_match_id() == 3


@pytest.mark.parametrize(("matches", "moves_a_commit"), [(1, 1), (2000, 1), (2000, 500)])
def test_the_backlog_stays_short_and_no_commit_compacts_much(
    database, monkeypatch, matches, moves_a_commit
):
    monkeypatch.setattr(backlog, "COMPACT_AFTER_BYTES", 20_000)
    journal, longest, most_rows = SqliteJournal(database), 0, 0
    for number in range(8000):
        journal.log.add_move(number % matches, number // matches + 1, StoredMove(0, number))
        if number % moves_a_commit == 0:
            before = database.total_changes
            journal.commit()
            most_rows = max(most_rows, database.total_changes - before)
            (held,) = database.execute("SELECT sum(length(changes)) FROM backlog").fetchone()
            longest = max(longest, held)
    assert 20_000 <= longest < 25_000 + 300 * moves_a_commit
    assert most_rows < 40 + moves_a_commit
    assert [move.action for move in journal.log.moves(0)] == list(range(0, 8000, matches))


def test_a_crash_at_any_step_of_a_compaction_loses_and_doubles_nothing(database, monkeypatch):
    monkeypatch.setattr(backlog, "COMPACT_AFTER_BYTES", 2000)
    monkeypatch.setattr(backlog, "COMMITS_DELETED_PER_STEP", 2)
    monkeypatch.setattr(changes, "ROWS_PER_STEP", 1)
    journal = SqliteJournal(database)
    for number in range(60):
        journal.log.add_move(number % 3, number // 3 + 1, StoredMove(0, number))
        journal.log.save_room(replace(ROOM, code=f"R{number % 4}", round=number))
        journal.commit()
        with closing(open_database(None)) as copy:
            database.backup(copy)
            log = SqliteJournal(copy).log
            assert [move.action for move in log.moves(0)] == list(range(0, number + 1, 3))
            rounds = sorted(room.round for _, room in log.rooms())
            assert rounds == list(range(number + 1))[-4:]
    assert 0 < rows_in(database, "backlog") < 30


def test_a_void_outlasts_the_second_compaction_of_its_record(database):
    journal, secret = SqliteJournal(database), bytes(32)
    setup = Setup(1, "CFGH", "connect4", 1, {}, ["Ann"], 0, secret, [secret])
    journal.results.add_record(MatchRecord(setup, [], Result(["win"], [1], secret, [secret]), 0))
    journal.commit()
    journal.results.void(journal.results.summary(1), {})
    journal.commit()
    assert SqliteJournal(database).results.summary(1).voided


def test_a_code_that_is_used_again_belongs_to_the_newest_room(database):
    journal = SqliteJournal(database)
    journal.log.save_room(ROOM)
    journal.log.save_room(replace(ROOM, code="JKMN"))
    assert [code for code, _ in journal.log.rooms()] == ["JKMN", "CFGH"]
    journal.log.forget_room("CFGH")
    journal.log.save_room(replace(ROOM, round=7))
    journal.log.save_room(replace(ROOM, code="JKMN", round=1))
    assert [(code, room.round) for code, room in journal.log.rooms()] == [("CFGH", 7), ("JKMN", 1)]


def test_an_uncommitted_compaction_loses_only_the_pending_changes(database):
    journal = SqliteJournal(database)
    journal.log.add_move(1, 1, StoredMove(0, "seen"))
    journal.commit()
    journal.log.add_move(1, 2, StoredMove(1, "unseen"))
    assert len(journal.log.moves(1)) == 2
    database.rollback()
    assert SqliteJournal(database).log.moves(1) == [StoredMove(0, "seen")]


def test_a_damaged_commit_leaves_a_gap_in_its_own_matches_alone(database, caplog):
    journal = SqliteJournal(database)
    for match, number in [(1, 1), (1, 2), (2, 1), (1, 3)]:
        journal.log.add_move(match, number, StoredMove(0, "left"))
        journal.commit()
    database.execute("UPDATE backlog SET checksum = checksum + 1 WHERE number = 2")
    log = SqliteJournal(database).log
    assert "the changes of commit 2, to match 1" in caplog.text
    assert log.moves(2) == [StoredMove(0, "left")]
    with pytest.raises(JournalError, match="Moves of match 1 were lost"):
        log.moves(1)

import pytest
from msgspec.structs import replace

from gamenight_protocol.records import Move
from gamenight_server.core.world.journal import RoomSettings, StoredRoom
from gamenight_server.storage import backlog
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
        journal.log.add_move(journal.log.new_match_id(), 1, Move(0, "left"))
    journal.commit()
    assert len(statements) == 1
    restarted = SqliteJournal(database)
    assert [code for code, _ in restarted.log.rooms()] == ["JKMN", "CFGH"]
    assert restarted.log.moves(2) == [Move(0, "left")]
    assert restarted.log.new_match_id() == 3


@pytest.mark.parametrize(
    ("matches", "most"), [(1, backlog.SORT_AFTER_MOVES), (5000, backlog.SORT_AFTER_MATCHES)]
)
def test_the_backlog_stays_short_with_few_matches_or_many(database, matches, most):
    journal, longest = SqliteJournal(database), 0
    for number in range(5000):
        journal.log.add_move(number % matches, number // matches + 1, Move(0, number))
        journal.commit()
        longest = max(longest, rows_in(database, "backlog"))
    assert longest in (most, most + 1)  # the commit that sorts leaves a row too
    assert [move.action for move in journal.log.moves(0)] == list(range(0, 5000, matches))


def test_a_code_that_is_used_again_belongs_to_the_newest_room(database):
    journal = SqliteJournal(database)
    journal.log.save_room(ROOM)
    journal.log.save_room(replace(ROOM, code="JKMN"))
    assert [code for code, _ in journal.log.rooms()] == ["JKMN", "CFGH"]
    journal.log.forget_room("CFGH")
    journal.log.save_room(replace(ROOM, round=7))
    journal.log.save_room(replace(ROOM, code="JKMN", round=1))
    assert [(code, room.round) for code, room in journal.log.rooms()] == [("CFGH", 7), ("JKMN", 1)]


def test_a_sort_that_is_never_committed_loses_only_the_news(database):
    journal = SqliteJournal(database)
    journal.log.add_move(1, 1, Move(0, "seen"))
    journal.commit()
    journal.log.add_move(1, 2, Move(1, "unseen"))
    assert len(journal.log.moves(1)) == 2
    database.rollback()
    assert SqliteJournal(database).log.moves(1) == [Move(0, "seen")]


def test_a_damaged_commit_leaves_a_gap_in_its_own_matches_alone(database, caplog):
    journal = SqliteJournal(database)
    for match, number in [(1, 1), (1, 2), (2, 1), (1, 3)]:
        journal.log.add_move(match, number, Move(0, "left"))
        journal.commit()
    database.execute("UPDATE backlog SET checksum = checksum + 1 WHERE number = 2")
    log = SqliteJournal(database).log
    assert "the changes of commit 2, to match 1" in caplog.text
    assert log.moves(2) == [Move(0, "left")]
    with pytest.raises(JournalError, match="Moves of match 1 were lost"):
        log.moves(1)

import os
import shutil
import sqlite3
from contextlib import closing
from pathlib import PurePosixPath, PureWindowsPath

import pytest

from gamenight_server.storage.database import open_database
from gamenight_server.storage.errors import FolderInUse, JournalError
from gamenight_server.storage.files import FILE_NAME, NEW_FILE_NAME
from gamenight_server.storage.inspection import sqlite_uri
from gamenight_server.storage.schema import MIGRATIONS


@pytest.fixture
def folder(tmp_path):
    with closing(open_database(tmp_path / "data")) as database:
        database.execute("INSERT INTO facts VALUES ('last_match', 7, checksum('last_match', 7))")
    return tmp_path / "data"


def assert_refused_untouched(folder, cause):
    def contents():
        # The -shm file is SQLite's index of the log, which any reader rebuilds.
        return {
            f: f.read_bytes()
            for f in folder.rglob("*.*")
            if f.suffix not in (".sqlite3-shm", ".lock")
        }

    before = contents()
    with pytest.raises(JournalError, match=cause):
        open_database(folder)
    assert contents() == before


def test_a_folder_in_use_is_refused_until_it_is_free(folder):
    with closing(open_database(folder)), pytest.raises(FolderInUse, match="Another"):
        open_database(folder)
    open_database(folder).close()


def test_a_newer_file_is_refused(folder):
    open_database(folder, (*MIGRATIONS, "CREATE TABLE future (x)")).close()
    assert_refused_untouched(folder, "newer gamenight")


def test_a_newer_file_is_refused_even_if_its_server_was_killed(folder, tmp_path):
    with closing(open_database(folder, (*MIGRATIONS, "CREATE TABLE future (x)"))):
        shutil.copytree(folder, tmp_path / "killed")
    assert_refused_untouched(tmp_path / "killed", "newer gamenight")


@pytest.mark.parametrize("left", [b"not a database" * 100, b"SQLite format 3"])
def test_a_file_of_which_nothing_can_be_saved_is_refused(folder, left):
    (folder / FILE_NAME).write_bytes(left)
    assert_refused_untouched(folder, "Nothing can be salvaged")


def test_another_programs_database_is_refused(tmp_path):
    with closing(sqlite3.connect(tmp_path / FILE_NAME)) as other:
        other.execute("CREATE TABLE recipes (name)")
    assert_refused_untouched(tmp_path, "not a gamenight journal")


def test_a_file_is_no_data_folder(folder):
    with pytest.raises(JournalError, match="Cannot use"):
        open_database(folder / FILE_NAME)


def test_a_migration_keeps_the_data_and_a_copy_of_the_old_file(folder):
    old = (folder / FILE_NAME).read_bytes()
    with closing(open_database(folder, (*MIGRATIONS, "ALTER TABLE facts ADD note"))) as database:
        assert database.execute("SELECT value, note FROM facts").fetchall() == [(7, None)]
    assert [kept.read_bytes() for kept in folder.glob(f"format-*/{FILE_NAME}")] == [old]


def test_a_migration_that_fails_changes_nothing(folder):
    with pytest.raises(JournalError):
        open_database(folder, (*MIGRATIONS, "DELETE FROM facts", "DROP TABLE missing"))
    with closing(open_database(folder)) as database:
        assert database.execute("SELECT name, value FROM facts").fetchall() == [("last_match", 7)]


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such permission bits")
def test_only_the_owner_can_read_the_secrets(folder):
    with closing(open_database(folder)) as database:
        database.execute("DELETE FROM facts")
        assert {file.stat().st_mode & 0o777 for file in folder.iterdir()} == {0o600}


def test_a_start_that_is_killed_as_it_replaces_the_journal_is_finished_by_the_next(
    folder, tmp_path
):
    with closing(open_database(tmp_path / "old")) as database:
        database.execute("INSERT INTO facts VALUES ('last_match', 1, checksum('last_match', 1))")
        killed = shutil.copytree(tmp_path / "old", tmp_path / "killed")
    shutil.copy(folder / FILE_NAME, killed / NEW_FILE_NAME)
    with closing(open_database(killed)) as database:
        assert database.execute("SELECT name, value FROM facts").fetchall() == [("last_match", 7)]


@pytest.mark.parametrize("log", [b"", bytes(4096)])
def test_a_log_that_a_power_cut_left_blank_is_no_damage(folder, log):
    (folder / f"{FILE_NAME}-wal").write_bytes(log)
    with closing(open_database(folder)) as database:
        assert database.execute("SELECT name, value FROM facts").fetchall() == [("last_match", 7)]


@pytest.mark.parametrize(
    ("path", "uri"),
    [
        (PureWindowsPath(r"\\nas\games\a"), "file:////nas/games/a"),
        (PureWindowsPath(r"C:\my games\a"), "file:///C:/my%20games/a"),
        (PurePosixPath("/games/a?b"), "file:///games/a%3Fb"),
    ],
)
def test_a_journal_on_a_network_share_has_a_uri_without_a_host(path, uri):
    assert sqlite_uri(path) == uri

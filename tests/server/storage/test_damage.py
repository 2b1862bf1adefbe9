import os
import re
import sqlite3
from contextlib import closing
from random import Random

import pytest

from gamenight_server.storage.backup import back_up, restore
from gamenight_server.storage.database import open_database
from gamenight_server.storage.errors import JournalError
from gamenight_server.storage.files import FILE_NAME, LOG_NAME, MARK_NAME
from gamenight_server.storage.journal import SqliteJournal
from gamenight_server.storage.mark import Mark, read_mark
from gamenight_server.storage.schema import layout_of
from gamenight_server.storage.store import Store


def flip(path, at, bit=0):
    data = bytearray(path.read_bytes())
    data[data.index(at) if isinstance(at, bytes) else at] ^= 1 << bit
    path.write_bytes(data)


def held_in(folder):
    with closing(open_database(folder)) as database:
        SqliteJournal(database).tidy_up()
        tables = layout_of(database).keys() - {"backlog"}
        return {table: set(database.execute(f"SELECT * FROM {table}")) for table in tables}


@pytest.mark.parametrize(("how", "name"), [("killed", LOG_NAME), ("stopped", FILE_NAME)])
def test_no_flipped_bit_changes_anything_in_silence(copy_of, how, name, caplog):
    whole, luck = held_in(copy_of(how)), Random(1)
    used = [at for at, byte in enumerate((copy_of(how) / name).read_bytes()) if byte]
    for at in luck.sample(used, int(os.environ.get("FLIPS", "15"))):
        caplog.clear()
        flip((folder := copy_of(how)) / name, at, luck.randrange(8))
        try:
            held = held_in(folder)
        except JournalError as error:
            assert "newer gamenight" in str(error), at  # noqa: PT017
            continue
        assert held == whole or list(folder.glob(f"damaged-*/{name}")), at
        assert held == whole or "damaged" in caplog.text, at


@pytest.mark.parametrize("at", [0, 10, 17, 30, 60, 100_000])
@pytest.mark.parametrize("with_mark", [True, False])
def test_a_start_reads_past_a_fault_in_the_log_and_keeps_the_files(copy_of, at, with_mark, caplog):
    flip((folder := copy_of("killed")) / LOG_NAME, at)
    if not with_mark:
        (folder / MARK_NAME).unlink()
    damaged, held = (folder / LOG_NAME).read_bytes(), held_in(folder)
    assert held | {"rooms": None} == held_in(copy_of("killed")) | {"rooms": None}
    assert [kept.read_bytes() for kept in folder.glob(f"damaged-*/{LOG_NAME}")] == [damaged]
    assert ("perhaps recent results" in caplog.text) == (at > 32)
    caplog.clear()
    assert (held_in(folder), caplog.text) == (held, "")


def test_a_salvage_into_a_backup_saves_what_a_start_does(copy_of, tmp_path):
    flip((folder := copy_of("killed")) / LOG_NAME, 100_000)
    with pytest.raises(JournalError, match="--salvage"):
        back_up(folder, tmp_path / "saved")
    back_up(folder, tmp_path / "saved", salvaging=True)
    restore(tmp_path / "saved", tmp_path / "new")
    assert held_in(tmp_path / "new") == held_in(folder)


def test_a_salvage_that_saves_nothing_fails_and_writes_nothing(copy_of, tmp_path):
    path = (folder := copy_of("stopped")) / FILE_NAME
    path.write_bytes(path.read_bytes()[:100].ljust(path.stat().st_size, b"\xff"))
    with pytest.raises(JournalError, match="Nothing can be salvaged"):
        back_up(folder, tmp_path / "saved", salvaging=True)
    assert not list(tmp_path.iterdir())


def test_a_folder_in_use_is_not_salvaged_from_under_its_server(tmp_path):
    with closing(Store(tmp_path)):
        with closing(Mark(tmp_path)) as mark:
            mark.set(99)
        flip(tmp_path / LOG_NAME, 17)
        with pytest.raises(JournalError, match="Another gamenight server"):
            open_database(tmp_path)


@pytest.mark.parametrize("frames_from_the_end", range(1, 9))
def test_a_page_in_the_wrong_place_is_never_salvaged_in_silence(
    copy_of, tmp_path, frames_from_the_end
):
    flip((folder := copy_of("killed")) / LOG_NAME, 3 - 4120 * frames_from_the_end)
    assert back_up(folder, tmp_path / "saved", salvaging=True)[1]


@pytest.mark.parametrize("at", [0, 16, 18, 21, b"CREATE TABLE players", b"token_hash BLOB"])
def test_a_fault_in_the_files_header_or_definitions_costs_nothing(copy_of, at, caplog):
    flip((folder := copy_of("stopped")) / FILE_NAME, at, 2)
    assert held_in(folder) == held_in(copy_of("stopped"))
    assert "Nothing is lost" in caplog.text


def test_a_start_does_with_the_log_alone(copy_of):
    ((folder := copy_of("killed")) / FILE_NAME).unlink()
    assert len(held_in(folder)["players"]) == 20


def test_a_start_keeps_the_tables_that_a_short_file_still_has(copy_of, caplog):
    path = (folder := copy_of("stopped")) / FILE_NAME
    os.truncate(path, path.stat().st_size - 4096)
    assert len(held_in(folder)["players"]) == 20
    assert "Lost: part or all of the table" in caplog.text


def test_a_damaged_move_costs_its_own_match_alone(copy_of, caplog):
    flip((folder := copy_of("stopped")) / FILE_NAME, b"move 20.")
    with closing(open_database(folder)) as database:
        log = SqliteJournal(database).log
        assert "Lost: moves of match 1." in caplog.text
        assert len(log.moves(2)) == 10
        with pytest.raises(JournalError, match="match 1"):
            log.moves(1)


def test_lost_counts_give_out_no_number_twice(copy_of):
    with closing(sqlite3.connect((folder := copy_of("stopped")) / FILE_NAME)) as raw, raw:
        raw.execute("UPDATE facts SET value = 4")
    with closing(open_database(folder)) as database:
        journal = SqliteJournal(database)
        assert journal.players.new_id() == journal.log.new_match_id() == 21


def test_a_row_that_goes_bad_while_the_server_runs_is_named_and_passed_over(copy_of, caplog):
    with closing(open_database(copy_of("stopped"))) as database:
        database.execute("UPDATE standings SET wins = 65 WHERE player = 3")
        standings = SqliteJournal(database).results.standings(100)
    assert [each.wins for each in standings] == [1] * 19
    assert "the standing of player 3 in connect4" in caplog.text


@pytest.mark.parametrize("gone", [[LOG_NAME], [FILE_NAME, LOG_NAME]])
def test_a_deleted_file_is_no_fresh_start(copy_of, gone):
    folder = copy_of("killed")
    for name in gone:
        (folder / name).unlink()
    with pytest.raises(JournalError, match="Nothing can be salvaged"):
        open_database(folder)


@pytest.mark.parametrize("confirmed", [True, False])
def test_a_log_cut_short_is_damage_only_if_the_disk_had_confirmed_it(copy_of, confirmed, caplog):
    log = (folder := copy_of("killed")) / LOG_NAME
    os.truncate(log, log.stat().st_size - 100)
    with closing(Mark(folder)) as mark:
        mark.set(read_mark(folder) - (not confirmed))
    assert len(held_in(folder)["players"]) == 19
    assert "Lost: the latest play (1 commit)." in caplog.text if confirmed else not caplog.text


def test_a_kill_and_a_flipped_bit_in_the_mark_are_no_damage(copy_of, caplog):
    flip((folder := copy_of("killed")) / MARK_NAME, 7)
    for _ in range(2):
        Store(folder).close()
    assert (held_in(folder), caplog.text) == (held_in(copy_of("killed")), "")


@pytest.mark.parametrize("mark", [None, b"", bytes(24), b"\xff" * 9])
def test_a_short_log_without_a_mark_leaves_every_room_in_doubt(copy_of, mark, caplog):
    os.truncate((folder := copy_of("killed")) / LOG_NAME, 300_000)
    (folder / MARK_NAME).unlink() if mark is None else (folder / MARK_NAME).write_bytes(mark)
    with closing(open_database(folder)) as database:
        assert [room.in_doubt for _, room in SqliteJournal(database).log.rooms()] == [True]
    assert "has no sound mark" in caplog.text


@pytest.mark.parametrize("with_mark", [True, False])
@pytest.mark.parametrize(("frame", "size"), [(0, 512), (0, 16_384), (30, 512), (30, 4096)])
def test_zeroed_sectors_in_the_log_cost_no_later_commit(copy_of, frame, size, with_mark):
    folder = copy_of("killed")
    with (folder / LOG_NAME).open("r+b") as log:
        log.seek((32 + 4120 * frame) // size * size)
        log.write(bytes(size))
    if not with_mark:
        (folder / MARK_NAME).unlink()
    assert len(held_in(folder)["players"]) == 20
    assert list(folder.glob("damaged-*"))


def test_any_page_of_definitions_can_be_lost_at_no_cost(copy_of):
    data, whole = (copy_of("stopped") / FILE_NAME).read_bytes(), held_in(copy_of("stopped"))
    pages = {0} | {found.start() // 4096 for found in re.finditer(b"CREATE TABLE", data)}
    for page in pages:
        blanked = data[: 4096 * page] + bytes(4096) + data[4096 * (page + 1) :]
        ((folder := copy_of("stopped")) / FILE_NAME).write_bytes(blanked)
        assert held_in(folder) == whole
    assert len(pages) > 2

import os
import sqlite3
from contextlib import closing
from random import Random

import pytest

from gamenight_server.storage.backup import back_up, restore
from gamenight_server.storage.database import open_database
from gamenight_server.storage.errors import Damaged, JournalError
from gamenight_server.storage.files import FILE_NAME, LOG_NAME, MARK_NAME
from gamenight_server.storage.journal import SqliteJournal
from gamenight_server.storage.mark import Counter
from gamenight_server.storage.schema import layout_of
from gamenight_server.storage.store import Store
from tests.support.party import Party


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
    for at in luck.sample(used, int(os.environ.get("FLIPS", "30"))):
        caplog.clear()
        flip((folder := copy_of(how)) / name, at, luck.randrange(8))
        try:
            held = held_in(folder)
        except JournalError:
            continue
        assert held == whole or list(folder.glob(f"damaged-*/{name}")), at
        assert held == whole or "damaged" in caplog.text, at


def test_any_byte_of_the_logs_header_is_refused_with_advice(copy_of):
    folder = copy_of("killed")
    for at in range(32):
        flip(folder / LOG_NAME, at)
        with pytest.raises(Damaged, match=rf"(?s){LOG_NAME}.*--salvage"):
            open_database(folder)
        flip(folder / LOG_NAME, at)


@pytest.mark.parametrize(("at", "doubts"), [(17, 0), (30, 0), (100_000, 1)])
def test_a_salvage_reads_past_a_fault_in_the_log(copy_of, tmp_path, at, doubts):
    flip((folder := copy_of("killed")) / LOG_NAME, at)
    with pytest.raises(Damaged):
        back_up(folder, tmp_path / "saved")
    lost = back_up(folder, tmp_path / "saved", salvaging=True)[1]
    assert [each.split()[0] for each in lost] == ["perhaps"] * doubts
    restore(tmp_path / "saved", tmp_path / "new")
    whole = held_in(copy_of("killed"))
    whole["facts"] = (held := held_in(tmp_path / "new"))["facts"]
    assert held == whole


@pytest.mark.parametrize("frames_from_the_end", range(1, 9))
def test_a_page_in_the_wrong_place_is_never_salvaged_in_silence(
    copy_of, tmp_path, frames_from_the_end
):
    flip((folder := copy_of("killed")) / LOG_NAME, 3 - 4120 * frames_from_the_end)
    assert back_up(folder, tmp_path / "saved", salvaging=True)[1]


def test_a_salvage_does_with_the_log_alone(copy_of, tmp_path):
    ((folder := copy_of("killed")) / FILE_NAME).unlink()
    assert back_up(folder, tmp_path / "saved", salvaging=True) == ((20, 1, 0), [])


def test_a_match_whose_end_was_lost_does_not_count_twice(tmp_path):
    party = Party("Ann", "Bob", folder=tmp_path)
    party.sit_down("Ann", "Bob")
    match = party.beat("Ann", "Bob")
    party.server.database.execute(
        "UPDATE backlog SET checksum = 0 WHERE number = (SELECT max(number) FROM backlog)"
    )
    party.crash()
    assert party["Ann"].ask("resign", match=match) == "ok"
    assert [(row.name, row.wins, row.losses) for row in party.scoreboard().rows] == [
        ("Bob", 1, 0),
        ("Ann", 0, 1),
    ]


@pytest.mark.parametrize("at", [0, 16, 18, 21])
def test_a_salvage_reads_past_a_fault_in_the_files_header(copy_of, tmp_path, at):
    flip((folder := copy_of("stopped")) / FILE_NAME, at, 2)
    with pytest.raises(Damaged):
        open_database(folder)
    assert back_up(folder, tmp_path / "saved", salvaging=True) == ((20, 1, 0), [])


def test_a_salvage_keeps_the_tables_that_a_short_file_still_has(copy_of, tmp_path):
    path = (folder := copy_of("stopped")) / FILE_NAME
    os.truncate(path, path.stat().st_size - 4096)
    with pytest.raises(Damaged):
        open_database(folder)
    holdings, lost = back_up(folder, tmp_path / "saved", salvaging=True)
    assert holdings.players == 20
    assert lost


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


@pytest.mark.parametrize("gone", [[FILE_NAME], [LOG_NAME], [FILE_NAME, LOG_NAME]])
def test_a_deleted_file_is_no_fresh_start(copy_of, gone):
    folder = copy_of("killed")
    for name in gone:
        (folder / name).unlink()
    with pytest.raises(JournalError, match=gone[0]):
        open_database(folder)


@pytest.mark.parametrize(("synced", "told"), [(20, "is damaged"), (19, "in a power cut")])
def test_a_log_cut_short_is_damage_only_if_the_disk_had_confirmed_it(copy_of, synced, told, caplog):
    log = (folder := copy_of("killed")) / LOG_NAME
    os.truncate(log, log.stat().st_size - 100)
    with closing(Counter(folder, "synced")) as counter:
        counter.set(synced)
    cut = log.read_bytes()
    assert len(held_in(folder)["players"]) == 19
    assert told in caplog.text
    assert ("damaged" in caplog.text.replace(str(folder), "")) == (synced == 20)
    assert [kept.read_bytes() for kept in folder.glob(f"*/{LOG_NAME}")] == [cut]


@pytest.mark.parametrize("mark", [None, b"", bytes(24), b"\xff" * 9])
def test_a_kill_or_a_torn_mark_is_no_damage(copy_of, mark, caplog):
    folder = copy_of("killed")
    if mark is not None:
        (folder / MARK_NAME).write_bytes(mark)
    for _ in range(2):
        Store(folder, lambda seconds: None).close()
    assert len(held_in(folder)["players"]) == 20
    assert not caplog.text

import os

import pytest

from gamenight_server.storage import checkpoints, files
from gamenight_server.storage.backup import back_up, restore
from gamenight_server.storage.errors import JournalError
from tests.server.storage.test_damage import flip, held_in
from tests.support.wire import seat_and_start


async def test_a_backup_made_during_play_brings_the_match_back(server, wire, tmp_path_factory):
    ann, bob, elsewhere = await wire("Ann"), await wire("Bob"), tmp_path_factory.mktemp("safe")
    await seat_and_start([ann, bob], "2048")
    await ann.move(ann.state["legal"][0])
    back_up(server.settings.data, elsewhere / "night")
    assert os.name == "nt" or (elsewhere / "night").stat().st_mode & 0o777 == 0o600
    assert restore(elsewhere / "night", elsewhere / "new") == (2, 1, 0)
    await server.restart(data=elsewhere / "new")
    assert (await wire("Ann", token=ann.token)).state["view"] == ann.state["view"]


async def test_a_copy_that_a_checkpoint_overtook_is_made_again(
    server, wire, tmp_path_factory, monkeypatch
):
    await wire("Ann")
    store, copy_journal, held_off = server.server.store, files.copy_journal, []

    def copy_during_a_checkpoint(folder, to):
        copy_journal(folder, to)
        held_off.append(checkpoints.is_being_copied(folder))
        if len(held_off) == 1:
            store.database.execute("PRAGMA wal_checkpoint(RESTART)")
            store.journal().prove_writable()

    monkeypatch.setattr(files, "copy_journal", copy_during_a_checkpoint)
    assert back_up(server.settings.data, tmp_path_factory.mktemp("safe") / "night")[0].players == 1
    assert held_off == [False, True]


@pytest.mark.parametrize("how", ["killed", "stopped"])
def test_a_backup_holds_every_row(copy_of, tmp_path, how):
    back_up(copy_of(how), tmp_path / "night")
    restore(tmp_path / "night", tmp_path / "new")
    assert held_in(tmp_path / "new") == held_in(copy_of(how))


@pytest.mark.parametrize("at", [0, 5000, -40, -1])
def test_a_damaged_backup_is_refused(copy_of, tmp_path, at):
    back_up(copy_of("stopped"), tmp_path / "night")
    flip(tmp_path / "night", at)
    with pytest.raises(JournalError, match="is damaged"):
        restore(tmp_path / "night", tmp_path / "new")
    assert not list((tmp_path / "new").iterdir())


def test_nothing_is_overwritten(copy_of, tmp_path):
    back_up(folder := copy_of("stopped"), tmp_path / "night")
    with pytest.raises(JournalError, match="exists already"):
        back_up(folder, tmp_path / "night")
    with pytest.raises(JournalError, match="holds a journal already"):
        restore(tmp_path / "night", folder)
    with pytest.raises(JournalError, match="a file of its own"):
        back_up(folder, folder / files.LOG_NAME)


def test_a_file_that_appears_meanwhile_is_not_overwritten(copy_of, tmp_path, monkeypatch):
    monkeypatch.setattr(files, "sync_file", lambda _: (tmp_path / "night").write_text("another's"))
    with pytest.raises(JournalError, match="exists"):
        back_up(copy_of("stopped"), tmp_path / "night")
    assert (tmp_path / "night").read_text() == "another's"


def test_a_name_that_cannot_be_looked_up_gets_a_sentence(tmp_path):
    with pytest.raises(JournalError, match="There is no file"):
        restore(tmp_path / ("long" * 100), tmp_path / "new")

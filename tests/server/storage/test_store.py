import asyncio
import errno
import os
import shutil
import sqlite3
import threading
from types import SimpleNamespace

import pytest
from websockets.exceptions import ConnectionClosed

from gamenight_protocol.files import writing
from gamenight_server.storage import files
from gamenight_server.storage import store as store_module
from gamenight_server.storage.backup import back_up, restore
from gamenight_server.storage.errors import JournalError
from gamenight_server.storage.store import Store
from tests.server.storage.test_damage import held_in
from tests.support.http import fetch
from tests.support.wire import seat_and_start

posix = pytest.mark.skipif(os.name == "nt", reason="Windows keeps open files from being deleted")


async def until_health_is(server, status):
    async with asyncio.timeout(10):  # the syncing thread keeps its own time
        while (answer := await fetch(server.port, "/healthz")).status != status:
            await server.advance(1)
    return answer.body.decode()


async def assert_known_after_a_restart(server, wire):
    await until_health_is(server, 200)
    await wire("Bob")
    await server.restart()
    players = server.hub.world.journal.players
    assert [players.with_id(id).name for id in (1, 2)] == ["Ann", "Bob"]


async def test_a_failed_sync_stops_play_until_the_journal_is_written_afresh(
    server, wire, monkeypatch, caplog
):
    def fail(*_):
        raise OSError(errno.EIO, "Input/output error")

    path = server.settings.data / files.FILE_NAME
    before = path.stat()
    with monkeypatch.context() as disk:
        disk.setattr(writing, "sync", fail)
        ann = await wire()
        await ann.send("hello", name="Ann")
        assert "Input/output error" in await until_health_is(server, 503)
        assert "Cannot sync the journal" in caplog.text
        with pytest.raises(ConnectionClosed, match="1012"):
            await ann.receive()
        await server.advance(10)
        assert (await fetch(server.port, "/healthz")).status == 503
    await assert_known_after_a_restart(server, wire)
    assert not os.path.samestat(before, path.stat())


@posix
async def test_a_deleted_folder_is_written_afresh_at_once(server, wire, caplog, tmp_path):
    await wire("Ann")
    shutil.rmtree(server.settings.data)
    await server.advance(1)
    assert "has been deleted" in caplog.text
    killed = shutil.copytree(server.settings.data, tmp_path / "killed")
    assert len(held_in(killed)["players"]) == 1
    await assert_known_after_a_restart(server, wire)


@posix
@pytest.mark.parametrize("name", [files.FILE_NAME, files.LOG_NAME, files.MARK_NAME])
async def test_a_deleted_file_is_named_and_written_again(server, wire, caplog, name):
    await wire("Ann")
    (server.settings.data / name).unlink()
    await server.advance(1)
    assert f"{name} has been deleted" in caplog.text
    await assert_known_after_a_restart(server, wire)


@posix
async def test_a_folder_that_was_moved_during_play_reopens_no_hidden_match(server, wire, tmp_path):
    ann, bob = await wire("Ann"), await wire("Bob")
    await seat_and_start([ann, bob], "simple21")
    moved = server.settings.data.rename(tmp_path / "moved")
    await server.advance(1)
    assert (await wire("Ann", token=ann.token)).state["result"] is None
    await server.restart(data=moved)
    assert (await wire("Ann", token=ann.token)).state["result"]["aborted"]


async def test_a_checkpoint_that_fails_is_not_passed_over(server, wire, caplog):
    def fail(*_):
        error = sqlite3.OperationalError("disk I/O error")
        error.sqlite_errorcode = sqlite3.SQLITE_IOERR
        raise error

    await wire("Ann")
    server.server.store._syncer._database = SimpleNamespace(execute=fail)
    for _ in range(2):
        await server.advance(store_module.CHECKPOINT_SECONDS)
    assert "disk I/O error. Play is paused" in caplog.text
    await assert_known_after_a_restart(server, wire)


async def test_a_disk_that_does_not_answer_stops_play_until_it_does(server, wire, monkeypatch):
    answers = threading.Event()
    with monkeypatch.context() as disk:
        disk.setattr(writing, "sync", lambda descriptor: answers.wait(10))
        disk.setattr(store_module, "STUCK_SECONDS", 0)
        disk.setattr(server, "waits_for_the_disk", False)
        await (await wire()).send("hello", name="Ann")
        assert "has confirmed no write" in await until_health_is(server, 503)
    answers.set()
    await assert_known_after_a_restart(server, wire)


@posix
async def test_a_journal_restored_under_a_running_server_is_named(server, wire, tmp_path_factory):
    back_up(folder := server.settings.data, old := tmp_path_factory.mktemp("safe") / "old")
    await wire("Ann")
    shutil.rmtree(folder)
    restore(old, folder)
    await server.advance(1)
    await server.advance(3)
    assert "holds another journal now" in await until_health_is(server, 503)
    await server.restart()
    assert server.hub.world.journal.players.with_id(1) is None
    assert len(held_in(next(folder.glob("rescued-*")))["players"]) == 1


@posix
def test_stopping_saves_a_journal_whose_folder_was_deleted(copy_of, caplog):
    store = Store(folder := copy_of("stopped"))
    shutil.rmtree(folder)
    store.close()
    assert "has been saved afresh" in caplog.text
    assert held_in(folder) == held_in(copy_of("stopped"))


@posix
def test_stopping_says_so_if_that_cannot_be_done(copy_of):
    store = Store(folder := copy_of("stopped"))
    shutil.rmtree(folder)
    folder.write_text("in the way")
    with pytest.raises(JournalError, match="play may have been lost"):
        store.close()


async def test_sqlite_empties_the_drives_cache_on_macos(server):
    for pragma in ("fullfsync", "checkpoint_fullfsync"):
        assert server.server.store.database.execute(f"PRAGMA {pragma}").fetchone() == (1,)

import asyncio
import errno
import os
import shutil
import sqlite3
import sys
import threading
from types import SimpleNamespace

import pytest

from gamenight_server.storage import checkpoints, files, syncing
from gamenight_server.storage.backup import back_up, restore
from gamenight_server.storage.errors import JournalError
from gamenight_server.storage.mark import read_counts
from gamenight_server.storage.store import Store
from tests.server.storage.test_damage import held_in
from tests.support.http import fetch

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


async def test_commits_are_synced_and_counted(server, wire):
    await wire("Ann")
    async with asyncio.timeout(10):
        while len(set(counts := read_counts(server.settings.data))) > 1:
            await asyncio.sleep(0.01)
    assert counts.synced == 2


async def test_a_failed_sync_stops_play_until_the_journal_is_written_afresh(
    server, wire, monkeypatch, caplog
):
    def fail(descriptor):
        raise OSError(errno.EIO, "Input/output error")

    path = server.settings.data / files.FILE_NAME
    before = path.stat()
    with monkeypatch.context() as disk:
        disk.setattr(files, "sync", fail)
        await wire("Ann")
        assert "Input/output error" in await until_health_is(server, 503)
        assert "Cannot sync the journal" in caplog.text
        await server.advance(10)
        assert (await fetch(server.port, "/healthz")).status == 503
    await assert_known_after_a_restart(server, wire)
    assert not os.path.samestat(before, path.stat())


@posix
async def test_a_deleted_folder_stops_play_until_it_is_made_again(server, wire, caplog):
    await wire("Ann")
    shutil.rmtree(server.settings.data)
    await server.advance(1)
    assert "has been deleted" in caplog.text
    await server.advance(10)
    assert (await fetch(server.port, "/healthz")).status == 503
    server.settings.data.mkdir()
    await assert_known_after_a_restart(server, wire)


@posix
@pytest.mark.parametrize("name", [files.FILE_NAME, files.LOG_NAME])
async def test_a_deleted_file_is_named_and_written_again(server, wire, caplog, name):
    await wire("Ann")
    (server.settings.data / name).unlink()
    await server.advance(1)
    assert f"{name} has been deleted" in caplog.text
    await assert_known_after_a_restart(server, wire)


async def test_a_checkpoint_that_fails_is_not_passed_over(server, wire, monkeypatch, caplog):
    def fail(statement):
        raise sqlite3.OperationalError("disk I/O error")

    server.server.store._checkpoints._database = SimpleNamespace(execute=fail)
    with monkeypatch.context() as short:
        short.setattr(checkpoints, "LONG_LOG_PAGES", 1)
        ann = await wire("Ann")
        async with asyncio.timeout(10):
            while not server.server.store._checkpoints.failure:
                await ann.ask("create", game="2048")
                await ann.ask("leave")
    await server.advance(1)
    assert "disk I/O error. Play is paused" in caplog.text
    await assert_known_after_a_restart(server, wire)


async def test_a_disk_that_does_not_answer_stops_play_until_it_does(server, wire, monkeypatch):
    answers = threading.Event()
    with monkeypatch.context() as disk:
        disk.setattr(files, "sync", lambda descriptor: answers.wait(10))
        disk.setattr(syncing, "STUCK_SECONDS", 0)
        await wire("Ann")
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
    store = Store(folder := copy_of("stopped"), lambda seconds: None)
    shutil.rmtree(folder)
    store.close()
    assert "has been saved afresh" in caplog.text
    assert held_in(folder) == held_in(copy_of("stopped"))


@posix
def test_stopping_says_so_if_that_cannot_be_done(copy_of):
    store = Store(folder := copy_of("stopped"), lambda seconds: None)
    shutil.rmtree(folder)
    folder.write_text("in the way")
    with pytest.raises(JournalError, match="play may have been lost"):
        store.close()


async def test_sqlite_empties_the_drives_cache_on_macos(server):
    for pragma in ("fullfsync", "checkpoint_fullfsync"):
        assert server.server.store.database.execute(f"PRAGMA {pragma}").fetchone() == (1,)


def test_a_sync_empties_the_drives_cache_on_macos(monkeypatch):
    calls = []
    fcntl = SimpleNamespace(F_FULLFSYNC=51, fcntl=lambda *call: calls.append(call))
    monkeypatch.setitem(sys.modules, "fcntl", fcntl)
    monkeypatch.setattr(files, "sys", SimpleNamespace(platform="darwin"))
    files.sync(7)
    assert calls == [(7, 51)]

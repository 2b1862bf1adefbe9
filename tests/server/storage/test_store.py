import asyncio
import errno
import os
import shutil
import sys
from types import SimpleNamespace

import pytest

from gamenight_server.storage import files
from gamenight_server.storage.mark import read_counts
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

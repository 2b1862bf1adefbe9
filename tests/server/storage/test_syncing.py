import asyncio
import os
from queue import Queue

import pytest

from gamenight_server.storage import syncing
from gamenight_server.storage.database import LOG_NAME


@pytest.fixture
def synced(monkeypatch):
    """The inode of each file that is pushed to the disk. The first attempt fails."""
    inodes, failures = Queue(), [OSError("no disk")]

    def sync(descriptor):
        inodes.put(os.fstat(descriptor).st_ino)
        if failures:
            raise failures.pop()

    monkeypatch.setattr(os, "fdatasync", sync, raising=False)
    monkeypatch.setattr(syncing, "SYNC_INTERVAL_SECONDS", 0)
    return inodes


def test_each_commit_is_followed_by_a_sync_even_after_one_has_failed(synced, tmp_path):
    log = tmp_path / LOG_NAME
    log.write_bytes(b"pages")
    syncer = syncing.Syncer(log)
    for _ in range(3):
        syncer.note_commit()
        assert synced.get(timeout=10) == log.stat().st_ino
    syncer.close()
    assert log.read_bytes() == b"pages"


async def test_a_server_syncs_its_log(synced, server, wire):
    await wire("Ann")
    log = server.settings.data / LOG_NAME
    assert await asyncio.to_thread(synced.get, timeout=10) == log.stat().st_ino

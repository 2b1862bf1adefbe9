"""What a disk may do to the journal while the server is down, or just before it goes down."""

import errno
import logging
import sqlite3
from contextlib import closing, contextmanager
from logging.handlers import BufferingHandler
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import pytest

from gamenight_protocol.files import writing
from gamenight_server.storage import files
from gamenight_server.storage.errors import JournalError
from gamenight_server.storage.schema import layout_of
from gamenight_server.storage.store import Store
from tests.support.offline_server import OfflineServer


def damage_a_copy(database, luck):
    """A server on a copy with a flipped bit must refuse, tell, or have lost nothing."""
    with _copy_of(database) as (folder, logged):
        data = bytearray((path := folder / files.FILE_NAME).read_bytes())
        data[luck.choice([at for at, byte in enumerate(data) if byte])] ^= 1 << luck.randrange(8)
        path.write_bytes(data)
        try:
            server = OfflineServer(folder=folder)
        except JournalError:
            return "damage refused"
        with closing(server.database):
            server.database.rollback()
            told = any("was damaged" in record.getMessage() for record in logged)
            assert told or _rows(server.database) == _rows(database), "damaged in silence"
        return "damage mended" if told else "damage harmless"


def fail_a_sync(database):
    """The evening goes on from the journal that is written afresh after the failure."""

    def fail(descriptor):
        raise OSError(errno.EIO, "Input/output error")

    with _copy_of(database) as (folder, _), closing(Store(folder)) as store:
        with patch.object(writing, "sync", fail):
            store.journal().prove_writable()
            with pytest.raises(JournalError):
                store.repair()
        store.repair()
        store.wait()
        store.check()
        store.journal().tidy_up()
        store.database.backup(database)


@contextmanager
def _copy_of(database):
    database.rollback()
    handler = BufferingHandler(capacity=10_000)
    with (
        TemporaryDirectory() as scratch,
        patch.object(logging.getLogger("gamenight"), "handlers", [handler]),
    ):
        with closing(sqlite3.connect(Path(scratch, files.FILE_NAME))) as copy:
            database.backup(copy)
        yield Path(scratch), handler.buffer


def _rows(database):
    return {t: set(database.execute(f"SELECT * FROM {t}")) for t in layout_of(database)}

"""Work that a server does a few times, and the tests thousands of times, is done once.

Each shortcut remembers what the real function gave for the same input.
"""

import gzip
from functools import cache, lru_cache
from types import SimpleNamespace

from gamenight_server.net import page
from gamenight_server.storage import database, first_page, inspection, schema, wal


def take_shortcuts():
    # The tests of damage salvage the same few logs again and again.
    wal._checksum = lru_cache(maxsize=4096)(wal._checksum)
    page.gzip = SimpleNamespace(compress=lru_cache(maxsize=256)(gzip.compress))
    for module in (database, first_page, inspection):
        module.migrate = _migrate


def _migrate(connection, migrations):
    """A blank database in memory is given a copy. Every file is really migrated."""
    _, _, file = connection.execute("PRAGMA database_list").fetchall()[0]
    if file or not migrations or schema.layout_of(connection):
        schema.migrate(connection, migrations)
    else:
        _migrated(tuple(migrations)).backup(connection)


@cache
def _migrated(migrations):
    schema.migrate(model := schema.connect(":memory:"), migrations)
    return model

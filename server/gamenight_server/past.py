"""Reading the club's history out of a data folder, whether or not a server is running on it."""

import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

from gamenight_server.core.club.books import Books
from gamenight_server.core.club.history import History
from gamenight_server.storage.backup import private_copy
from gamenight_server.storage.journal import SqliteJournal
from gamenight_server.storage.schema import connect


class Past(NamedTuple):
    history: History
    lost: list[str]
    """What could not be read, if the folder is damaged."""


@contextmanager
def read_past(folder: Path) -> Iterator[Past]:
    """It works on a copy, so the folder stays as it is. Raises `JournalError`."""
    with tempfile.TemporaryDirectory(prefix="gamenight-", ignore_cleanup_errors=True) as scratch:
        copy, lost = private_copy(folder, Path(scratch))
        with closing(connect(copy)) as database:
            journal = SqliteJournal(database)
            (books := Books(journal)).finish()
            yield Past(History(journal, books), lost)

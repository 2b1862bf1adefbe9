"""Finding out, without changing a byte, whether a journal is damaged."""

import re
import sqlite3
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path, PurePath
from typing import NamedTuple

from gamenight_server.storage import wal
from gamenight_server.storage.checksums import checksum_matches
from gamenight_server.storage.errors import (
    Damaged,
    FolderInUse,
    JournalError,
    explaining_failures,
    is_locked,
)
from gamenight_server.storage.files import FILE_NAME, LOG_NAME, MARK_NAME
from gamenight_server.storage.journal import SERVING
from gamenight_server.storage.mark import read_mark
from gamenight_server.storage.schema import (
    APPLICATION_ID,
    FIRST_WITH_CHECKSUMS,
    MIGRATIONS,
    connect,
    layout_of,
    migrate,
    version_of,
)

_WRITER_OFFSET = 18
"""This byte of SQLite's header says which versions may write. Reading never checks it."""


class Findings(NamedTuple):
    version: int = 0
    """This is 0 if there is no journal yet."""
    lacks_its_mark: bool = False


def inspect(folder: Path, migrations: Sequence[str] = MIGRATIONS) -> Findings:
    """Raises `Damaged`, or another `JournalError` for a journal that is not to be salvaged."""
    try:
        with explaining_failures(folder):
            return _inspect(folder, migrations)
    except Damaged as damage:
        if is_served(folder):  # files that are being written may look like anything
            raise FolderInUse(folder) from damage
        raise


def is_served(folder: Path) -> bool:
    """Whether a server has the journal open."""
    if _has_content(path := folder / FILE_NAME) and (folder / LOG_NAME).exists():
        try:
            with closing(_reader(path)) as database:
                version_of(database)
        except (sqlite3.Error, UnicodeError) as error:
            return is_locked(error)
    return False


def lacks_its_mark(folder: Path, database: sqlite3.Connection) -> bool:
    """Whether the journal's server never stopped, and no mark says how many commits it made."""
    if version_of(database) < FIRST_WITH_CHECKSUMS or read_mark(folder) is not None:
        return False
    serving = database.execute("SELECT * FROM facts WHERE name = ?", [SERVING]).fetchall()
    return bool(serving or wal.header_of(folder / LOG_NAME))


def _inspect(folder: Path, migrations: Sequence[str]) -> Findings:
    path, log, expected = folder / FILE_NAME, folder / LOG_NAME, read_mark(folder) or 0
    marked = (folder / MARK_NAME).exists()
    # SQLite would silently delete a log that it cannot use.
    if not wal.has_sound_header(log):
        raise Damaged(f"the header of {LOG_NAME} fails its checksum")
    if not _has_content(path):
        if wal.header_of(log) or marked:
            raise Damaged(f"{FILE_NAME} is missing or empty")
        return Findings()
    if path.stat().st_size < wal.PAGE_BYTES:
        raise Damaged(f"{FILE_NAME} is cut short")
    with closing(_reader(path)) as database:
        version = _check_format(database, path, migrations)
        with path.open("rb") as file:
            if file.read(_WRITER_OFFSET + 1)[_WRITER_OFFSET:] > b"\x02":
                raise Damaged(f"the header of {FILE_NAME} forbids writing")
        commits = commits_in(database) if version >= FIRST_WITH_CHECKSUMS else 0
        if commits < expected or (marked and not version) or wal.hides_commits(log):
            raise Damaged(f"{LOG_NAME} is damaged, cut short or gone")
        if database.execute("PRAGMA integrity_check(1)").fetchone()[0] != "ok":
            raise Damaged(f"{FILE_NAME} fails SQLite's integrity check")
        if version >= FIRST_WITH_CHECKSUMS and not _checksums_match(database):
            raise Damaged(f"rows of {FILE_NAME} fail their checksums")
        return Findings(version, lacks_its_mark(folder, database))


def _has_content(path: Path) -> bool:
    return path.exists() and path.stat().st_size > 0


def _reader(path: Path) -> sqlite3.Connection:
    """Connect read-only, since closing a writable connection would copy the log into the file."""
    mode = "mode=ro" if path.with_name(LOG_NAME).exists() else "immutable=1"
    return connect(f"{sqlite_uri(path.resolve())}?{mode}")


def commits_in(database: sqlite3.Connection) -> int:
    return int(database.execute("SELECT max(number) FROM backlog").fetchone()[0] or 0)


def _checksums_match(database: sqlite3.Connection) -> bool:
    return all(
        all(map(checksum_matches, database.execute(f"SELECT * FROM {table}")))
        for table in layout_of(database)
    )


def _check_format(database: sqlite3.Connection, path: Path, migrations: Sequence[str]) -> int:
    version, layout = version_of(database), layout_of(database)
    with closing(connect(":memory:")) as model:
        migrate(model, migrations[:version])
        if 0 <= version <= len(migrations) and layout == layout_of(model):
            return version
    if database.execute("PRAGMA application_id").fetchone()[0] != APPLICATION_ID:
        raise JournalError(f"{path} is not a gamenight journal. Pick another folder with --data.")
    if version > len(migrations):
        raise JournalError(
            f"{path} was written by a newer gamenight (format {version}; this one reads up to "
            f"{len(migrations)}). Upgrade gamenight, or pick another folder with --data. "
            "If no newer one has used it, it is damaged: see `gamenight backup --salvage`."
        )
    raise Damaged(f"{FILE_NAME} does not have the tables of format {version}")


def sqlite_uri(path: PurePath) -> str:
    """SQLite refuses a host in a URI, so a network share's goes into the path."""
    return re.sub("^file://(?!/)", "file:////", path.as_uri())

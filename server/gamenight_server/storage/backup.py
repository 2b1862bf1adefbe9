"""A journal as one verified file, and back again.

A backup is the SQLite database, then `ENDING`, and then the SHA-256 of the database.
"""

import hashlib
import os
import shutil
import sqlite3
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Final, NamedTuple

from filelock import FileLock

from gamenight_server.storage import files, wal
from gamenight_server.storage.database import explaining_failures
from gamenight_server.storage.errors import Damaged, JournalError, reason_for
from gamenight_server.storage.files import BACKUP_LOCK_NAME, FILE_NAME, LOG_NAME, MARK_NAME
from gamenight_server.storage.inspection import commits_in, inspect
from gamenight_server.storage.journal import SqliteJournal
from gamenight_server.storage.mark import read_counts
from gamenight_server.storage.salvage import salvage
from gamenight_server.storage.schema import MIGRATIONS, connect, migrate, version_of

ENDING: Final = b"gamenight backup 1\n"
COPY_ATTEMPTS: Final = 20
_SQLITE_BEGINNING: Final = b"SQLite format 3\0" + bytes([16, 0, 2, 2, 0, 64, 32, 32])
"""The same in every journal: pages of 4 KiB, with a write-ahead log."""
_TRAILER_BYTES: Final = len(ENDING) + hashlib.sha256().digest_size


class Holdings(NamedTuple):
    players: int
    rooms: int
    records: int


def back_up(folder: Path, file: Path, *, salvaging: bool = False) -> tuple[Holdings, list[str]]:
    """Returns what the file holds, and what a salvage had to leave out."""
    if not _holds_journal(folder):
        raise JournalError(f"There is no journal in {folder}. Name the data folder with --data.")
    if os.path.lexists(file):
        raise JournalError(f"{file} exists already. Name a new file.")
    if file.name.startswith((FILE_NAME, MARK_NAME, BACKUP_LOCK_NAME)):
        raise JournalError(f"A server would take {file} for a file of its own. Pick another name.")
    with _scratch(file.parent, f"Cannot back up {folder} to {file}") as scratch:
        _snapshot(folder, scratch)
        draft, lost = _salvaged(scratch) if salvaging else (_checked(scratch, folder), [])
        holdings = _finish(draft)
        trailer = _trailer_for(draft)
        with draft.open("ab") as out:
            out.write(trailer)
        _put_in_place(draft, file)
    return holdings, lost


def restore(file: Path, folder: Path) -> Holdings:
    if _holds_journal(folder):
        raise JournalError(
            f"{folder} holds a journal already. Move that folder away, or pick another with --data."
        )
    if not os.path.isfile(file):  # noqa: PTH113 (`Path.is_file` can raise)
        raise JournalError(f"There is no file {file}, or it cannot be reached.")
    with explaining_failures(folder):
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    with _scratch(folder, f"Cannot restore {file}") as scratch:
        draft = shutil.copyfile(file, scratch / FILE_NAME)
        with draft.open("r+b") as copy:
            size = copy.seek(max(0, draft.stat().st_size - _TRAILER_BYTES))
            trailer = copy.read()
            copy.truncate(size)
        if trailer != _trailer_for(draft):
            raise JournalError(
                f"{file} is damaged, cut short, or not written by `gamenight backup`. "
                "Nothing has been restored."
            )
        with closing(connect(draft)) as database:
            if version_of(database) > len(MIGRATIONS):
                raise JournalError(f"{file} was written by a newer gamenight. Upgrade this one.")
        holdings = _finish(draft)
        (folder / MARK_NAME).unlink(missing_ok=True)  # that of a journal which is gone
        _put_in_place(draft, folder / FILE_NAME)
    return holdings


def _holds_journal(folder: Path) -> bool:
    return any(os.path.lexists(folder / name) for name in (FILE_NAME, LOG_NAME))


@contextmanager
def _scratch(parent: Path, failure: str) -> Iterator[Path]:
    """Private, and on the disk that the result is for."""
    try:
        with TemporaryDirectory(prefix="draft-", dir=parent) as scratch:
            yield Path(scratch)
    except (OSError, sqlite3.Error) as error:
        raise JournalError(f"{failure}: {reason_for(error)}.") from error


def _snapshot(folder: Path, to: Path) -> None:
    """Copy the files from under a server, which need not stop or even know.

    Until the log begins anew, it holds every page that a checkpoint may change in the file.
    """
    with ExitStack() as stack:
        for attempt in range(COPY_ATTEMPTS):
            before = _generation(folder)
            files.copy_journal(folder, to)
            if _generation(folder) == before:
                return
            if not attempt:  # ask the server to put off its checkpoints
                stack.enter_context(FileLock(folder / BACKUP_LOCK_NAME, mode=0o600))
            time.sleep(0.1)
    raise JournalError(f"The journal in {folder} changes too fast to be copied. Try again.")


def _generation(folder: Path) -> object:
    path = folder / FILE_NAME
    return wal.header_of(folder / LOG_NAME) or (path.exists() and path.stat().st_mtime_ns)


def _checked(copy: Path, original: Path) -> Path:
    try:
        with explaining_failures(copy):
            found = inspect(copy, MIGRATIONS)
    except Damaged as damage:
        raise Damaged(original, damage.cause) from damage
    except JournalError as error:
        raise JournalError(str(error).replace(str(copy), str(original))) from error
    if found.log_damaged:
        raise Damaged(original, f"{LOG_NAME} has lost its last {found.commits_missing} commits")
    if found.rows_damaged:
        raise Damaged(original, f"rows of {FILE_NAME} fail their checksums")
    return copy / FILE_NAME


def _salvaged(copy: Path) -> tuple[Path, list[str]]:
    """The better of two readings: as SQLite takes the files, and past the faults that stop it."""
    expected, readings = max(read_counts(copy)), []
    for past_faults in (False, True):
        (folder := copy / str(past_faults)).mkdir()
        files.copy_journal(copy, folder)
        doubts = _get_past_faults(folder) if past_faults else []
        draft = folder / "salvaged"
        with (
            suppress(sqlite3.DatabaseError, UnicodeError, ValueError),
            closing(connect(folder / FILE_NAME)) as damaged,
            closing(connect(draft)) as sound,
        ):
            damaged.execute("PRAGMA writable_schema = ON")  # or a short file would not be read
            if version := min(version_of(damaged), len(MIGRATIONS)):
                lost = salvage(damaged, sound, version) + doubts
                commits = commits_in(sound) - 1  # the salvage's own
                if commits < expected:
                    lost.append(f"the last {expected - commits} commits")
                readings.append((commits, -len(lost), draft, lost))
    if not readings:
        raise JournalError(
            f"Nothing can be salvaged: the start of {FILE_NAME} is gone or unreadable. Restore a "
            "backup, or try the `.recover` command of the `sqlite3` program on a copy."
        )
    return max(readings)[2:]


def _get_past_faults(folder: Path) -> list[str]:
    """Make SQLite read these files whatever they hold, and return what may be lost unnoticed."""
    (folder / FILE_NAME).touch()
    with (folder / FILE_NAME).open("r+b") as file:
        file.write(_SQLITE_BEGINNING)
    if not (log := folder / LOG_NAME).exists():
        return []
    mended, damaged = wal.rechained(log.read_bytes())
    log.write_bytes(mended)
    doubt = f"perhaps recent results, which a fault within {LOG_NAME} can undo unseen: check them"
    return [doubt] if damaged else []


def _finish(draft: Path) -> Holdings:
    """Make it one file, in today's format."""
    with closing(connect(draft)) as database:
        database.execute("PRAGMA journal_mode = DELETE")
        migrate(database, MIGRATIONS)
        SqliteJournal(database).tidy_up()
        tables = ("players WHERE NOT bot", "rooms", "records")
        counts = [database.execute(f"SELECT count(*) FROM {t}").fetchone()[0] for t in tables]
    return Holdings(*counts)


def _trailer_for(database: Path) -> bytes:
    with database.open("rb") as file:
        return ENDING + hashlib.file_digest(file, "sha256").digest()


def _put_in_place(draft: Path, path: Path) -> None:
    draft.chmod(0o600)
    files.sync_file(draft)
    path.touch(mode=0o600, exist_ok=False)  # another command may have got there first
    draft.replace(path)
    files.sync_names(path.parent)

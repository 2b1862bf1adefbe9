"""Backing a journal up to one verified file, and restoring it.

A backup is the SQLite database, the key files and their length, a line with the backup's version,
and the SHA-256 of all that comes before that line.
"""

import hashlib
import os
import re
import sqlite3
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import Final, NamedTuple

import msgspec
from filelock import FileLock, Timeout

from gamenight_protocol.files.reading import BACKUP
from gamenight_protocol.files.writing import making_folder, sync_names
from gamenight_server.storage import files, key_files, wal
from gamenight_server.storage.doubt import mark_every_room_in_doubt
from gamenight_server.storage.errors import (
    Damaged,
    JournalError,
    for_a_shell,
    reason_for,
)
from gamenight_server.storage.files import BACKUP_LOCK_NAME, FILE_NAME, LOG_NAME, MARK_NAME
from gamenight_server.storage.inspection import inspect, is_served
from gamenight_server.storage.journal import SqliteJournal
from gamenight_server.storage.salvage import Holdings, finish_draft, salvage
from gamenight_server.storage.schema import MIGRATIONS, connect, version_of

VERSION: Final = 3
"""Version 2 had no key files. Nor had version 1, which is taken to have been made during play."""
COPY_ATTEMPTS: Final = 20
_BEGINNING: Final = b"SQLite format 3\0"
_LINE: Final = b"gamenight backup %d\n"
_LENGTH_BYTES: Final = 4
_TRAILER: Final = re.compile(rb"gamenight backup (\d)\n(.{32})", re.DOTALL)
_TRAILER_BYTES: Final = len(_LINE % VERSION) + hashlib.sha256().digest_size


class Restored(NamedTuple):
    holdings: Holdings
    matches_in_doubt: int
    """These running matches may have gone on since. Those that hid anything are called off."""


def back_up(folder: Path, file: Path, *, salvaging: bool = False) -> tuple[Holdings, list[str]]:
    """Return what the file holds, and what a salvage had to leave out."""
    if not _holds_journal(folder):
        raise JournalError(f"There is no journal in {folder}. Name the data folder with --data.")
    if os.path.lexists(folder / files.NEW_FILE_NAME):
        raise JournalError(
            f"The journal in {folder} is being replaced. Start the server on it first."
        )
    _check_unwritten(file)
    if file.name.startswith((FILE_NAME, MARK_NAME, BACKUP_LOCK_NAME, files.SALVAGE_LOCK_NAME)):
        raise JournalError(f"A server would take {file} for a file of its own. Pick another name.")
    with (
        _explaining(f"Cannot back up {folder} to {file}"),
        files.scratch_folder(file.parent) as scratch,
    ):
        in_play = is_served(folder)
        _snapshot(folder, scratch)
        draft, lost = scratch / FILE_NAME, list[str]()
        try:
            if salvaging:
                draft, lost = salvage(scratch, scratch)
            else:
                in_play |= inspect(scratch).lacks_its_mark
        except Damaged as damage:
            raise JournalError(
                f"The journal in {folder} is damaged: {damage}. To save what can be read:\n"
                f"  gamenight backup saved.backup --salvage --data {for_a_shell(folder)}"
            ) from damage
        except JournalError as error:
            raise JournalError(str(error).replace(str(scratch), str(folder))) from error
        holdings = _finish(draft, in_doubt=in_play or is_served(folder))
        keys = msgspec.msgpack.encode(key_files.read_all(folder))
        with draft.open("ab") as out:
            out.write(keys + len(keys).to_bytes(_LENGTH_BYTES))
        digest = _digest_of(draft)
        with draft.open("ab") as out:
            out.write(_LINE % VERSION + digest)
        files.sync_file(draft)
        _check_unwritten(file)  # another command may have got there first
        draft.replace(file)
        sync_names(file.parent)
    return holdings, lost


def private_copy(folder: Path, scratch: Path) -> tuple[Path, list[str]]:
    """A sound copy of the journal in today's format, and what damage has cost it.

    Nothing in the folder changes, and no file there is even opened by SQLite.
    """
    if not _holds_journal(folder):
        raise JournalError(f"There is no journal in {folder}. Name the data folder with --data.")
    with _explaining(f"Cannot read {folder}"):
        if (new := folder / files.NEW_FILE_NAME).exists():
            files.copy_privately(new, scratch / FILE_NAME)
        else:
            _snapshot(folder, scratch, may_lock=False)
        draft, lost = scratch / FILE_NAME, list[str]()
        try:
            try:
                inspect(scratch)
            except Damaged:
                draft, lost = salvage(scratch, scratch)
        except JournalError as error:
            raise JournalError(str(error).replace(str(scratch), str(folder))) from error
        finish_draft(draft)
    return draft, lost


def restore(file: Path, folder: Path) -> Restored:
    _check_no_journal(folder)
    if not os.path.isfile(file):  # noqa: PTH113 (`Path.is_file` can raise)
        raise JournalError(f"There is no file {file}, or it cannot be reached.")
    with (
        _explaining(f"Cannot restore {file} into {folder}"),
        making_folder(folder, private=True),
        files.scratch_folder(folder) as scratch,
    ):
        version, keys = _unpack(file, draft := scratch / FILE_NAME)
        holdings = _finish(draft, in_doubt=version == 1)
        with closing(connect(draft)) as database:
            rooms = [room for _, room in SqliteJournal(database).log.rooms() if room]
        _check_no_journal(folder)
        key_files.install(folder, keys)
        files.install_journal(draft, folder)
    return Restored(holdings, len([room for room in rooms if room.running and room.in_doubt]))


def is_being_copied(folder: Path) -> bool:
    """A backup holds this lock if checkpoints keep overtaking it."""
    try:
        if (lock := folder / BACKUP_LOCK_NAME).exists():
            with FileLock(lock, timeout=0, mode=0o600):
                pass
    except OSError as error:
        return isinstance(error, Timeout)
    return False


def _holds_journal(folder: Path) -> bool:
    names = FILE_NAME, LOG_NAME, files.NEW_FILE_NAME
    return any(os.path.lexists(folder / name) for name in names)


def _check_no_journal(folder: Path) -> None:
    if _holds_journal(folder):
        raise JournalError(
            f"{folder} holds a journal already. Move that folder away, or pick another with --data."
        )


def _check_unwritten(file: Path) -> None:
    if os.path.lexists(file):
        raise JournalError(f"{file} exists already. Name a new file.")


@contextmanager
def _explaining(failure: str) -> Iterator[None]:
    try:
        yield
    except (OSError, sqlite3.Error) as error:
        raise JournalError(f"{failure}: {reason_for(error)}.") from error


def _snapshot(folder: Path, to: Path, *, may_lock: bool = True) -> None:
    """Copy the files from under a server, which need not stop or even know.

    Until the log begins anew, it holds every page that a checkpoint may change in the file.
    """
    with ExitStack() as stack:
        for attempt in range(COPY_ATTEMPTS):
            before = _generation(folder)
            files.copy_journal(folder, to)
            if _generation(folder) == before:
                return
            if may_lock and not attempt:  # ask the server to put off its checkpoints
                stack.enter_context(FileLock(folder / BACKUP_LOCK_NAME, mode=0o600))
            time.sleep(0.1)
    raise JournalError(f"The journal in {folder} changes too fast to be copied. Try again.")


def _generation(folder: Path) -> object:
    path = folder / FILE_NAME
    return wal.header_of(folder / LOG_NAME) or (path.exists() and path.stat().st_mtime_ns)


def _finish(draft: Path, *, in_doubt: bool) -> Holdings:
    holdings = finish_draft(draft)
    if in_doubt:
        with closing(connect(draft)) as database:
            mark_every_room_in_doubt(database)
            SqliteJournal(database).tidy_up()
    return holdings


def _unpack(file: Path, draft: Path) -> tuple[int, dict[str, bytes]]:
    """Write the backup's database, and return the backup's version and key files."""
    size, nothing = file.stat().st_size, "Nothing has been restored."
    BACKUP.check(size)
    unsound = JournalError(
        f"{file} is damaged, cut short, or not written by `gamenight backup`. {nothing}"
    )
    newer = JournalError(f"{file} was written by a newer gamenight. Upgrade this one.")
    with file.open("rb") as backup:
        beginning = backup.read(len(_BEGINNING))
        backup.seek(max(0, size - _TRAILER_BYTES))
        trailer = _TRAILER.fullmatch(backup.read(_TRAILER_BYTES))
    if beginning != _BEGINNING or not trailer or trailer[1] == b"0":
        raise unsound
    if (version := int(trailer[1])) > VERSION:
        raise newer
    files.copy_privately(file, draft)
    os.truncate(draft, size - _TRAILER_BYTES)
    if _digest_of(draft) != trailer[2]:
        raise unsound
    try:
        keys = _cut_off_keys(draft) if version >= 3 else {}
    except (ValueError, msgspec.DecodeError):
        raise unsound from None
    with closing(connect(draft)) as database:
        if version_of(database) > len(MIGRATIONS):
            raise newer
    return version, keys


def _cut_off_keys(draft: Path) -> dict[str, bytes]:
    with draft.open("r+b") as file:
        end = file.seek(-_LENGTH_BYTES, os.SEEK_END)
        length = int.from_bytes(file.read())
        if length > end:
            raise ValueError("the keys are longer than the file")
        start = file.seek(end - length)
        keys = msgspec.msgpack.decode(file.read(length), type=dict[str, bytes])
        file.truncate(start)
    if not all(map(key_files.NAME.fullmatch, keys)):
        raise ValueError("a key has a bad name")
    return keys


def _digest_of(database: Path) -> bytes:
    with database.open("rb") as file:
        return hashlib.file_digest(file, "sha256").digest()

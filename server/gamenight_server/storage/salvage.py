"""Getting all that can be read out of a damaged data folder, for a start or for a backup."""

import shutil
import sqlite3
from contextlib import closing, suppress
from pathlib import Path
from typing import Final, NamedTuple

from gamenight_protocol.wording import counted
from gamenight_server.storage import files, wal
from gamenight_server.storage.errors import JournalError
from gamenight_server.storage.files import FILE_NAME, LOG_NAME
from gamenight_server.storage.inspection import commits_in, was_taken_in_play
from gamenight_server.storage.journal import SqliteJournal
from gamenight_server.storage.mark import read_mark
from gamenight_server.storage.rebuilding import copy_sound_rows, reconcile
from gamenight_server.storage.schema import MIGRATIONS, connect, migrate, version_of

SQLITE_BEGINNING: Final = b"SQLite format 3\0" + bytes([16, 0])
"""The same in every journal, whose pages are of 4 KiB."""
_HEADER_BEGINNING: Final = SQLITE_BEGINNING + bytes([2, 2, 0, 64, 32, 32])


class Salvaged(NamedTuple):
    draft: Path
    """A sound journal of one file, in today's format."""
    lost: list[str]


class _Reading(NamedTuple):
    commits: int
    salvaged: Salvaged


class Holdings(NamedTuple):
    players: int
    rooms: int
    records: int


def salvage(folder: Path, scratch: Path) -> Salvaged:
    """The better of two readings: as SQLite takes the files, and past the faults that stop it."""
    readings: list[_Reading] = []
    for past_faults in (False, True):
        (copy := scratch / "copy").mkdir()
        files.copy_journal(folder, copy)
        (draft := scratch / f"reading-{len(readings)}").unlink(missing_ok=True)
        try:
            readings.append(_read(folder, copy, draft, past_faults=past_faults))
        except (sqlite3.DatabaseError, UnicodeError, ValueError) as error:
            if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_FULL:
                raise
        shutil.rmtree(copy)
    if readings:
        best = max(readings, key=lambda each: (each.commits, -len(each.salvaged.lost))).salvaged
        if any(finish_draft(best.draft)) or not best.lost:
            return best
    raise JournalError(
        f"Nothing can be salvaged: {FILE_NAME} is missing or unreadable, and the folder has been "
        "left as it was. Put the file back, or use `gamenight restore` with a backup, or try the "
        "`.recover` command of the `sqlite3` program on a copy. To start afresh, move the folder "
        "away."
    )


def finish_draft(draft: Path) -> Holdings:
    """Make it one file, in today's format."""
    with closing(connect(draft)) as database:
        database.execute("PRAGMA journal_mode = DELETE")
        migrate(database, MIGRATIONS)
        SqliteJournal(database).tidy_up()
        tables = ("players WHERE NOT bot", "rooms", "records")
        counts = [database.execute(f"SELECT count(*) FROM {t}").fetchone()[0] for t in tables]
    return Holdings(*counts)


def _read(folder: Path, copy: Path, draft: Path, *, past_faults: bool) -> _Reading:
    stops_early = not past_faults and wal.hides_commits(copy / LOG_NAME)
    pages_in_doubt = past_faults and _get_past_faults(copy)
    draft.touch(mode=0o600)
    with closing(_connect_leniently(copy)) as damaged, closing(connect(draft)) as sound:
        sound.execute("PRAGMA synchronous = OFF")  # a draft is synced when it is put in place
        losses = copy_sound_rows(damaged, sound, _format_of(damaged))
        commits, lost = commits_in(sound), losses.descriptions
        lost_the_end = True
        if (missing := read_mark(folder) - commits) > 0:
            lost.append(f"the last {counted(missing, 'commit')}")
        elif stops_early or was_taken_in_play(folder, sound):
            lost.append("the last commits, of which there is no count")
        else:
            lost_the_end = False
        if pages_in_doubt:
            lost.append(
                f"perhaps recent results, which a fault within {LOG_NAME} can undo unseen: "
                "check them"
            )
        reconcile(sound, losses, lost_the_end=lost_the_end, pages_in_doubt=pages_in_doubt)
    return _Reading(commits, Salvaged(draft, lost))


def _connect_leniently(folder: Path) -> sqlite3.Connection:
    database = connect(folder / FILE_NAME)
    database.execute("PRAGMA writable_schema = ON")  # or a short file would not be read
    return database


def _format_of(damaged: sqlite3.Connection) -> int:
    version = version_of(damaged)
    return version if 0 < version <= len(MIGRATIONS) else len(MIGRATIONS)


def _get_past_faults(folder: Path) -> bool:
    """Make SQLite read these files whatever they hold, and tell whether the log had a fault."""
    (folder / FILE_NAME).touch()
    with (folder / FILE_NAME).open("r+b") as file:
        file.write(_HEADER_BEGINNING)
    faulty = False
    if (log := folder / LOG_NAME).exists():
        faulty = wal.rechain(log, mended := folder / "mended")
        mended.replace(log)
    with suppress(sqlite3.DatabaseError, UnicodeError):
        _restore_definitions(folder)
    return faulty


def _restore_definitions(folder: Path) -> None:
    """One wrong letter in a table's definition would cost all its rows."""
    with closing(_connect_leniently(folder)) as damaged, closing(connect(":memory:")) as model:
        migrate(model, MIGRATIONS[: _format_of(damaged)])
        damaged.executemany(
            "UPDATE sqlite_master SET type = ?, name = ?, tbl_name = ?, sql = ? WHERE rowid = ?",
            model.execute("SELECT type, name, tbl_name, sql, rowid FROM sqlite_master"),
        )

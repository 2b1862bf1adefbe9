"""Getting all that can be read out of a damaged data folder, for a start or for a backup."""

import sqlite3
from contextlib import closing, suppress
from pathlib import Path
from typing import NamedTuple

from msgspec import DecodeError

from gamenight_protocol.wording import counted
from gamenight_server.storage import files, wal
from gamenight_server.storage.errors import Unsalvageable
from gamenight_server.storage.files import FILE_NAME, LOG_NAME
from gamenight_server.storage.first_page import renew_first_page
from gamenight_server.storage.inspection import commits_in, lacks_its_mark
from gamenight_server.storage.journal import SqliteJournal
from gamenight_server.storage.mark import read_mark
from gamenight_server.storage.rebuilding import copy_sound_rows, reconcile
from gamenight_server.storage.schema import MIGRATIONS, connect, migrate


class Salvaged(NamedTuple):
    draft: Path
    """A sound journal of one file, in today's format."""
    lost: list[str]


class _Attempt(NamedTuple):
    rank: tuple[int, ...]
    salvaged: Salvaged


class Holdings(NamedTuple):
    players: int
    rooms: int
    records: int


def salvage(folder: Path, scratch: Path) -> Salvaged:
    """Try each way of handling a corrupt frame in the log, and keep the result that saves most.

    Raises `Unsalvageable`.
    """
    attempts = []
    ways: list[wal.AtFault] = ["stop"]
    if wal.has_fault(folder / LOG_NAME):
        ways += "keep", "skip"
    for at_fault in ways:
        try:
            attempts.append(_read(folder, scratch, at_fault))
        except (sqlite3.DatabaseError, DecodeError, ValueError) as error:
            if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_FULL:
                raise
    if attempts:
        best = max(attempts, key=lambda attempt: attempt.rank).salvaged
        if any(finish_draft(best.draft)) or not best.lost:
            return best
    raise Unsalvageable(folder)


def finish_draft(draft: Path) -> Holdings:
    """Turn the draft into a single file in the current format, and count what it holds."""
    with closing(connect(draft)) as database:
        database.execute("PRAGMA journal_mode = DELETE")
        migrate(database, MIGRATIONS)
        SqliteJournal(database).tidy_up()
        tables = ("players WHERE NOT bot", "rooms", "records")
        counts = [database.execute(f"SELECT count(*) FROM {t}").fetchone()[0] for t in tables]
    return Holdings(*counts)


def _read(folder: Path, scratch: Path, at_fault: wal.AtFault) -> _Attempt:
    (copy := scratch / "copy").unlink(missing_ok=True)
    with suppress(FileNotFoundError):
        files.copy_privately(folder / FILE_NAME, copy)
    pages_in_doubt = wal.apply(folder / LOG_NAME, copy, at_fault)
    version = renew_first_page(copy)
    (draft := scratch / at_fault).touch(mode=0o600)
    with closing(connect(copy)) as damaged, closing(connect(draft)) as sound:
        sound.execute("PRAGMA synchronous = OFF")  # a draft is synced when it is put in place
        losses = copy_sound_rows(damaged, sound, version)
        commits, lost = commits_in(sound), losses.descriptions
        stopped_early = at_fault == "stop" and wal.hides_commits(folder / LOG_NAME)
        missing = (read_mark(folder) or 0) - commits
        lost_the_end = missing > 0 or stopped_early or lacks_its_mark(folder, sound)
        if missing > 0:
            lost.append(f"the latest play ({counted(missing, 'commit')})")
        elif lost_the_end:
            lost.append("perhaps the latest play, of which there is no count")
        if pages_in_doubt:
            lost.append(
                f"perhaps recent results, which a fault within {LOG_NAME} can undo unseen: "
                "check them"
            )
        reconcile(sound, losses, lost_the_end=lost_the_end, pages_in_doubt=pages_in_doubt)
    # A frame that is skipped hides what it held, so a row that is named as lost is the lesser evil.
    rank = (commits, -len(losses.tables), at_fault != "skip", -len(lost))
    return _Attempt(rank, Salvaged(draft, list(dict.fromkeys(lost))))

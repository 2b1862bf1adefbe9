"""The files in a data folder, and getting them onto the disk."""

import secrets
import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Final

from gamenight_protocol.files import writing
from gamenight_protocol.files.writing import sync_names

FILE_NAME: Final = "journal.sqlite3"
LOG_NAME: Final = f"{FILE_NAME}-wal"
MARK_NAME: Final = "journal.mark"
NEW_FILE_NAME: Final = f"{FILE_NAME}-new"
BACKUP_LOCK_NAME: Final = "backup.lock"
SALVAGE_LOCK_NAME: Final = "salvage.lock"
_DRAFT: Final = ".gamenight-draft-"


def sync_file(path: Path) -> None:
    with path.open("r+b", buffering=0) as file:
        writing.sync(file.fileno())


def copy_privately(source: Path, target: Path) -> None:
    """The copy is made private, and not changed to be so, since some shares refuse `chmod`."""
    target.touch(mode=0o600)
    shutil.copyfile(source, target)


def copy_journal(folder: Path, to: Path) -> None:
    """Copy the files in an order in which none claims more commits than the next one holds.

    Closing a file drops this process's locks on it, so a server must do this before it takes them.
    """
    for name in (MARK_NAME, FILE_NAME, LOG_NAME):
        (to / name).unlink(missing_ok=True)
        try:
            copy_privately(folder / name, to / name)
        except FileNotFoundError:
            (to / name).unlink()


@contextmanager
def scratch_folder(parent: Path) -> Iterator[Path]:
    """Make a private folder for drafts, on the same disk as their destination."""
    with tempfile.TemporaryDirectory(prefix=_DRAFT, dir=parent, ignore_cleanup_errors=True) as name:
        yield Path(name)


def remove_drafts(folder: Path) -> None:
    """Delete the drafts that a killed command has left in the data folder."""
    for draft in folder.glob(f"{_DRAFT}*"):
        shutil.rmtree(draft, ignore_errors=True)


def dated_name(label: str) -> str:
    return f"{label}-{time.strftime('%Y-%m-%d')}-{secrets.token_hex(4)}"


def keep_copy(folder: Path, label: str) -> Path:
    """Copy the journal into a new folder inside `folder`. A server can be started on the copy."""
    with scratch_folder(folder) as draft:
        copy_journal(folder, draft)
        for file in draft.iterdir():
            sync_file(file)
        sync_names(draft)
        kept = draft.rename(folder / dated_name(label))
    sync_names(folder)
    return kept


def install_journal(draft: Path, folder: Path) -> None:
    """Put the draft in place of the folder's journal. A crash leaves the old one or the new."""
    sync_file(draft)
    draft.replace(folder / NEW_FILE_NAME)
    sync_names(folder)
    finish_installing(folder)


def finish_installing(folder: Path) -> None:
    if (new := folder / NEW_FILE_NAME).exists():
        for name in (LOG_NAME, f"{FILE_NAME}-shm", MARK_NAME):
            (folder / name).unlink(missing_ok=True)
        sync_names(folder)  # the old log must never meet the new file
        new.replace(folder / FILE_NAME)
        sync_names(folder)

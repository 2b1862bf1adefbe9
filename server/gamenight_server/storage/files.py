"""The files in a data folder, and getting them onto the disk."""

import errno
import os
import shutil
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from typing import Final

FILE_NAME: Final = "journal.sqlite3"
LOG_NAME: Final = f"{FILE_NAME}-wal"
MARK_NAME: Final = "journal.mark"
BACKUP_LOCK_NAME: Final = "backup.lock"


def sync(descriptor: int) -> None:
    if sys.platform == "darwin":
        import fcntl

        # There `fsync` stops at the drive's cache. Network volumes offer nothing better.
        try:
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
        except OSError as error:
            if error.errno not in (errno.ENOTSUP, errno.ENOTTY, errno.EINVAL):
                raise
        else:
            return
    getattr(os, "fdatasync", os.fsync)(descriptor)


def sync_file(path: Path) -> None:
    with path.open("r+b", buffering=0) as file:
        sync(file.fileno())


def sync_names(folder: Path) -> None:
    with suppress(OSError):  # Windows, and some file systems, cannot sync a folder
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def copy_journal(folder: Path, to: Path) -> None:
    """Byte for byte. In this order no file claims more than the next holds, even during play.

    Closing a file drops this process's locks on it, so a server must do this before it takes them.
    """
    for name in (MARK_NAME, FILE_NAME, LOG_NAME):
        (to / name).unlink(missing_ok=True)
        with suppress(FileNotFoundError):
            shutil.copyfile(folder / name, to / name)
            (to / name).chmod(0o600)


def dated_folder(parent: Path, label: str) -> Path:
    return Path(tempfile.mkdtemp(prefix=f"{label}-{time.strftime('%Y-%m-%d')}-", dir=parent))


def keep_copy(folder: Path, label: str) -> Path:
    """Copy the journal into a new folder inside its own, which is a data folder in its turn."""
    kept = dated_folder(folder, label)
    try:
        copy_journal(folder, kept)
        for file in kept.iterdir():
            sync_file(file)
    except BaseException:
        shutil.rmtree(kept, ignore_errors=True)
        raise
    sync_names(kept)
    sync_names(folder)
    return kept

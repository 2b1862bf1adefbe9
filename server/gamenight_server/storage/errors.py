"""What can be wrong with a data folder."""

import shlex
import sqlite3
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from gamenight_protocol.errors import GamenightError
from gamenight_protocol.text import excerpt
from gamenight_server.storage.files import FILE_NAME


class JournalError(GamenightError):
    """The journal cannot be read or written."""


class FolderInUse(JournalError):
    """Another server has the journal open."""

    def __init__(self, folder: Path) -> None:
        super().__init__(
            f"Another gamenight server is using {folder}. "
            "Stop it, or pick another folder with --data."
        )


class Damaged(JournalError):
    """Part of the journal is corrupt or missing. The text is the cause, as a clause."""


class Unsalvageable(JournalError):
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        super().__init__(
            f"Nothing can be salvaged of the journal in {folder}: its files are missing or "
            "unreadable, and have been left as they were. Put them back, or use "
            "`gamenight restore` with a backup. To start afresh, move the folder away."
        )


@contextmanager
def explaining_failures(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        problem = f"Cannot use {folder} as the data folder: {reason_for(error)}."
        raise JournalError(f"{problem} Pick another with --data.") from error
    except (sqlite3.Error, UnicodeError) as error:  # the latter, if SQLite quotes damaged text
        if is_locked(error):
            raise FolderInUse(folder) from error
        name = getattr(error, "sqlite_errorname", "")
        if isinstance(error, sqlite3.OperationalError) and name != "SQLITE_ERROR":
            problem = f"Cannot open {folder / FILE_NAME}: {error}."
            advice = "Check that the disk has room, and the permissions."
            raise JournalError(f"{problem} {advice}") from error
        raise Damaged(f"{FILE_NAME} cannot be read ({excerpt(str(error))})") from error


def is_locked(error: Exception) -> bool:
    return getattr(error, "sqlite_errorname", "").startswith("SQLITE_BUSY")


def for_a_shell(path: Path) -> str:
    return f'"{path}"' if sys.platform == "win32" else shlex.quote(str(path))


def reason_for(error: Exception) -> str:
    return str(getattr(error, "strerror", None) or error)

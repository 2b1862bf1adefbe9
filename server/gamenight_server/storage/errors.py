"""What can be wrong with a data folder."""

import shlex
import sys
from pathlib import Path

from gamenight_protocol.errors import GamenightError


class JournalError(GamenightError):
    """The journal cannot be read or written."""


class FolderInUse(JournalError):
    """Another server has the journal open."""


class Damaged(JournalError):
    """The journal cannot be opened as it is. Some of it may yet be salvaged."""

    def __init__(self, folder: Path, cause: object) -> None:
        self.cause = str(cause)
        super().__init__(
            f"The journal in {folder} is damaged, and has been left untouched: {cause}.\n"
            f"{salvage_advice(folder)}\n"
            "If you have a backup, restore that instead. To start afresh, move the folder away."
        )


def salvage_advice(folder: Path) -> str:
    return (
        "To get back what can be saved, run these, and then host with --data NEW_FOLDER:\n"
        f"  gamenight backup saved.backup --salvage --data {for_a_shell(folder)}\n"
        "  gamenight restore saved.backup --data NEW_FOLDER"
    )


def for_a_shell(path: Path) -> str:
    return f'"{path}"' if sys.platform == "win32" else shlex.quote(str(path))


def reason_for(error: Exception) -> str:
    return str(getattr(error, "strerror", None) or error)

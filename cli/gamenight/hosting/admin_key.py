"""The file in the data folder by which `gamenight admin` finds the server and proves its right.

Each run of the server has a new key, so a copy in a backup, or one left by a crash, opens nothing.
"""

import os
import secrets
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import msgspec

from gamenight.home import expanded, home
from gamenight_protocol.errors import GamenightError

FILE_NAME = "admin.json"
FORMAT = 1


class _Versioned(msgspec.Struct):
    format: int


class AdminKey(_Versioned):
    key: str
    address: str


def data_folder(chosen: Path | None) -> Path:
    return expanded(chosen) if chosen else home() / "server"


def new_key() -> str:
    return secrets.token_urlsafe(32)


@contextmanager
def published(folder: Path, key: str, address: str) -> Iterator[None]:
    """Keep the key in the folder, readable by its owner only. Raises `OSError`."""
    # A temporary file is private from its first byte, and nobody reads it half written.
    descriptor, draft = tempfile.mkstemp(dir=folder, prefix=FILE_NAME)
    try:
        with os.fdopen(descriptor, "wb") as file:
            file.write(msgspec.json.encode(AdminKey(FORMAT, key, address)))
        Path(draft).replace(folder / FILE_NAME)
    finally:
        Path(draft).unlink(missing_ok=True)
    try:
        yield
    finally:
        with suppress(OSError):
            (folder / FILE_NAME).unlink()


def read(folder: Path) -> AdminKey:
    path = folder / FILE_NAME
    try:
        content = path.read_text(encoding="utf-8-sig")
        if msgspec.json.decode(content, type=_Versioned).format > FORMAT:
            raise GamenightError(f"{path} is from a newer gamenight. Upgrade this one.")
        return msgspec.json.decode(content, type=AdminKey)
    except (FileNotFoundError, NotADirectoryError):
        raise not_running(folder) from None
    except OSError as error:
        raise GamenightError(
            f"Cannot read {path}: {error.strerror}. Run this as the user who runs the server."
        ) from error
    except (UnicodeError, msgspec.DecodeError) as error:
        raise GamenightError(
            f"{path} is damaged ({error}). Restart `gamenight host`, which writes a new one."
        ) from error


def not_running(folder: Path) -> GamenightError:
    return GamenightError(
        f"No server is running on the data folder {folder}. Run this on the host's computer, "
        "with the same --data as `gamenight host`."
    )

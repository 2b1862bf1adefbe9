"""The file in the data folder by which `gamenight admin` finds the server and proves its right.

Each run of the server has a new key, so a copy in a backup, or one left by a crash, opens nothing.
"""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import msgspec

from gamenight.home import home
from gamenight_protocol.errors import GamenightError
from gamenight_protocol.files.paths import expanded
from gamenight_protocol.files.reading import OWN_FILE, BadJson, TooLarge, read_json
from gamenight_protocol.files.writing import write_private

FILE_NAME = "admin.json"
FORMAT = 1


class _Versioned(msgspec.Struct):
    format: int


class AdminKey(_Versioned):
    key: str
    address: str
    certificate: str = ""
    """The fingerprint of the server's. Whoever takes its port after a crash cannot show it."""


def data_folder(chosen: Path | None) -> Path:
    return expanded(chosen) if chosen else home() / "server"


def new_key() -> str:
    return secrets.token_urlsafe(32)


@contextmanager
def published(folder: Path, key: str, address: str, certificate: str) -> Iterator[None]:
    """Keep the key in the folder, readable by its owner only. Raises `OSError`."""
    access = AdminKey(FORMAT, key, address, certificate)
    write_private(folder / FILE_NAME, msgspec.json.encode(access))
    try:
        yield
    finally:
        with suppress(OSError):
            (folder / FILE_NAME).unlink()


def read(folder: Path) -> AdminKey:
    path = folder / FILE_NAME
    try:
        document = read_json(path, OWN_FILE)
        if msgspec.convert(document, _Versioned).format > FORMAT:
            raise GamenightError(f"{path} is from a newer gamenight. Upgrade this one.")
        return msgspec.convert(document, AdminKey)
    except (FileNotFoundError, NotADirectoryError):
        raise not_running(folder) from None
    except (TooLarge, BadJson, msgspec.ValidationError) as error:
        cause = error.strerror if isinstance(error, TooLarge) else error
        raise GamenightError(
            f"{path} is damaged ({cause}). Restart `gamenight host`, which writes a new one."
        ) from error
    except OSError as error:
        raise GamenightError(
            f"Cannot read {path}: {error.strerror}. Run this as the user who runs the server."
        ) from error


def not_running(folder: Path) -> GamenightError:
    return GamenightError(
        f"No server is running on the data folder {folder}. Run this on the host's computer, "
        "with the same --data as `gamenight host`."
    )

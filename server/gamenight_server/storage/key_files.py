"""The private keys by which clients know a server. They live, and are backed up, with its data."""

import logging
import os
import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Final

from gamenight_protocol.files.reading import TLS_FILE, read_bytes
from gamenight_protocol.files.writing import write_private
from gamenight_server.storage.files import dated_name

FOLDER_NAME: Final = "keys"
NAME: Final = re.compile(r"\w[\w.-]*", re.ASCII)
"""This leaves out drafts, and whatever could lead out of the folder."""

log = logging.getLogger("gamenight")


def read_all(data: Path) -> dict[str, bytes]:
    """Raises `OSError`."""
    paths = sorted((data / FOLDER_NAME).glob("*"))
    keys = (path for path in paths if NAME.fullmatch(path.name) and path.is_file())
    return {path.name: read_bytes(path, TLS_FILE) for path in keys}


def install(data: Path, keys: Mapping[str, bytes]) -> None:
    """A different key of the same name is set aside in the data folder. Raises `OSError`."""
    present = read_all(data)
    for name, key in keys.items():
        if present.get(name) != key:
            if os.path.lexists(path := data / FOLDER_NAME / name):
                path.rename(data / dated_name(f"replaced-{name}"))
            write_private(path, key)


def keeping(data: Path | None) -> Callable[[], None]:
    """Return a function that puts today's keys back, for a folder that is deleted during play."""
    keys = {}
    with suppress(OSError):
        keys = read_all(data) if data else {}

    def put_back() -> None:
        try:
            for name, key in keys.items():
                if data and not os.path.lexists(path := data / FOLDER_NAME / name):
                    write_private(path, key)
        except OSError as error:
            log.warning("Cannot put the server's keys back into %s: %s.", data, error.strerror)

    return put_back

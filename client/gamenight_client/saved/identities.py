"""Who this computer has been on each server: tokens, kept by server and name."""

import getpass
import hashlib
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from gamenight_client.connection.events import Event
from gamenight_client.connection.link import numbered_names
from gamenight_client.saved import json_file
from gamenight_protocol.errors import Refused
from gamenight_protocol.messages import Welcome
from gamenight_protocol.text import clean_name, name_key

FALLBACK_NAME = "Player"


class _Kept(json_file.Stored):
    server: str
    name: str
    """As it was typed, without any number that was added."""
    token: str


@dataclass
class Identity:
    server: str
    wanted: str
    name: str
    token: str | None = None
    path: Path | None = None

    def observe(self, event: Event) -> None:
        """Keep each token that the server hands out."""
        if isinstance(event, Welcome) and self.path and event.token != self.token:
            self.token = event.token
            json_file.save(self.path, _Kept(self.server, self.wanted, event.token))


@contextmanager
def claim(
    folder: Path | None, server: str, name: str, *, guest: bool = False
) -> Iterator[Identity]:
    """This name's identity, or that of "Ann 2" while another terminal is being Ann.

    A `guest` shares someone else's keyboard, and so is not the one to offer next time.
    """
    with ExitStack() as held:
        identity = Identity(server, name, name)
        if folder is not None:
            with suppress(OSError):  # nowhere to keep a token: play without coming back
                identity = _first_free(folder, server, name, held)
        if identity.path and not guest:
            held.callback(_mark_as_last_used, identity.path)
        yield identity


def usual_name(folder: Path | None) -> str:
    """The name last used on this computer, or else that of its user."""
    with suppress(OSError, Refused):
        files = folder.glob("*.json") if folder else ()
        for path in sorted(files, key=lambda path: path.stat().st_mtime_ns, reverse=True):
            if kept := json_file.load(path, _Kept):
                return clean_name(kept.name)
    with suppress(OSError, KeyError, ImportError, Refused):
        return clean_name(getpass.getuser().capitalize())
    return FALLBACK_NAME


def _first_free(folder: Path, server: str, wanted: str, held: ExitStack) -> Identity:
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    names = numbered_names(wanted)
    while True:
        name = next(names)
        # A digest, because names and addresses hold what no file name may.
        digest = hashlib.sha256(f"{server}\n{name_key(name)}".encode()).hexdigest()[:32]
        path = folder / f"{digest}.json"
        with suppress(Timeout):
            held.enter_context(FileLock(path.with_suffix(".lock"), timeout=0, mode=0o600))
            kept = json_file.load(path, _Kept)
            return Identity(server, wanted, name, kept.token if kept else None, path)


def _mark_as_last_used(path: Path) -> None:
    with suppress(OSError):
        os.utime(path)

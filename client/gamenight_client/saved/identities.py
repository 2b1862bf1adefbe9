"""Who this computer has been on each server: tokens, kept by server and name."""

import getpass
import hashlib
import os
import zlib
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from gamenight_client.connection.keyring import Keyring
from gamenight_client.connection.link import numbered_names
from gamenight_client.saved import json_file
from gamenight_protocol.errors import Refused
from gamenight_protocol.files.writing import making_folder
from gamenight_protocol.recognition import MAX_HINTS
from gamenight_protocol.text import clean_name, name_key

FALLBACK_NAME = "Player"


class _Kept(json_file.Stored):
    if_lost = "It held a player's token: the host can give you a code to be that player again."
    server: str
    """Its id. A solo server has a fixed key here, and a file from before ids has an address."""
    name: str
    """As it was typed, without any number that was added."""
    token: str
    earlier: tuple[str, ...] = ()
    upgraded_to: str | None = None
    """Release 0.2.0 wrote this in a file by address: the id of the server that proved its token."""
    checksum: int | None = None
    """Of the token, which would otherwise pass for a stranger's with one digit changed."""

    def __post_init__(self) -> None:
        right = zlib.crc32(self.token.encode())
        if self.checksum not in (None, right):
            raise ValueError("the token fails its checksum")
        self.checksum = right


class SavedKeyring(Keyring):
    """This name's tokens, or those of "Ann 2" while another terminal is being Ann on that server.

    A `guest` shares someone else's keyboard, and so is not the one to offer next time. An `own`
    server is one that this command has started: its tokens are filed under `place` alone.
    """

    def __init__(
        self, folder: Path, place: str, name: str, *, guest: bool = False, own: bool = False
    ) -> None:
        super().__init__(name)
        self._folder, self._place, self._wanted = folder, place, name
        self._guest, self._own = guest, own
        self._locks = ExitStack()
        self._server: str | None = None
        """The id or place on which `name` is claimed."""

    def tokens_for(self, server_id: str | None) -> Sequence[str]:
        server_id = None if self._own else server_id
        self._turn_to(server_id)
        return super().tokens_for(server_id)

    def keep(self, server_id: str | None, token: str) -> None:
        server_id = None if self._own else server_id
        self._turn_to(server_id)
        super().keep(server_id, token)
        server = server_id or self._place
        kept = _Kept(server, self._wanted, token, tuple(self._tokens[server_id][1:]))
        if kept != self._load(server):
            json_file.save(self._file(server), kept)
        by_address = self._load(self._place) if server_id else None
        if by_address and by_address.token == token and self._load(server) == kept:
            with suppress(OSError):  # The token is safely filed under the id now.
                self._file(self._place).unlink()

    def become(self, server_id: str, name: str) -> None:
        self._locks.close()
        self._server, self._wanted, self.name = server_id, name, name
        self._lock(self._server)  # if a terminal here has it, that is the one being replaced
        self._tokens.clear()
        self._read(server_id)

    def close(self) -> None:
        if self._server and not self._guest:
            with suppress(OSError):
                os.utime(self._file(self._server))
        self._locks.close()

    def _turn_to(self, server_id: str | None) -> None:
        if self._server != (server := server_id or self._place):
            self._locks.close()
            self._server = server
            for name in numbered_names(self._wanted):
                self.name = name
                if self._lock(server):
                    break
            self._read(server_id)

    def _lock(self, server: str) -> bool:
        """False if another terminal is using this name on that server."""
        try:
            with making_folder(self._folder, private=True):
                lock = FileLock(self._file(server).with_suffix(".lock"), timeout=0, mode=0o600)
                self._locks.enter_context(lock)
        except Timeout:
            return False
        except OSError:
            pass  # nowhere to keep a token: play without coming back
        return True

    def _read(self, server_id: str | None) -> None:
        old = self._load(self._place)
        self._tokens[None] = [old.token] if old and not old.upgraded_to else []
        if server_id and (kept := self._load(server_id)):
            self._tokens[server_id] = [kept.token, *kept.earlier]
        elif server_id and old and old.upgraded_to == server_id:
            self._tokens[server_id] = [old.token]

    def _load(self, server: str) -> _Kept | None:
        return json_file.load(self._file(server), _Kept)

    def _file(self, server: str) -> Path:
        # A digest, because names and addresses hold what no file name may.
        digest = hashlib.sha256(f"{server}\n{name_key(self.name)}".encode()).hexdigest()
        return self._folder / f"{digest[:32]}.json"


class VisitorKeyring(Keyring):
    """The tokens of all who have played from this computer. It locks and saves nothing."""

    def __init__(self, folder: Path, name: str) -> None:
        super().__init__(name)
        self._folder = folder

    def tokens_for(self, server_id: str | None) -> Sequence[str]:
        tokens = [kept.token for kept in _latest_first(self._folder) if kept.server == server_id]
        return tokens[:MAX_HINTS]


def _latest_first(folder: Path) -> Iterator[_Kept]:
    with suppress(OSError):
        files = folder.glob("*.json")
        for path in sorted(files, key=lambda path: path.stat().st_mtime_ns, reverse=True):
            if kept := json_file.load(path, _Kept):
                yield kept


def usual_name(folder: Path | None) -> str:
    """The name last used on this computer, or else that of its user."""
    if folder and (kept := next(_latest_first(folder), None)):
        with suppress(Refused):
            return clean_name(kept.name)
    with suppress(OSError, KeyError, ImportError, Refused):
        return clean_name(getpass.getuser().capitalize())
    return FALLBACK_NAME

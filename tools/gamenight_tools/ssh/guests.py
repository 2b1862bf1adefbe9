"""Which players an SSH key, or the return code of a guest who has none, stands for."""

import base64
import hashlib
import re
import secrets
from collections import Counter
from contextlib import suppress
from pathlib import Path
from typing import Final

import msgspec
from cryptography.fernet import Fernet, InvalidToken

from gamenight_client.saved import json_file
from gamenight_protocol.text import name_key

MAX_KNOWN: Final = 5000
"""Past this, whoever came longest ago is forgotten."""
MAX_PLAYERS_PER_KEY: Final = 32
_CODE_CHARACTERS: Final = "ABCDEFGHJKMNPQRSTUVWXYZ23456789"
_CODE: Final = re.compile(r"[ -]*".join([f"([{_CODE_CHARACTERS}]{{4}})"] * 3))


def new_code() -> str:
    """A code never expires, so it has 59 bits: too many to guess, at any rate of trying."""
    return "-".join("".join(secrets.choice(_CODE_CHARACTERS) for _ in range(4)) for _ in range(3))


def as_code(typed: str) -> str | None:
    """Return the return code that this could be, however it is spaced and in any case."""
    found = _CODE.fullmatch(typed.strip().upper())
    return "-".join(found.groups()) if found else None


class Known(msgspec.Struct, frozen=True, array_like=True):
    name: str
    token: str


class _Entry(msgspec.Struct, frozen=True):
    """The key or the code is kept nowhere, so the file alone gives away no name or token."""

    holder: str
    """A digest of the key or the code."""
    sealed: str
    """A `Known`, encrypted under another digest of it."""


class _Stored(json_file.Stored):
    if_lost = "It said who SSH guests are. `gamenight admin` can let each of them back in."
    guests: list[_Entry]
    """The latest is first."""


class KnownGuests:
    """A `proof` is a return code, or the public half of a key that its holder has signed with."""

    def __init__(self, path: Path) -> None:
        self._path = path
        stored = json_file.load(path, _Stored)
        self._entries = stored.guests if stored else []
        self.present: Counter[bytes] = Counter()
        """How many sessions each key or code has now."""

    def players_of(self, proof: bytes) -> list[Known]:
        """The latest is first. People who share a computer share its key."""
        return list(self._open(proof).values())

    def token_of(self, proof: bytes, name: str) -> str | None:
        same = (each for each in self.players_of(proof) if name_key(each.name) == name_key(name))
        return next((known.token for known in same), None)

    def keep(self, proof: bytes, name: str, token: str) -> None:
        latest, own = Known(name, token), self._open(proof)
        if self._entries and own.get(self._entries[0]) == latest:
            return
        replaced = (token, self.token_of(proof, name))
        others = [entry for entry, known in own.items() if known.token not in replaced]
        outdated = own.keys() - others[: MAX_PLAYERS_PER_KEY - 1]
        sealed = _cipher(proof).encrypt(msgspec.json.encode(latest)).decode()
        kept = [entry for entry in self._entries if entry not in outdated]
        self._entries = [_Entry(_holder(proof), sealed), *kept][:MAX_KNOWN]
        json_file.save(self._path, _Stored(guests=self._entries))

    def _open(self, proof: bytes) -> dict[_Entry, Known]:
        """An entry that is damaged is passed over."""
        holder, cipher, opened = _holder(proof), _cipher(proof), {}
        for entry in self._entries:
            if entry.holder == holder:
                with suppress(InvalidToken, ValueError):
                    opened[entry] = msgspec.json.decode(cipher.decrypt(entry.sealed), type=Known)
        return opened


def _holder(proof: bytes) -> str:
    return hashlib.sha256(b"holder " + proof).hexdigest()


def _cipher(proof: bytes) -> Fernet:
    return Fernet(base64.urlsafe_b64encode(hashlib.sha256(b"cipher " + proof).digest()))

"""Which players an SSH key, or the return code of a guest who has none, stands for."""

import hashlib
import re
import secrets
from collections import Counter
from pathlib import Path
from typing import Final

import msgspec

from gamenight_client.saved import json_file
from gamenight_protocol.text import name_key

MAX_KNOWN: Final = 5000
"""Past this, whoever came longest ago is forgotten."""
_CODE_CHARACTERS: Final = "ABCDEFGHJKMNPQRSTUVWXYZ23456789"
_CODE: Final = re.compile(r"[ -]*".join([f"([{_CODE_CHARACTERS}]{{4}})"] * 3))


def new_code() -> str:
    """A code never expires, so it has 59 bits: too many to guess, at any rate of trying."""
    return "-".join("".join(secrets.choice(_CODE_CHARACTERS) for _ in range(4)) for _ in range(3))


def as_code(typed: str) -> str | None:
    """Return the return code that this could be, however it is spaced and in any case."""
    found = _CODE.fullmatch(typed.strip().upper())
    return "-".join(found.groups()) if found else None


class Known(msgspec.Struct, frozen=True):
    holder: str
    """A digest of the key or the code."""
    name: str
    token: str


class _Stored(json_file.Stored):
    if_lost = "It said who SSH guests are. `gamenight admin` can let each of them back in."
    guests: list[Known]
    """The latest is first."""


class KnownGuests:
    def __init__(self, path: Path) -> None:
        self._path = path
        stored = json_file.load(path, _Stored)
        self._known = stored.guests if stored else []
        self.present: Counter[bytes] = Counter()
        """How many sessions each key or code has now."""

    def players_of(self, proof: bytes) -> list[Known]:
        """The latest is first. People who share a computer share its key."""
        holder = _digest(proof)
        return [known for known in self._known if known.holder == holder]

    def token_of(self, proof: bytes, name: str) -> str | None:
        same = (each for each in self.players_of(proof) if name_key(each.name) == name_key(name))
        return next((known.token for known in same), None)

    def keep(self, proof: bytes, name: str, token: str) -> None:
        latest = Known(_digest(proof), name, token)
        if self._known[:1] != [latest]:
            outdated = (token, self.token_of(proof, name))
            others = [
                each
                for each in self._known
                if each.holder != latest.holder or each.token not in outdated
            ]
            self._known = [latest, *others][:MAX_KNOWN]
            json_file.save(self._path, _Stored(guests=self._known))


def _digest(proof: bytes) -> str:
    return hashlib.sha256(proof).hexdigest()

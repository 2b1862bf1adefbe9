"""Landlock, with which a process gives up every file but a few. See landlock(7)."""

import os
import struct
import sys
from collections.abc import Iterable
from contextlib import suppress
from typing import Final

from gamenight_tools.arena.isolation import libc

TRUNCATE_ABI: Final = 3
SIGNALS_ABI: Final = 6

_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446
_GET_VERSION = _PATH_BENEATH = 1
_EXECUTE, _WRITE_FILE, _READ_FILE, _READ_DIR, _REMOVE_DIR, _REMOVE_FILE = (1 << n for n in range(6))
_MAKE_DIR, _MAKE_FILE, _REFER, _TRUNCATE = 1 << 7, 1 << 8, 1 << 13, 1 << 14
_SCOPE_ABSTRACT_SOCKETS, _SCOPE_SIGNALS = 1, 2

_READING: Final = _EXECUTE | _READ_FILE | _READ_DIR
_WRITING: Final = (
    _WRITE_FILE | _TRUNCATE | _MAKE_FILE | _MAKE_DIR | _REMOVE_FILE | _REMOVE_DIR | _REFER
)
"""Making symbolic links is left out, so that whoever clears a folder is never led out of it."""
_OF_A_FILE: Final = _EXECUTE | _READ_FILE | _WRITE_FILE | _TRUNCATE


def abi() -> int:
    """Return the version of this kernel's Landlock, or 0 if it has none."""
    try:
        return libc.call("syscall", _CREATE_RULESET, None, 0, _GET_VERSION)
    except OSError:
        return 0


def restrict(version: int, readable: Iterable[str], writable: Iterable[str]) -> None:
    """Restrict this thread, and all that it starts. A folder's path ends with a slash."""
    # Version 1 knows thirteen rights. Versions 2 and 3 each add one.
    handled = (1 << 12 + min(version, TRUNCATE_ABI)) - 1
    scopes = _SCOPE_ABSTRACT_SOCKETS | _SCOPE_SIGNALS if version >= SIGNALS_ABI else 0
    attributes = struct.pack("=QQQ", handled, 0, scopes)
    ruleset = libc.call("syscall", _CREATE_RULESET, attributes, len(attributes), 0)
    for paths, rights in (readable, _READING), (writable, _READING | _WRITING):
        for path in paths:
            _allow(ruleset, path, rights & (handled if path[-1] == "/" else handled & _OF_A_FILE))
    libc.call("syscall", _RESTRICT_SELF, ruleset, 0)
    os.close(ruleset)


def _allow(ruleset: int, path: str, rights: int) -> None:
    assert sys.platform == "linux"
    with suppress(FileNotFoundError):
        place = os.open(path, os.O_PATH)
        rule = struct.pack("=Qi", rights, place)
        libc.call("syscall", _ADD_RULE, ruleset, _PATH_BENEATH, rule, 0)
        os.close(place)

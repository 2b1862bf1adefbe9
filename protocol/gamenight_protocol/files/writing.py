"""Writing a file so that it appears whole or not at all, and then survives a power cut."""

import errno
import os
import secrets
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from itertools import takewhile
from pathlib import Path
from typing import BinaryIO, Final

_CANNOT_REPLACE: Final = (errno.EACCES, errno.EPERM, errno.EROFS, errno.EBUSY)
_STDOUT_AND_STDERR: Final = (1, 2)


def write_private(path: Path, content: bytes) -> None:
    """Write one of gamenight's own files, for its owner only. Raises `OSError`."""
    with making_folder(path.parent, private=True):
        _replace(path, content, 0o600)


def write_public(path: Path, content: bytes) -> None:
    """Write a file that the user named, which may be a link or a stream. Raises `OSError`."""
    if is_stream(path):
        with path.open("ab") as stream:
            stream.write(content)
        return
    exists = check_writable(path)
    mode = stat.S_IMODE(path.stat().st_mode) if exists else 0o666
    try:
        _replace(Path(os.path.realpath(path)), content, mode, despite_umask=exists)
    except OSError as error:
        if not (exists and error.errno in _CANNOT_REPLACE):
            raise
        # The file is mounted into a container, or its folder is another user's.
        with path.open("wb") as file:
            write_synced(file, content)


def check_writable(path: Path) -> bool:
    """Whether the file exists. Raises `OSError` if it is read-only, which a rename would ignore."""
    try:
        os.close(os.open(path, os.O_WRONLY))
    except FileNotFoundError:
        return False
    return True


def is_stream(path: Path) -> bool:
    """Whether this is a pipe, a device or an open descriptor, which a rename would cut off."""
    with suppress(OSError):
        found = path.stat()
        return (
            not (stat.S_ISREG(found.st_mode) or stat.S_ISDIR(found.st_mode))
            or os.path.realpath(path.parent) == os.path.realpath("/dev/fd")
            or any(os.path.samestat(found, os.fstat(each)) for each in _STDOUT_AND_STDERR)
        )
    return False


@contextmanager
def making_folder(folder: Path, *, private: bool = False) -> Iterator[None]:
    """Make the folder and its parents, and remove again those that the block leaves empty."""
    missing = list(takewhile(lambda each: not os.path.lexists(each), [folder, *folder.parents]))
    try:
        for each in reversed(missing):
            each.mkdir(mode=0o700 if private and each == folder else 0o777, exist_ok=True)
            sync_names(each.parent)
        yield
    finally:
        for each in missing:
            with suppress(OSError):
                each.rmdir()


def write_synced(file: BinaryIO, content: bytes) -> None:
    file.write(content)
    file.flush()
    sync(file.fileno())


def sync(descriptor: int) -> None:
    if sys.platform == "darwin":
        import fcntl

        # There `fsync` stops at the drive's cache. Network volumes offer nothing better.
        try:
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
        except OSError as error:
            if error.errno not in (errno.ENOTSUP, errno.ENOTTY, errno.EINVAL):
                raise
        else:
            return
    getattr(os, "fdatasync", os.fsync)(descriptor)


def sync_names(folder: Path) -> None:
    with suppress(OSError):  # Windows, and some file systems, cannot sync a folder.
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def _replace(path: Path, content: bytes, mode: int, *, despite_umask: bool = False) -> None:
    draft = path.with_name(f".gamenight-{secrets.token_hex(8)}.tmp")
    try:
        with open(draft, "xb", opener=partial(os.open, mode=mode)) as file:
            if despite_umask:
                with suppress(OSError):  # Some shares refuse it.
                    draft.chmod(mode)
            write_synced(file, content)
        draft.replace(path)
    finally:
        with suppress(OSError):
            draft.unlink()
    sync_names(path.parent)

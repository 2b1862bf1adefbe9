"""Standard output in place of a file, for a flag that is given `-`."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from pathlib import Path

_STDOUT, _STDERR = 1, 2


def is_stdout(path: Path) -> bool:
    return path in (Path("-"), Path("/dev/stdout"))


def write_stdout(content: bytes) -> None:
    sys.stdout.buffer.write(content)
    sys.stdout.buffer.flush()


@contextmanager
def keeping_stdout_for(*paths: Path) -> Iterator[None]:
    """If one of them is standard output, all that is printed meanwhile goes to standard error."""
    if not any(map(is_stdout, paths)):
        yield
        return
    # The descriptor moves too, since a strategy may print in a process of its own.
    kept = os.dup(_STDOUT)
    os.dup2(_STDERR, _STDOUT)
    try:
        with redirect_stdout(sys.stderr):
            yield
    finally:
        os.dup2(kept, _STDOUT)
        os.close(kept)

"""Reports that go to files. A path that will not do is found out before the work, not after."""

import os
from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import filterfalse
from pathlib import Path

from gamenight_protocol.errors import GamenightError
from gamenight_protocol.text import printable


def check_paths(paths: Sequence[Path], flags: Sequence[str]) -> None:
    """Without spoiling an earlier report. `flags` are those that name such paths."""
    *others, last = flags
    if len(set(map(os.path.realpath, paths))) < len(paths):
        raise GamenightError(f"Give {', '.join(others)} and {last} a file each.")
    for path in filterfalse(is_stream, paths):
        if path.suffix.lower() == ".py":
            raise GamenightError(
                f"{printable(str(path))} looks like a strategy, so no report is written over "
                f"it. After {', '.join(others)} or {last}, give the name of the report."
            )
        try:
            with suppress(FileExistsError):  # if it is no folder, opening says so
                path.parent.mkdir(parents=True)
            existed = os.path.lexists(path)
            path.open("ab").close()
            if not existed:
                path.unlink()
        except OSError as error:
            raise GamenightError(_cannot_write(path, error)) from None


def is_stream(path: Path) -> bool:
    """A pipe or a terminal, whose reader would take a trial for the report."""
    with suppress(OSError):
        return path.is_fifo() or path.is_char_device()
    return False


def write_files(texts: Mapping[Path, str]) -> None:
    """One that cannot be written, being open in a spreadsheet perhaps, costs no other."""
    problems = []
    for path, text in texts.items():
        try:
            path.write_bytes(text.encode(errors="replace"))
        except OSError as error:
            problems.append(_cannot_write(path, error))
    if problems:
        raise GamenightError("\n".join(problems))


def _cannot_write(path: Path, error: OSError) -> str:
    return f"Cannot write the report to {printable(str(path))}: {error.strerror}."

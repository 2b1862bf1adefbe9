"""Reports that go to files. A bad path is refused before the work, not after."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryFile

from gamenight_protocol.errors import GamenightError
from gamenight_protocol.files.writing import check_writable, is_stream, making_folder, write_public
from gamenight_protocol.text import printable
from gamenight_protocol.wording import listed
from gamenight_tools.reporting.standard_output import is_stdout, write_stdout


def check_paths(paths: Sequence[Path], flags: Sequence[str]) -> None:
    """Check that the reports can be written, without changing any. Errors name the `flags`."""
    places = {"-" if is_stdout(path) else os.path.realpath(path) for path in paths}
    if len(places) < len(paths):
        raise GamenightError(f"Give {listed(flags)} a file each.")
    for path in filter(is_file, paths):
        if path.suffix.lower() in (".py", ".ipynb", ".zip"):
            raise GamenightError(
                f"{printable(str(path))} looks like a strategy, so no report is written over "
                f"it. After {listed(flags, 'or')}, give the name of the report."
            )
        try:
            with making_folder(path.parent):
                if not check_writable(path):
                    TemporaryFile(dir=Path(os.path.realpath(path)).parent).close()
        except OSError as error:
            raise GamenightError(_cannot_write(path, error)) from None


def is_file(path: Path) -> bool:
    """A stream's reader would take a trial write or a placeholder for the report."""
    return not (is_stdout(path) or is_stream(path))


def write_files(texts: Mapping[Path, str]) -> None:
    """Write every file that can be written, even if another is locked by a spreadsheet."""
    problems = []
    for path, text in texts.items():
        content = text.encode(errors="replace")
        try:
            if is_stdout(path):
                write_stdout(content)
            else:
                with making_folder(path.parent):
                    write_public(path, content)
        except OSError as error:
            problems.append(_cannot_write(path, error))
    if problems:
        raise GamenightError("\n".join(problems))


def _cannot_write(path: Path, error: OSError) -> str:
    name = "standard output" if is_stdout(path) else printable(str(path))
    return f"Cannot write the report to {name}: {error.strerror}."

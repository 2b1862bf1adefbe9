"""The private folder of one process: a fresh copy of its author's files, and a home."""

import os
import shutil
import subprocess
import sys
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path, PurePosixPath
from tempfile import mkdtemp
from typing import Final, NamedTuple

MAX_SCRATCH_MIB: Final = 64
MAX_SCRATCH_FILES: Final = 1000
"""A strategy may write this much, beyond the copy that it starts with."""


class Program(NamedTuple):
    files: Mapping[str, bytes]
    """Each path is relative, has forward slashes, and stays inside the folder."""
    main: str


class Scratch:
    def __init__(self, parent: Path) -> None:
        self.path = Path(mkdtemp(dir=parent))
        self._max_bytes, self._max_files = MAX_SCRATCH_MIB * 2**20, MAX_SCRATCH_FILES

    def fill(self, program: Program) -> Path:
        """Write the copy, and return its main file. Raises `OSError`."""
        copy = self.path / "files"
        folders = {folder for name in program.files for folder in PurePosixPath(name).parents}
        self._max_bytes += sum(map(len, program.files.values()))
        self._max_files += len(folders) + len(program.files)
        for folder in sorted(folders):
            (copy / folder).mkdir(exist_ok=True)
        for name, content in program.files.items():
            (copy / name).write_bytes(content)
        return copy / program.main

    def is_overfull(self, unlinked_bytes: int) -> bool:
        size, count, folders = unlinked_bytes, 0, [str(self.path)]
        try:
            while folders:
                with (
                    suppress(FileNotFoundError, NotADirectoryError),
                    os.scandir(folders.pop()) as entries,
                ):
                    for entry in entries:
                        count += 1
                        if entry.is_dir(follow_symlinks=False):
                            folders.append(entry.path)
                        else:
                            size += entry.stat(follow_symlinks=False).st_size
                        if count > self._max_files or size > self._max_bytes:
                            return True
        except OSError:
            return True  # A folder that is locked, or too deep to list, could hold anything.
        return size > self._max_bytes


def remove(folder: Path) -> None:
    with suppress(RecursionError):
        shutil.rmtree(folder, ignore_errors=True)
    if sys.platform != "win32" and folder.exists():
        # Unlike `rmtree`, these cope with folders that are locked or thousands deep.
        for command in ["chmod", "-R", "u+rwx"], ["rm", "-rf"]:
            with suppress(OSError):
                subprocess.run([*command, folder], stderr=subprocess.DEVNULL, check=False)

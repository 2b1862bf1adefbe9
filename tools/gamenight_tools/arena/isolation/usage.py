"""What a strategy's process uses, together with those that it started."""

import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import psutil


def family_of(leader: psutil.Process) -> list[psutil.Process]:
    """Return the process and its descendants. Outside Windows, orphans are among them."""
    if sys.platform == "win32":
        return [leader, *leader.children(recursive=True)]
    family = [leader]
    for pid in psutil.pids():
        try:
            if pid != leader.pid and os.getsid(pid) == leader.pid:
                family.append(psutil.Process(pid))
        except (OSError, psutil.Error):
            continue
    return family


def memory_exceeds(family: Sequence[psutil.Process], max_bytes: int) -> bool:
    resident = dict[psutil.Process, int]()
    for process in family:
        with suppress(psutil.Error):
            resident[process] = process.memory_info().rss
    if sys.platform == "linux" and len(family) > 1 and sum(resident.values()) > max_bytes:
        # Forks share most of their pages. Counting each page once is slower, so it comes second.
        for process in family:
            with suppress(psutil.AccessDenied):
                try:
                    resident[process] = process.memory_full_info().pss
                except psutil.NoSuchProcess:
                    resident[process] = 0
    return sum(resident.values()) > max_bytes


def unlinked_bytes(family: Sequence[psutil.Process]) -> int:
    """Add up the files that are open and in no folder, as temporary files are. Linux only."""
    sizes = dict[int, int]()
    for process in family:
        with suppress(OSError):
            for descriptor in Path(f"/proc/{process.pid}/fd").iterdir():
                if not (file := descriptor.stat()).st_nlink:
                    sizes[file.st_ino] = file.st_size
    return sum(sizes.values())

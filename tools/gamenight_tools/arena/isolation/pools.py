"""Making `multiprocessing` work for a strategy."""

import _multiprocessing  # type: ignore[import-not-found]
import ctypes
import mmap
import multiprocessing.heap
import multiprocessing.util
import os
import sys
import threading
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, Final

from gamenight_tools.arena.isolation import libc

_SemLock: Final[Any] = getattr(_multiprocessing, "SemLock", None)
_semaphores: Final = list[object]()
"""They are kept for good, since the C library cannot close a semaphore that it did not open."""


class _UnnamedSemLock:
    """Makes locks in memory that only forks share. Python's own are files in /dev/shm."""

    SEM_VALUE_MAX = 2**31 - 1

    def __new__(cls, kind: int, value: int, most: int, name: str, is_forking: bool) -> Any:
        if not is_forking:
            raise OSError('In the arena, multiprocessing must use the start method "fork".')
        memory = mmap.mmap(-1, mmap.PAGESIZE)
        address = ctypes.addressof(ctypes.c_char.from_buffer(memory))
        libc.call("sem_init", address, 1, value)
        lock = _SemLock._rebuild(address, kind, most, None)
        _semaphores.append((memory, lock))
        return lock


@cache
def keep_out_of_dev_shm() -> None:
    """Every process shares /dev/shm, so a confined one may not use it."""
    vars(_multiprocessing)["SemLock"] = _UnnamedSemLock
    setattr(multiprocessing.heap.Arena, "_dir_candidates", [])  # noqa: B010 (it has no stub)
    if multiprocessing.get_all_start_methods()[0] != "fork":
        multiprocessing.set_start_method("fork")


def stop_workers_without_signals() -> None:
    """Leaving a `with Pool()` signals its workers, which an older Landlock cannot allow safely.

    So the parent writes to the pipe by which a worker notices its death, and the worker exits.
    """
    assert sys.platform == "linux"
    from multiprocessing.popen_fork import Popen

    def ask_to_exit(worker: Any, signal: int) -> None:
        with suppress(OSError):
            os.write(worker.finalizer._args[1], b"\0")

    def exit_when_asked() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    setattr(Popen, "_send_signal", ask_to_exit)  # noqa: B010 (it has no stub)
    multiprocessing.util.register_after_fork(
        Popen, lambda _: threading.Thread(target=exit_when_asked, daemon=True).start()
    )


def let_workers_import(module: str, file: Path, home: Path) -> None:
    """A worker that is not a fork finds the strategy's functions by importing their module."""
    (home / f"{module}.py").write_text(
        f"__file__ = {str(file)!a}\nexec(compile(open(__file__, 'rb').read(), __file__, 'exec'))\n"
    )
    sys.path.append(str(home))

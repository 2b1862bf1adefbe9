"""Starting a child Python process, and the child's end of its pipes.

`multiprocessing` will not do: it hands every child the command line, which may hold a seed or a
password, and it leaves the child within reach of the terminal's Ctrl-C.
"""

import os
import signal
import subprocess
import sys
from collections.abc import Callable, Mapping, Sequence
from typing import IO, Any, BinaryIO, Final

_STDIN, _STDOUT = 0, 1
_PR_SET_PDEATHSIG: Final = 1


def spawn_python(
    program: Callable[[], object] | Sequence[str],
    *,
    env: Mapping[str, str] | None = None,
    stdin: int = subprocess.PIPE,
    stdout: int | IO[bytes] = subprocess.PIPE,
    stderr: int | None = None,
    low_priority: bool = False,
    ends_with_parent: bool = False,
) -> subprocess.Popen[bytes]:
    """Start an interpreter that Ctrl-C does not reach, and that has none of our sockets.

    `program` is a module's function for it to call, or else the interpreter's arguments.
    Outside Windows, a child with `low_priority` must call `os.nice` itself.
    `ends_with_parent` works only on Linux, and only in a parent that has no other threads.
    """
    if callable(program):
        program = ["-c", f"from {program.__module__} import {program.__name__} as main; main()"]
    options: dict[str, Any] = {}
    if sys.platform == "win32":
        options["creationflags"] = subprocess.CREATE_NEW_PROCESS_GROUP
        if low_priority:
            options["creationflags"] |= subprocess.BELOW_NORMAL_PRIORITY_CLASS
    elif low_priority:
        # Linux may share the CPU equally between sessions, whatever their niceness.
        options["process_group"] = 0
    else:
        options["start_new_session"] = True
    if ends_with_parent and sys.platform == "linux":
        options["preexec_fn"] = _end_with_parent
    # With -P, a file such as random.py in the current folder shadows nothing.
    command = [sys.executable, "-P", *program]
    return subprocess.Popen(command, env=env, stdin=stdin, stdout=stdout, stderr=stderr, **options)


def environment_without_settings() -> dict[str, str]:
    """Return our environment without the GAMENIGHT_* variables."""
    return {name: value for name, value in os.environ.items() if not name.startswith("GAMENIGHT_")}


def claim_pipes() -> tuple[BinaryIO, BinaryIO]:
    """In the child, return the pipes from and to the parent, and hide them from the user's code.

    From then on standard input is empty, and whatever is printed goes to standard error.
    """
    sys.stderr = sys.stderr or os.fdopen(os.open(os.devnull, os.O_WRONLY), "w")  # It may be closed.
    from_parent, to_parent = os.fdopen(os.dup(_STDIN), "rb"), os.fdopen(os.dup(_STDOUT), "wb")
    devnull = os.open(os.devnull, os.O_RDONLY)
    os.dup2(devnull, _STDIN)
    os.dup2(sys.stderr.fileno(), _STDOUT)
    sys.stdin = os.fdopen(devnull, encoding="utf-8")
    sys.stdout = sys.stderr  # That stream can write any character, in any locale.
    if sys.platform != "win32":
        # If a fork held the pipe open, the parent would not notice that this process has ended.
        pipe = to_parent.fileno()
        os.register_at_fork(after_in_child=lambda: os.dup2(devnull, pipe))
    return from_parent, to_parent


def usable_cores() -> int:
    """Count the cores that we may use. A container or `taskset` may allow fewer than there are."""
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def _end_with_parent() -> None:
    import ctypes

    ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, int(signal.SIGTERM))

"""Starting processes for strategies: by forking where that is safe, and otherwise afresh."""

import gc
import os
import signal
import site
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from tempfile import mkdtemp
from typing import IO, Final, NamedTuple, NoReturn

import psutil

from gamenight_protocol.processes import spawn_python
from gamenight_tools.arena.isolation import child, confinement, libc, scratch

CAN_FORK: Final = sys.platform == "linux"  # On macOS, system libraries may crash in a fork.
_PRELOADED: Final = ("simple21", "blackjack", "connect4", "game2048")
_PR_SET_CHILD_SUBREAPER: Final = 36
_CLEANUP_SECONDS: Final = 5
"""A process that has become another user's cannot be killed, and is not waited for."""
_INHERITED: Final = ("PYTHONHOME", "PYTHONPATH", "LD_LIBRARY_PATH", "SYSTEMROOT")
"""Python may need these to start. No other variable of the user's reaches a strategy."""


class Launched(NamedTuple):
    requests: IO[bytes]
    replies: IO[bytes]
    reap: Callable[[], object] = lambda: None


class Spawner:
    """Starts a new interpreter each time. Its output goes to standard error, unless `quiet`."""

    def __init__(self, *, quiet: bool = True) -> None:
        self.folder = _temporary_folder()
        self._quiet = quiet

    def launch(self) -> Launched:
        process = _python(
            child.serve, self.folder, subprocess.PIPE, subprocess.PIPE, quiet=self._quiet
        )
        assert process.stdin
        assert process.stdout
        return Launched(process.stdin, process.stdout, process.wait)

    def close(self) -> None:
        scratch.remove(self.folder)


class Forker:
    """Forks one interpreter, which has imported the client and is sent nothing but pipes."""

    def __init__(self) -> None:
        self.folder = _temporary_folder()
        self._socket, theirs = socket.socketpair()
        self._lock = threading.Lock()
        with theirs:
            self._parent = _python(
                fork_on_request, self.folder, theirs.fileno(), subprocess.DEVNULL, quiet=True
            )

    def launch(self) -> Launched:
        (their_requests, requests), (replies, their_replies) = os.pipe(), os.pipe()
        launched = Launched(os.fdopen(requests, "wb"), os.fdopen(replies, "rb"))
        # If the parent has gone, whoever reads the replies finds that nothing started.
        with self._lock, suppress(OSError):
            assert sys.platform != "win32"
            socket.send_fds(self._socket, [b"\0"], [their_requests, their_replies])
        os.close(their_requests)
        os.close(their_replies)
        return launched

    def close(self) -> None:
        with self._lock:
            self._socket.close()
        self._parent.wait()


def quickest_launcher() -> Forker | Spawner:
    return Forker() if CAN_FORK else Spawner()


def fork_on_request() -> NoReturn:
    """Run the fork server. However the arena ends, its socket closes and it clears up."""
    assert sys.platform != "win32"
    for game in _PRELOADED:
        import_module(f"gamenight_protocol.games.{game}")
    confinement.prepare()
    gc.freeze()  # Otherwise each fork's collector would copy every page.
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)  # The system then reaps the forks.
    libc.call("prctl", _PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)  # We adopt the forks' orphans.
    arena = socket.socket(fileno=0)
    while pipes := socket.recv_fds(arena, 1, 2)[1]:
        if os.fork() == 0:
            os.setsid()
            signal.signal(signal.SIGCHLD, signal.SIG_DFL)
            arena.detach()
            for standard, pipe in enumerate(pipes):
                os.dup2(pipe, standard)
                os.close(pipe)
            child.serve()
        for pipe in pipes:
            os.close(pipe)
    deadline = time.monotonic() + _CLEANUP_SECONDS
    with suppress(ChildProcessError):
        while time.monotonic() < deadline:
            # This raises once no child is left. A listing can miss one that is being adopted.
            os.waitpid(-1, os.WNOHANG)
            for process in psutil.Process().children():
                kill_with_children(process)
    scratch.remove(Path(os.environ["TMPDIR"]))
    os._exit(0)


def kill_with_children(process: psutil.Process) -> None:
    family = [process]
    with suppress(OSError, psutil.Error):
        if sys.platform == "win32":
            family += process.children(recursive=True)
        else:
            os.killpg(process.pid, signal.SIGKILL)
    for member in family:
        with suppress(psutil.Error):
            member.kill()


def _temporary_folder() -> Path:
    """Make the folder that will hold each process's own."""
    return Path(mkdtemp(prefix="gamenight-arena-")).resolve()


def _python(
    main: Callable[[], NoReturn], folder: Path, stdin: int, stdout: int, *, quiet: bool
) -> subprocess.Popen[bytes]:
    env = {name: os.environ[name] for name in _INHERITED if name in os.environ} | {
        # Windows finds libraries on the PATH too.
        "PATH": os.environ.get("PATH", "") if sys.platform == "win32" else os.defpath,
        "TMPDIR": str(folder),
        "PYTHONUSERBASE": site.getuserbase(),  # Packages may be installed in the user's home.
        "PYTHONUTF8": "1",
        "PYTHONHASHSEED": "0",  # This keeps sets of strings in one order.
        "OMP_NUM_THREADS": "1",  # Otherwise numpy starts a thread for each core.
    }
    stderr = subprocess.DEVNULL if quiet else None
    return spawn_python(main, env=env, stdin=stdin, stdout=stdout, stderr=stderr)

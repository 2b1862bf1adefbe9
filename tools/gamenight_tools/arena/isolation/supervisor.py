"""Strategies' processes from the outside: asking them for moves, and holding them to the limits.

Whoever asks simply blocks on a pipe. One thread watches every process and kills any that is over a
limit, which ends that wait in the same way on every system.
"""

import os
import threading
from contextlib import suppress
from pathlib import Path
from typing import Final, NamedTuple, Self

import psutil

from gamenight_protocol.errors import GamenightError
from gamenight_tools.arena.isolation import messages
from gamenight_tools.arena.isolation.launcher import Forker, Launched, Spawner, kill_with_children
from gamenight_tools.arena.isolation.messages import (
    Busy,
    Choose,
    Done,
    Failure,
    Line,
    Load,
    Started,
)
from gamenight_tools.arena.isolation.stopwatch import READ_EVERY_SECONDS, Stopwatch

LOAD_SECONDS: Final = 5
MAX_MEMORY_MIB: Final = 512
_TOO_QUICK_TO_GROW_SECONDS: Final = 0.0005

_EXITED: Final = Failure("exit", "Its process ended without answering.")
_TOO_BIG: Final = Failure("memory", f"It used more than {MAX_MEMORY_MIB} MiB of memory.")


class Closed(Exception):
    """The supervisor has closed, so the strategy is not to blame for its silence."""


class _Deadline(NamedTuple):
    stopwatch: Stopwatch
    seconds: float


class StrategyProcess:
    """One thread may ask it for moves, and any may check or kill it."""

    def __init__(self, launched: Launched) -> None:
        self._launched = launched
        hello = messages.receive(launched.replies, messages.as_reply)
        if not isinstance(hello, Started):
            self._close_pipes()
            raise GamenightError("A process for a strategy would not start.")
        # The child reports its pid, since on Windows a virtual environment's Python is a launcher.
        self._process = psutil.Process(hello.pid)
        self._lock = threading.Lock()
        self._deadline: _Deadline | None = None
        self._end: Failure | Closed | None = None
        self.trace: tuple[Line, ...] = ()
        """While an answer is slow in coming, these are the lines that the strategy is at."""

    @property
    def alive(self) -> bool:
        return self._end is None

    def load(self, file: Path, seed: bytes | None) -> Failure | None:
        reply = self._ask(Load(os.fsencode(os.path.realpath(file)), seed), LOAD_SECONDS)
        if isinstance(reply, Done):
            return None
        self.kill(reply)
        return Failure("load", reply.message, reply.trace)

    def choose(self, state: bytes, seed: bytes | None, seconds: float) -> Done | Failure:
        """With a `seed`, its `random` starts afresh."""
        return self._ask(Choose(state, seed), seconds)

    def check(self) -> None:
        """Kill it if it is over a limit."""
        deadline = self._deadline
        with suppress(psutil.Error):  # The process has ended, as its caller will find.
            if self._process.memory_info().rss > MAX_MEMORY_MIB * 2**20:
                self.kill(_TOO_BIG)
            elif deadline and deadline.stopwatch.read() > deadline.seconds:
                with self._lock:
                    if deadline is self._deadline:
                        self._kill(Failure("timeout", f"It took more than {deadline.seconds:g} s."))

    def kill(self, why: Failure | Closed) -> None:
        with self._lock:
            self._kill(why)

    def close(self) -> None:
        self.kill(Closed())
        self._close_pipes()

    def _kill(self, why: Failure | Closed) -> None:
        if self._end is None:
            self._end = why
            kill_with_children(self._process)

    def _close_pipes(self) -> None:
        self._launched.replies.close()
        with suppress(OSError):
            self._launched.requests.close()
        self._launched.reap()

    def _ask(self, request: messages.Request, seconds: float) -> Done | Failure:
        self.trace, self._deadline = (), _Deadline(Stopwatch(self._process), seconds)
        reply = self._exchange(request)
        with self._lock:
            self._deadline = None
        if isinstance(reply, Failure) or reply.seconds > _TOO_QUICK_TO_GROW_SECONDS:
            self.check()  # Memory is then charged to the move that took it.
        if isinstance(reply, Failure) and reply.cause in ("exit", "memory"):
            self.kill(reply)
        match self._end:
            case Closed():
                raise Closed
            case Failure(cause, message, trace):
                return Failure(cause, message, trace or self.trace)
        return reply

    def _exchange(self, request: messages.Request) -> Done | Failure:
        with suppress(OSError):
            messages.send(self._launched.requests, request)
            while reply := messages.receive(self._launched.replies, messages.as_reply):
                if isinstance(reply, Busy):
                    self.trace = reply.trace
                elif not isinstance(reply, Started):
                    return reply
        return _EXITED


class Supervisor:
    """Starts processes and watches them. None outlives its `with` block."""

    def __init__(self, launcher: Forker | Spawner) -> None:
        self._launcher = launcher
        self._processes: set[StrategyProcess] = set()
        self._changed = threading.Condition()
        self._starting = 0
        self._closed = threading.Event()

    def __enter__(self) -> Self:
        threading.Thread(target=self._watch, daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        with self._changed:
            self._closed.set()
            self._changed.wait_for(lambda: not self._starting)
            for process in self._processes:
                process.kill(Closed())
        self._launcher.close()

    def start(self) -> StrategyProcess:
        with self._changed:
            if self._closed.is_set():
                raise Closed
            self._starting += 1
        process = None
        try:
            process = StrategyProcess(self._launcher.launch())
        except OSError as error:
            problem = f"A process for a strategy would not start: {error.strerror}."
            raise GamenightError(problem) from None
        finally:
            with self._changed:
                if process:
                    self._processes.add(process)
                self._starting -= 1
                self._changed.notify_all()
        return process

    def release(self, process: StrategyProcess) -> None:
        process.close()
        with self._changed:
            self._processes.discard(process)

    def _watch(self) -> None:
        while not self._closed.wait(READ_EVERY_SECONDS):
            with self._changed:
                processes = list(self._processes)
            for process in processes:
                process.check()

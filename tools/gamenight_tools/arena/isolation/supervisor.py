"""Strategies' processes from the outside: asking them for moves, and holding them to the limits.

Whoever asks simply blocks on a pipe. One thread watches every process and kills any that is over a
limit, which ends that wait in the same way on every system.
"""

import errno
import os
import threading
import time
from contextlib import suppress
from typing import Final, NamedTuple, Self

import psutil
from msgspec.structs import replace

from gamenight_protocol.errors import GamenightError
from gamenight_tools.arena.isolation import messages, usage
from gamenight_tools.arena.isolation.confinement import Confinement
from gamenight_tools.arena.isolation.failures import as_text, lines_as_text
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
from gamenight_tools.arena.isolation.scratch import (
    MAX_SCRATCH_FILES,
    MAX_SCRATCH_MIB,
    Program,
    Scratch,
    remove,
)
from gamenight_tools.arena.isolation.stopwatch import READ_EVERY_SECONDS, Stopwatch

LOAD_SECONDS: Final = 5
MAX_MEMORY_MIB: Final = 512
MAX_PROCESSES: Final = 64
_TOO_QUICK_TO_GROW_SECONDS: Final = 0.0005
_SURVEY_EVERY_SECONDS: Final = 0.1
"""Looking for a strategy's children and files costs more than reading its time and memory."""

_EXITED: Final = Failure("exit", "Its process ended without answering.")
_TOO_BIG: Final = Failure("memory", f"It used more than {MAX_MEMORY_MIB} MiB of memory.")
_TOO_MANY: Final = Failure("memory", f"It ran more than {MAX_PROCESSES} processes at once.")
_OVERFULL: Final = Failure(
    "disk", f"It wrote more than {MAX_SCRATCH_MIB} MiB, or more than {MAX_SCRATCH_FILES:,} files."
)


class Closed(Exception):
    """The supervisor has closed, so the strategy is not to blame for its silence."""


class _Deadline(NamedTuple):
    stopwatch: Stopwatch
    seconds: float


class StrategyProcess:
    """One thread may ask it for moves, and any may check or kill it."""

    def __init__(self, launched: Launched, scratch: Scratch, confinement: Confinement) -> None:
        self._launched = launched
        self._scratch = scratch
        self._confinement = confinement
        hello = messages.receive(launched.replies, messages.as_reply)
        if not isinstance(hello, Started):
            self._close_pipes()
            raise GamenightError("A process for a strategy would not start.")
        # The child reports its pid, since on Windows a virtual environment's Python is a launcher.
        self._process = psutil.Process(hello.pid)
        self._family = [self._process]
        self._surveyed_at = time.monotonic()
        self._lock = threading.Lock()
        self._deadline: _Deadline | None = None
        self._end: Failure | Closed | None = None
        self.trace: tuple[Line, ...] = ()
        """While an answer is slow in coming, these are the lines that the strategy is at."""

    @property
    def alive(self) -> bool:
        return self._end is None

    def load(self, program: Program, seed: bytes | None) -> Failure | None:
        reply: Done | Failure
        try:
            paths = self._scratch.fill(program), self._scratch.path
        except OSError as error:
            if error.errno in (errno.ENOSPC, errno.EDQUOT):
                raise GamenightError(f"There is no room in {self._scratch.path.parent}.") from None
            reply = Failure("load", f"Its files cannot be copied: {error.strerror}.")
        else:
            file, scratch = map(os.fsencode, paths)
            reply = self._ask(Load(file, scratch, self._confinement, seed), LOAD_SECONDS)
        if isinstance(reply, Done):
            return None
        self.kill(reply)
        return Failure("load", reply.message, reply.trace)

    def choose(
        self, state: bytes, choices: int, seed: bytes | None, seconds: float
    ) -> Done | Failure:
        """The state has this many legal `choices`. With a `seed`, its `random` starts afresh."""
        reply = self._ask(Choose(state, seed), seconds)
        if isinstance(reply, Done) and reply.choice >= choices:
            return Failure("illegal", "It answered with a move that is not legal.")
        return reply

    def check(self, *, survey: bool = False) -> None:
        """Kill it if it is over a limit."""
        deadline = self._deadline
        with suppress(psutil.Error):  # It, or one of its threads, has just ended.
            if survey or time.monotonic() - self._surveyed_at > _SURVEY_EVERY_SECONDS:
                self._survey()
            if usage.memory_exceeds(self._family, MAX_MEMORY_MIB * 2**20):
                self.kill(_TOO_BIG)
            elif deadline and deadline.stopwatch.read() > deadline.seconds:
                with self._lock:
                    if deadline is self._deadline:
                        self._kill(Failure("timeout", f"It took more than {deadline.seconds:g} s."))

    def _survey(self) -> None:
        self._surveyed_at = time.monotonic()
        self._family = usage.family_of(self._process)
        if len(self._family) > MAX_PROCESSES:
            self.kill(_TOO_MANY)
        elif self._scratch.is_overfull(usage.unlinked_bytes(self._family)):
            self.kill(_OVERFULL)
        elif len(self._family) > 1 and not self._process.is_running():
            self.kill(_EXITED)  # Its orphans could hold the pipe open for ever.

    def kill(self, why: Failure | Closed) -> None:
        with self._lock:
            self._kill(why)

    def close(self) -> None:
        self.kill(Closed())
        self._close_pipes()
        remove(self._scratch.path)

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
            # Memory and files are then charged to the move that took them.
            self.check(survey=isinstance(reply, Done) and reply.seconds > READ_EVERY_SECONDS)
        if isinstance(reply, Failure) and reply.cause in ("exit", "memory"):
            self.kill(reply)
        match self._end:
            case Closed():
                raise Closed
            case Failure(cause, message, trace):
                return Failure(cause, message, trace or self.trace)
        return reply

    def _exchange(self, request: messages.Request) -> Done | Failure:
        folder = self._scratch.path
        with suppress(OSError):
            messages.send(self._launched.requests, request)
            while reply := messages.receive(self._launched.replies, messages.as_reply):
                if isinstance(reply, Busy):
                    self.trace = lines_as_text(reply.trace, folder)
                elif isinstance(reply, Failure):
                    return as_text(reply, folder)
                elif isinstance(reply, Done):
                    return replace(reply, trace=lines_as_text(reply.trace, folder))
        return _EXITED


class Supervisor:
    """Starts processes and watches them. None outlives its `with` block."""

    def __init__(self, launcher: Forker | Spawner, confinement: Confinement) -> None:
        self._confinement = confinement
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
            scratch = Scratch(self._launcher.folder)
            process = StrategyProcess(self._launcher.launch(), scratch, self._confinement)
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

"""One process that thinks for house bots, seen from both ends of its pipes.

Requests go down its standard input and decisions come up its standard output, as pickles. However
the server ends, the system closes that input, and the process ends too. A process that is stuck
sends its traceback as plain text in place of a decision, and ends.
"""

import faulthandler
import os
import pickle
import signal
import subprocess
import sys
import threading
import traceback
from contextlib import suppress
from dataclasses import replace
from functools import partial
from io import BufferedReader
from queue import SimpleQueue
from typing import IO, Any, Final, NoReturn

from gamenight_protocol.processes import claim_pipes, spawn_python
from gamenight_server.bots.strategy import Situation, Strategy

NICENESS: Final = 10
TRIES_PER_MOVE: Final = 2
"""A process may be killed by chance. If a second one dies of the same move, the move is why."""


class BotFailed(Exception):
    """A slow strategy gave no move. The message holds its traceback, if it left one."""


def decide(strategy: Strategy, situation: Situation[Any, Any, Any]) -> object:
    """The chosen action, or the exception that the strategy raised."""
    try:
        return strategy.choose(situation)
    except Exception as error:
        return error


class Worker:
    """The server's end. One thread at a time may call `decide`; any may call `dismiss`."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._ended_cpu_seconds = 0.0
        self.dismissed = False
        self._lock = threading.Lock()

    def decide(self, strategy: Strategy, situation: Situation[Any, Any, Any]) -> object:
        """Like the function `decide`, but made in the process, which is started if need be."""
        try:
            # The move is packed apart, as it cannot be read until the plug-in has run.
            move = pickle.dumps((strategy.choose, situation))
            return self._ask(pickle.dumps((strategy.plugin, strategy.patience_seconds, move)))
        except Exception as error:
            return error

    def cpu_seconds(self) -> float:
        """What its processes have used so far, a search that is under way included."""
        return self._ended_cpu_seconds + _cpu_seconds_of(self._process)

    def dismiss(self) -> None:
        self.dismissed = True
        self._stop()

    def _ask(self, request: bytes) -> object:
        for _ in range(TRIES_PER_MOVE):
            try:
                requests, decisions = self._pipes()
                # Pickled twice, so that a request that cannot be read spoils none after it.
                requests.write(pickle.dumps(request))
                requests.flush()
                return self._read(decisions)
            except (OSError, EOFError, ValueError, pickle.UnpicklingError) as error:
                cause = error
                self._stop()
        raise BotFailed("The bot's process would not start, or died twice on one move.") from cause

    def _read(self, decisions: BufferedReader) -> object:
        if decisions.peek(1)[:1] in (pickle.PROTO, b""):
            return pickle.load(decisions)
        last_words = decisions.read().decode(errors="replace")
        self._stop()
        raise BotFailed(f"The game's code is stuck, so the bot's process was ended. {last_words}")

    def _pipes(self) -> tuple[IO[bytes], BufferedReader]:
        with self._lock:
            if self.dismissed:
                raise BotFailed("The move is no longer wanted.")
            process = self._process = self._process or _spawn()
        assert process.stdin
        assert isinstance(process.stdout, BufferedReader)
        return process.stdin, process.stdout

    def _stop(self) -> None:
        with self._lock:
            process, self._process = self._process, None
        if process is not None:
            self._ended_cpu_seconds += _cpu_seconds_of(process)
            process.kill()
            # On a busy machine even dying is slow at low priority, so nobody waits for it.
            threading.Thread(target=_reap, args=[process], daemon=True).start()


def _cpu_seconds_of(process: subprocess.Popen[bytes] | None) -> float:
    if process:
        import psutil  # A server whose bots never search need not load it.

        with suppress(psutil.Error):
            return sum(psutil.Process(process.pid).cpu_times()[:2])
    return 0


def _reap(process: subprocess.Popen[bytes]) -> None:
    with suppress(OSError), process:
        process.wait()


def _spawn() -> subprocess.Popen[bytes]:
    env = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    return spawn_python(serve, env=env, low_priority=True)


def serve() -> NoReturn:
    """The process's end. It keeps reading while it thinks, to notice the server's death at once."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform != "win32":
        os.nice(NICENESS)
    requests: SimpleQueue[bytes] = SimpleQueue()
    from_server, decisions = claim_pipes()
    threading.Thread(target=_answer_all, args=[requests, decisions], daemon=True).start()
    try:
        while True:
            requests.put(pickle.load(from_server))
    finally:
        os._exit(0)


def _answer_all(requests: SimpleQueue[bytes], decisions: IO[bytes]) -> NoReturn:
    try:
        while True:
            decisions.write(_answer(requests.get(), decisions))
            decisions.flush()
    finally:
        os._exit(1)


def _answer(request: bytes, decisions: IO[bytes]) -> bytes:
    try:
        plugin, patience_seconds, move = pickle.loads(request)
        wait_anew = partial(_set_watchdog, patience_seconds, decisions)
        wait_anew()
        if plugin:
            plugin.run()
        choose, situation = pickle.loads(move)
        return pickle.dumps(choose(replace(situation, report_progress=wait_anew)))
    except BaseException:
        # As text, because a traceback cannot be pickled, nor can every exception.
        return pickle.dumps(BotFailed(traceback.format_exc()))
    finally:
        faulthandler.cancel_dump_traceback_later()


def _set_watchdog(seconds: float | None, decisions: IO[bytes]) -> None:
    """This watchdog needs no Python, so it also ends a loop that never lets other threads run."""
    if seconds:
        faulthandler.dump_traceback_later(seconds, exit=True, file=decisions)

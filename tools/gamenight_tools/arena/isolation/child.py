"""The inside of a strategy's process: it loads the file, and answers one state after another."""

import os
import random
import sys
import threading
import time
from collections.abc import Callable
from pathlib import Path
from types import FrameType
from typing import Any, Final, NoReturn, cast

from gamenight_client.bots.strategy import Strategy
from gamenight_protocol.codec import decode_message
from gamenight_protocol.messages import State
from gamenight_protocol.processes import claim_pipes
from gamenight_tools.arena.isolation import messages, pools
from gamenight_tools.arena.isolation.failures import failure_of, return_of, trace_of
from gamenight_tools.arena.isolation.messages import (
    Busy,
    Choose,
    Done,
    Failure,
    Load,
    Reply,
    Request,
    Started,
)

BUSY_EVERY_SECONDS: Final = 0.04
_HOMES: Final = ("HOME", "TMPDIR", "USERPROFILE", "APPDATA", "LOCALAPPDATA", "TEMP", "TMP")


def serve() -> NoReturn:
    """Requests arrive on standard input and replies leave by standard output, until either ends."""
    try:
        _Child().serve()
    finally:
        os._exit(0)  # This does not wait for any thread that the strategy has started.


class _Child:
    _strategy: Strategy

    def __init__(self) -> None:
        self._requests, self._replies = claim_pipes()
        self._file = Path()
        self._sending = threading.Lock()
        self._unanswered: Request | None = None
        self._call: FrameType | None = None

    def serve(self) -> None:
        sys.dont_write_bytecode = True  # The copy is used only once.
        self._send(Started(os.getpid()))
        while request := messages.receive(self._requests, messages.as_request):
            if isinstance(request, Load):
                try:
                    self._move_in(request)
                except OSError as error:
                    self._send(Failure("load", f"The arena could not confine it: {error}"))
                    return
                threading.Thread(target=self._report_while_busy, daemon=True).start()
            self._unanswered = request
            reply = self._answer(request)
            self._unanswered = None
            self._send(reply)

    def _move_in(self, request: Load) -> None:
        self._file, home = Path(os.fsdecode(request.file)), os.fsdecode(request.scratch)
        os.environ.update(dict.fromkeys(_HOMES if sys.platform == "win32" else _HOMES[:2], home))
        os.chdir(self._file.parent)  # The strategy can then find its data files.
        request.confinement.enter(home)
        if not request.confinement.landlock_abi:
            pools.let_workers_import("gamenight_strategy", self._file, Path(home))

    def _answer(self, request: Request) -> Reply:
        if request.seed is not None:
            random.seed(request.seed)
        started = time.perf_counter()
        try:
            choice = self._choose(request) if isinstance(request, Choose) else self._load()
            seconds = time.perf_counter() - started
            if isinstance(choice, dict):
                return Done(0, seconds, choice, return_of(self._call, self._file))
            return Done(choice, seconds)
        except BaseException as error:
            return failure_of(error, self._file, self._call)
        finally:
            self._call = None  # This frees the strategy's local variables.

    def _load(self) -> int:
        sys.argv = [self._file.name]
        loaded = Strategy.load(Path(self._file.name))
        self._strategy = Strategy(loaded.file, self._capturing_frame(loaded.function))
        return 0

    def _choose(self, request: Choose) -> int | dict[Any, Any]:
        state = cast(State, decode_message(request.state))
        action = self._strategy.choose(state)
        return state.legal.index(action) if action in state.legal else dict(action)

    def _capturing_frame(self, function: Callable[[State], object]) -> Callable[[State], object]:
        """Keep the frame of each call, which tells the line that returned an illegal move."""

        def keep(frame: FrameType, event: str, _: object) -> None:
            if event == "call":
                self._call = frame
                sys.setprofile(None)  # The strategy then runs at full speed.

        def call(state: State) -> object:
            sys.setprofile(keep)
            return function(state)

        return call

    def _report_while_busy(self) -> NoReturn:
        """If the arena was killed, sending fails, and that ends even an endless loop."""
        main = cast(int, threading.main_thread().ident)
        try:
            while True:
                request = self._unanswered
                time.sleep(BUSY_EVERY_SECONDS)
                if request is not None and request is self._unanswered:
                    self._send(Busy(trace_of(sys._current_frames()[main], self._file)))
        finally:
            os._exit(0)

    def _send(self, reply: Reply) -> None:
        with self._sending:
            messages.send(self._replies, reply)

"""Stopping a game's code that does not return, from a thread that looks at the loop's stack."""

import _thread
import logging
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType
from typing import Any, Final

from gamenight_server.games.guard import Guard, Overdue

SAMPLE_SECONDS: Final = 0.1
SLOW_SAMPLES: Final = 4
STUCK_SAMPLES: Final = 15
"""Samples are counted, and not seconds, so that a computer's sleep is not held against a game."""

if sys.platform == "win32":
    _SIGNAL = signal.SIGABRT  # it is only simulated, and `abort` ends the process all the same
else:
    _SIGNAL = signal.SIGURG

log = logging.getLogger("gamenight")

_samples_of: dict[FrameType | None, int] = {}
"""How many samples have found each call running. It is global, as the signal's handler is."""


@contextmanager
def watching() -> Iterator[None]:
    """Python runs signal handlers only in its main thread, so only that can be watched."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    done = threading.Event()
    signal.signal(_SIGNAL, _interrupt)
    threading.Thread(target=_watch, args=[done], name="watchdog", daemon=True).start()
    try:
        yield
    finally:
        done.set()


def _watch(done: threading.Event) -> None:
    main, watched, samples = threading.main_thread().ident or 0, None, 0
    while not done.wait(SAMPLE_SECONDS):
        call = _guarded_call(sys._current_frames().get(main))
        samples = samples + 1 if call is watched else 1
        watched = call
        if call and (samples == SLOW_SAMPLES or samples >= STUCK_SAMPLES):
            _samples_of[call] = samples
            if sys.platform == "win32":
                _thread.interrupt_main(_SIGNAL)
            else:
                signal.pthread_kill(main, _SIGNAL)  # a real one ends `sleep` and `input` too


def _guarded_call(frame: FrameType | None) -> FrameType | None:
    while frame and frame.f_code is not Guard.run.__code__:
        frame = frame.f_back
    return frame


def _interrupt(_: int, frame: FrameType | None) -> None:
    """This runs between two steps of the main thread, so it knows for sure where that is."""
    call = _guarded_call(frame)
    samples = 0 if frame is call else _samples_of.get(call, 0)
    _samples_of.clear()
    if frame and samples == SLOW_SAMPLES:
        problem = "A game's code is slow, and every table waits for it. It is at %s, line %s."
        log.warning(problem, frame.f_code.co_filename, frame.f_lineno)
    if samples < STUCK_SAMPLES:
        return

    def raise_again(frame: FrameType, event: str, _: object) -> Any:
        """A bare `except` in the loop would swallow the first `Overdue`."""
        if frame is call:
            sys.settrace(None)
        elif event == "line":
            raise Overdue

    while frame and call and frame is not call.f_back:
        frame.f_trace = raise_again
        frame = frame.f_back
    sys.settrace(lambda *_: None)
    raise Overdue

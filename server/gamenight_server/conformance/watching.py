"""Running a check so that a loop in the game's code is noticed, and slow work is not."""

import inspect
import sys
import threading
import time
import traceback
from collections.abc import Callable
from contextlib import suppress
from types import FrameType
from typing import Final

from gamenight_server.games.rules import AnyRules, Rules

LOOKS_PER_TIMEOUT: Final = 20
TIMEOUTS_PER_CHECK: Final = 15
"""A whole check may use this many times the timeout in processor time, for loops not in a call."""


class Stuck(Exception):
    def __init__(self, frame: FrameType | None) -> None:
        self.stack = traceback.extract_stack(frame)


def outcome_of(run: Callable[[], object], rules: AnyRules, timeout_seconds: float) -> object:
    """What `run` returns or raises, or `Stuck` if one call into the game outlasts the timeout.

    It gets a thread, as nothing else can outwait a loop.
    """
    outcomes: list[object] = []

    def work() -> None:
        try:
            outcomes.append(run())
        except BaseException as error:
            outcomes.append(error)

    worker = threading.Thread(target=work, daemon=True)
    worker.start()
    give_up_at = time.process_time() + TIMEOUTS_PER_CHECK * timeout_seconds
    call, looks = None, 0
    while True:
        # Looks are counted, and not seconds, so time in which nothing could run counts for little.
        worker.join(timeout_seconds / LOOKS_PER_TIMEOUT)
        frame = sys._current_frames().get(worker.ident or 0)
        if outcomes:
            return outcomes[0]
        before, call = call, _call_into(rules, frame)
        looks = looks + 1 if call and call is before else 0
        if looks >= LOOKS_PER_TIMEOUT or time.process_time() > give_up_at:
            return Stuck(frame)


def files_of(rules: AnyRules) -> set[str]:
    """Those of the game's class and of its bases, but for `Rules` itself."""
    files = set()
    for kind in type(rules).__mro__[: type(rules).__mro__.index(Rules)]:
        with suppress(TypeError, OSError):
            files.add(inspect.getfile(kind))
    return files


def _call_into(rules: AnyRules, frame: FrameType | None) -> FrameType | None:
    """The outermost frame of the game's code."""
    files, call = files_of(rules), None
    while frame:
        call = frame if frame.f_code.co_filename in files else call
        frame = frame.f_back
    return call

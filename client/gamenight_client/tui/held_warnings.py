"""Logged warnings, such as of a damaged file, which the full screen would otherwise cover up."""

import logging
import sys
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

MAX_HELD = 20
_LOGGERS = ("gamenight", "gamenight_client")


class HeldWarnings(logging.Handler):
    def __init__(self) -> None:
        super().__init__(logging.WARNING)
        self.records: deque[logging.LogRecord] = deque(maxlen=MAX_HELD)
        self._show: Callable[[str], None] = lambda _: None

    def show_with(self, show: Callable[[str], None]) -> None:
        """Those so far, and those to come."""
        self._show = show
        for record in self.records:
            self._offer(record)

    def emit(self, record: logging.LogRecord) -> None:
        self.records.append(record)
        self._offer(record)

    def _offer(self, record: logging.LogRecord) -> None:
        # Of a game's fault the screen tells in its own words.
        if not record.exc_info:
            self._show(record.getMessage())


@contextmanager
def holding_warnings() -> Iterator[HeldWarnings]:
    """They are printed at the end, where a path can be copied, even if the screen never opened."""
    held = HeldWarnings()
    for name in _LOGGERS:
        logging.getLogger(name).addHandler(held)
    try:
        yield held
    finally:
        for name in _LOGGERS:
            logging.getLogger(name).removeHandler(held)
        with suppress(OSError):  # the terminal may be what went away
            for record in held.records:
                print(held.format(record), file=sys.stderr)

"""The host's log: readable under any load, and never a reason for the server to wait."""

import logging
import queue
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import TextIO

WINDOW_SECONDS = 10
MAX_LINES_PER_WINDOW = 30
MAX_WAITING_LINES = 1000
FLUSH_SECONDS = 1.0


@dataclass
class _Window:
    opened_at: float = 0.0
    lines: int = 0


class QuietLog(logging.Handler):
    """Writes from a thread, because a paused terminal or an unread pipe blocks whoever writes."""

    def __init__(self, stream: TextIO) -> None:
        super().__init__()
        self.setFormatter(logging.Formatter("%(asctime)s %(message)s", "%H:%M:%S"))
        # Each level has its own window, so that many minor lines never push out a serious one.
        self._windows: dict[int, _Window] = {}
        self._dropped = 0
        self._lines: queue.SimpleQueue[str | None] = queue.SimpleQueue()
        self._writer = threading.Thread(target=self._write, args=[stream], daemon=True)
        self._writer.start()

    def emit(self, record: logging.LogRecord) -> None:
        window = self._windows.setdefault(record.levelno, _Window())
        if not 0 <= record.created - window.opened_at < WINDOW_SECONDS:
            window.opened_at, window.lines = record.created, 0
        window.lines += 1
        if window.lines > MAX_LINES_PER_WINDOW or self._lines.qsize() >= MAX_WAITING_LINES:
            self._dropped += 1
            return
        self._report_dropped()
        try:
            self._lines.put(self.format(record))
        except Exception:
            self.handleError(record)

    def finish(self) -> None:
        self._report_dropped()
        self._lines.put(None)
        self._writer.join(FLUSH_SECONDS)

    def _report_dropped(self) -> None:
        if self._dropped:
            self._lines.put(f"{time.strftime('%H:%M:%S')} ({self._dropped:,} more not shown)")
            self._dropped = 0

    def _write(self, stream: TextIO) -> None:
        for line in iter(self._lines.get, None):
            with suppress(OSError):  # the terminal has gone, and the games go on
                stream.write(f"{line}\n")
                stream.flush()


@contextmanager
def logging_to_stderr() -> Iterator[None]:
    # We open our own stream: Python aborts at exit if a stuck thread holds sys.stderr's lock.
    stream = open(  # noqa: SIM115
        sys.stderr.fileno(), "w", encoding=sys.stderr.encoding, errors="replace", closefd=False
    )
    handler = QuietLog(stream)
    logging.getLogger().addHandler(handler)
    logging.getLogger("gamenight").setLevel(logging.INFO)
    # It logs a traceback for each network device that cannot multicast, which is commonplace.
    logging.getLogger("zeroconf").setLevel(logging.CRITICAL)
    try:
        yield
    finally:
        logging.getLogger().removeHandler(handler)
        handler.finish()

"""Setting up a long-running process: its event loop, its stop signals and its file limit."""

import asyncio
import logging
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

MAX_OPEN_FILES = 1024 * 1024

_MAY_MEET_RESETS = ("_ProactorBasePipeTransport._call_connection_lost", "accept_coro")
_STOP_SIGNALS = [
    getattr(signal, name)
    for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK")
    if hasattr(signal, name)
]


@contextmanager
def on_stop_signals(handler: Callable[..., object] | signal.Handlers) -> Iterator[None]:
    """Handle them for a while. A hang-up that is being ignored, as under nohup, stays so."""
    before = {
        number: signal.signal(number, handler)
        for number in _STOP_SIGNALS
        if number.name != "SIGHUP" or signal.getsignal(number) != signal.SIG_IGN
    }
    try:
        yield
    finally:
        for number, previous in before.items():
            signal.signal(number, previous)


def fastest_loop() -> asyncio.AbstractEventLoop:
    try:
        import uvloop
    except ImportError:
        quiet_resets()
        return asyncio.new_event_loop()
    return uvloop.new_event_loop()


def quiet_resets() -> None:
    """Windows' event loop logs a traceback if a peer resets while it is accepted or closed."""
    logging.getLogger("asyncio").addFilter(_is_no_reset)


def _is_no_reset(record: logging.LogRecord) -> bool:
    failed_on_a_socket = record.exc_info and isinstance(record.exc_info[1], OSError)
    return not (
        failed_on_a_socket and any(step in record.getMessage() for step in _MAY_MEET_RESETS)
    )


def raise_file_limit() -> int | None:
    """Raise the limit on open files as far as allowed. Return it, or None if there is none.

    Each connection is an open file, and the usual limit is as low as 256.
    """
    if sys.platform == "win32":
        return None
    try:
        import resource
    except ImportError:
        return None
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if soft == resource.RLIM_INFINITY:
        return None
    wanted = MAX_OPEN_FILES if hard == resource.RLIM_INFINITY else min(hard, MAX_OPEN_FILES)
    # macOS calls its hard limit infinite, and then refuses anything above a limit of its own.
    while wanted > soft:
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
            return wanted
        wanted = wanted * 3 // 4
    return soft

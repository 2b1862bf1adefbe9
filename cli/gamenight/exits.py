"""How every command ends, whatever ends it: with an exit code, and never with a traceback."""

import errno
import io
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from types import FrameType

from gamenight_protocol.errors import GamenightError

SIGNALLED = 128  # shells report a signal as this plus its number
INTERRUPTED = SIGNALLED + signal.SIGINT
NO_RECEIPT = 6  # The codes from 3 to 5 are those of `load`.

# A terminal that hung up gives EIO, and on Windows a closed pipe gives EINVAL.
_OUTPUT_GONE = {errno.EPIPE, errno.EINVAL if sys.platform == "win32" else errno.EIO}
_OUTPUT_FULL = {errno.ENOSPC, errno.EDQUOT, errno.EFBIG}


@contextmanager
def clean_exit() -> Iterator[None]:
    _replace_unencodable()
    received = _end_signals_as_ctrl_c()
    try:
        with _output_delivered():
            yield
    except BaseException as error:
        code = _exit_code(error)
        if code is None:
            raise
        sys.exit(SIGNALLED + received[0] if received and code == INTERRUPTED else code)
    finally:
        _flush_or_discard()


@contextmanager
def _output_delivered() -> Iterator[None]:
    """A command has not succeeded until what it printed has left the buffer."""
    try:
        yield
    except SystemExit as ending:
        if not ending.code and sys.stdout:
            sys.stdout.flush()
        raise


def _exit_code(error: BaseException) -> int | None:
    """Return None for a bug, whose traceback is wanted."""
    match error:
        case BaseExceptionGroup():
            codes = [_exit_code(each) for each in error.exceptions]
            return None if None in codes else codes[0]
        case GamenightError():
            return _fail(str(error))
        case MemoryError():
            return _fail("There is not enough memory for that.")
        case KeyboardInterrupt() | SystemExit(code=130):
            return INTERRUPTED
        case OSError() if error.errno in _OUTPUT_GONE and error.filename is None:
            return 1
        case OSError() if error.errno in _OUTPUT_FULL and error.filename is None:
            return _fail(f"Cannot write the output: {error.strerror}.")
    return None


def _fail(problem: str) -> int:
    with suppress(OSError):
        print(problem, file=sys.stderr)
    return 1


def _replace_unencodable() -> None:
    """A name that the terminal cannot show becomes question marks."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")


def _end_signals_as_ctrl_c() -> list[int]:
    """Treat SIGTERM and SIGHUP as Ctrl-C, which asyncio turns into a cancellation."""
    received: list[int] = []

    def interrupt(number: int, _: FrameType | None) -> None:
        received.append(number)
        if not callable(signal.getsignal(signal.SIGINT)):  # ignored in a shell's background jobs
            raise KeyboardInterrupt
        signal.raise_signal(signal.SIGINT)

    for name in ("SIGTERM", "SIGHUP"):
        number = getattr(signal, name, None)
        if number is not None and signal.getsignal(number) is not signal.SIG_IGN:  # as by nohup
            signal.signal(number, interrupt)
    return received


def _flush_or_discard() -> None:
    """Python flushes once more as it exits, and would complain if nobody is reading."""
    for stream in filter(None, (sys.stdout, sys.stderr)):
        try:
            stream.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())

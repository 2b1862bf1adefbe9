"""What went wrong in a strategy, and on which of its own lines."""

import linecache
import re
import traceback
from collections.abc import Iterable, Sequence
from itertools import groupby
from pathlib import Path
from types import FrameType
from typing import Final

from gamenight_client.bots.strategy import IllegalMove
from gamenight_protocol.errors import GamenightError
from gamenight_protocol.text import excerpt, printable, shortened
from gamenight_tools.arena.isolation.messages import Cause, Failure, Line

MAX_TRACE_LINES: Final = 6
MAX_MESSAGE_CHARACTERS: Final = 500
_INSTALLED_CODE: Final = re.compile(r"\..*|site-packages|gamenight(_\w+)?")
"""These folders hold installed code, and may lie below a strategy's own."""
_ONLY_ITS_OWN: Final = "The arena keeps a strategy to its own files, and off the network."

_Place = tuple[str | None, int | None]


def failure_of(error: BaseException, file: Path, call: FrameType | None) -> Failure:
    """Describe an error that was raised by loading the file, or by a `call` of its function."""
    if isinstance(error, GamenightError) and error.__cause__:
        error = error.__cause__
    elif isinstance(error, IllegalMove):
        return Failure("illegal", f"It {error.description}.", return_of(call, file))
    elif isinstance(error, GamenightError):
        return Failure("load", printable(str(error)))
    places = _places(traceback.walk_tb(error.__traceback__))
    cause: Cause = "exception"
    message = f"{type(error).__name__}: {excerpt(str(error))}".removesuffix(": ")
    match error:
        case SystemExit():
            cause, message = "exit", "It called exit()."
        case MemoryError():
            cause, message = "memory", "It ran out of memory."
        case PermissionError():
            message += f". {_ONLY_ITS_OWN}"
        case SyntaxError():
            places.append((error.filename, error.lineno))
            message = f"{type(error).__name__}: {excerpt(str(error.msg))}"
    return Failure(cause, message, _own_lines(places, file))


def as_text(failure: Failure, scratch: Path) -> Failure:
    """Make a failure fit to show. The strategy may have written every word of it."""
    return Failure(
        "exception" if failure.cause == "retired" else failure.cause,
        _plain(failure.message, scratch),
        lines_as_text(failure.trace, scratch),
    )


def lines_as_text(trace: Sequence[Line], scratch: Path) -> tuple[Line, ...]:
    return tuple(
        Line(_plain(line.file, scratch), line.number, _plain(line.source, scratch))
        for line in trace[-MAX_TRACE_LINES:]
    )


def trace_of(frame: FrameType, file: Path) -> tuple[Line, ...]:
    """Return the lines at which a running strategy is."""
    return _own_lines(reversed(_places(traceback.walk_stack(frame))), file)


def return_of(call: FrameType | None, file: Path) -> tuple[Line, ...]:
    """Return the line at which a call of the strategy's function has ended."""
    return _own_lines(_places([(call, call.f_lineno)] if call else []), file)


def _plain(text: str, scratch: Path) -> str:
    # The folder's name is random, and the same seed must give the same report.
    return printable(shortened(text.replace(str(scratch), "~"), MAX_MESSAGE_CHARACTERS))


def _places(frames: Iterable[tuple[FrameType, int | None]]) -> list[_Place]:
    # A jump back to the top of a loop may have no line of its own.
    return [(f.f_code.co_filename, number or f.f_code.co_firstlineno) for f, number in frames]


def _own_lines(places: Iterable[_Place], file: Path) -> tuple[Line, ...]:
    """Keep the lines of the strategy and its helpers, and collapse recursive calls."""
    own = [
        Line(printable(inside.as_posix()), number, excerpt(linecache.getline(name, number)))
        for (name, number), _ in groupby(places)
        if name and number and (inside := _inside(Path(name), file.parent))
    ]
    return tuple(own[-MAX_TRACE_LINES:])


def _inside(path: Path, folder: Path) -> Path | None:
    if not path.is_relative_to(folder):
        return None
    inside = path.relative_to(folder)
    return None if any(map(_INSTALLED_CODE.fullmatch, inside.parent.parts)) else inside

"""Outliving the terminal.

Textual writes from a thread that dies of the first error, and then waits for that thread for ever.
So a window closed in the middle of a frame would leave the process behind, holding its seat.
"""

import io
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any


class _Forgiving(io.FileIO):
    def write(self, data: Any, /) -> int:
        try:
            return super().write(data)
        except OSError:
            return len(data)


@contextmanager
def forgiving_terminal() -> Iterator[None]:
    """While this lasts, what Textual draws on a terminal that has hung up is dropped."""
    terminal = sys.__stderr__
    if sys.platform == "win32" or terminal is None:
        yield
        return
    raw = _Forgiving(terminal.fileno(), "w", closefd=False)
    with io.TextIOWrapper(io.BufferedWriter(raw), terminal.encoding, "replace") as forgiving:
        # Textual draws on this stream, and cannot be handed another.
        sys.__stderr__ = forgiving  # type: ignore[misc, unused-ignore]
        try:
            yield
        finally:
            sys.__stderr__ = terminal  # type: ignore[misc, unused-ignore]

"""Lines of input, read without holding up the event loop or the exit."""

import asyncio
import codecs
import re
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

CHUNK_BYTES = 4096
MAX_LINE_CHARACTERS = 8192

_LOCAL_MODES = 3  # their place among a terminal's attributes
_LINE_END = re.compile(r"\r\n?|\n")


class Keyboard:
    """Reads only when asked to, so that endless input is not hoarded."""

    def __init__(
        self,
        read: Callable[[int], bytes | None],
        *,
        live: bool,
        encoding: str = "utf-8",
        terminal: int | None = None,
    ) -> None:
        self.live = live
        """A person types while watching. Otherwise the lines are a script's answers, in order."""
        self._read = read
        self._terminal = terminal
        self._decoder = codecs.getincrementaldecoder(encoding)(errors="replace")
        self._lines: deque[str] = deque()
        self._partial = ""
        self._after_return = False
        self._ended = False
        self._reading = False
        self._arrived = asyncio.Event()

    @classmethod
    def standard(cls) -> "Keyboard":
        if sys.stdin is None:
            return cls(lambda _: b"", live=False)
        # Unbuffered: a thread that waits holding the buffer's lock makes Python abort at exit.
        raw = getattr(sys.stdin.buffer, "raw", sys.stdin.buffer)
        terminal = sys.stdin.fileno() if sys.stdin.isatty() else None
        return cls(
            raw.read, live=terminal is not None, encoding=sys.stdin.encoding, terminal=terminal
        )

    @contextmanager
    def unseen(self) -> Iterator[bool]:
        """Keep what is typed off the screen for a while. Yields whether that can be done."""
        if sys.platform == "win32" or self._terminal is None:
            yield False
            return
        import termios

        usual = termios.tcgetattr(self._terminal)
        quiet = usual.copy()
        quiet[_LOCAL_MODES] = usual[_LOCAL_MODES] & ~termios.ECHO | termios.ECHONL
        termios.tcsetattr(self._terminal, termios.TCSANOW, quiet)
        try:
            yield True
        finally:
            with suppress(termios.error):  # the terminal may be gone
                termios.tcsetattr(self._terminal, termios.TCSANOW, usual)

    async def wait(self) -> None:
        """Until `take` has an answer. Cancelling this loses nothing."""
        while not self._lines and not self._ended:
            if not self._reading:
                self._reading = True
                self._arrived.clear()
                # A thread, since no event loop can wait on a Windows console or on a plain file.
                loop = asyncio.get_running_loop()
                threading.Thread(target=self._read_once, args=(loop,), daemon=True).start()
            await self._arrived.wait()

    def take(self) -> str | None:
        """The next line, after `wait`. None at the end of input."""
        return self._lines.popleft() if self._lines else None

    def _read_once(self, loop: asyncio.AbstractEventLoop) -> None:
        chunk = b""
        with suppress(OSError, ValueError):  # a terminal that is gone has no more to say
            while (got := self._read(CHUNK_BYTES)) is None:
                threading.Event().wait(0.05)  # whoever started us left the input non-blocking
            chunk = got
        with suppress(RuntimeError):  # the loop has closed meanwhile
            loop.call_soon_threadsafe(self._receive, chunk)

    def _receive(self, chunk: bytes) -> None:
        self._reading, self._ended = False, not chunk
        text = self._decoder.decode(chunk, final=self._ended).replace("\ufeff", "")
        rest = text.removeprefix("\n") if self._after_return else text
        self._after_return = text.endswith("\r")
        *lines, partial = _LINE_END.split(self._partial + rest)
        self._partial = partial[:MAX_LINE_CHARACTERS]
        self._lines.extend([*lines, partial] if self._ended and partial else lines)
        self._arrived.set()

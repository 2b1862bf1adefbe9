"""The line client over SSH. There is no pseudo-terminal, so echo and erasing are done here."""

import asyncio
import re
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from typing import Final, TextIO, cast

from rich.cells import cell_len
from rich.console import Console

from gamenight_client.plain.keyboard import Keyboard
from gamenight_client.plain.prompts import EndOfInput, LinePrompts
from gamenight_client.plain.screen import Screen
from gamenight_tools.ssh.terminal import Terminal

MAX_LINE_CHARACTERS: Final = 1000
MAX_LINES_AHEAD: Final = 100
LINES_PER_SECOND: Final = 50

_KEY: Final = re.compile(r"\x1b\[[0-?]*[@-~]|\x1bO.|\r\n|.", re.DOTALL)
_CTRL_C, _CTRL_D, _CTRL_U, _CTRL_W = "\x03", "\x04", "\x15", "\x17"


@asynccontextmanager
async def at_lines(terminal: Terminal) -> AsyncIterator[LinePrompts]:
    """Ctrl-C ends the block, as does the end of input while a question waits."""
    stream = cast(TextIO, terminal)
    environment = terminal.wishes | {"TERM": "xterm-256color" if terminal.is_capable else "dumb"}
    console = Console(
        file=stream, force_terminal=terminal.isatty(), legacy_windows=False, _environ=environment
    )

    def fit() -> None:
        console.size = terminal.size

    fit()
    terminal.on_resize = fit
    keyboard, interrupt = _RemoteKeyboard(terminal), asyncio.timeout(None)
    typing = asyncio.create_task(keyboard.listen(interrupt))
    try:
        async with interrupt:
            with suppress(EndOfInput):
                yield LinePrompts(keyboard, Screen(stream, console))
    except TimeoutError:
        if not interrupt.expired():
            raise
        terminal.write("\n")
    finally:
        typing.cancel()


class _RemoteKeyboard(Keyboard):
    def __init__(self, terminal: Terminal) -> None:
        super().__init__(lambda _: b"", live=terminal.isatty())
        self._remote = terminal
        self._typed: asyncio.Queue[str] = asyncio.Queue(MAX_LINES_AHEAD)
        self._line = ""
        self._echoes = True

    @contextmanager
    def unseen(self) -> Iterator[bool]:
        self._echoes = False
        try:
            yield True
        finally:
            self._echoes = True

    async def wait(self) -> None:
        await asyncio.sleep(1 / LINES_PER_SECOND)
        while not self._lines and not self._ended:
            self._receive((await self._typed.get()).encode())

    async def listen(self, interrupt: asyncio.Timeout) -> None:
        while text := await self._remote.read():
            if not self.live:
                await self._typed.put(text)
            elif _CTRL_C in text:
                interrupt.reschedule(0)
                return
            else:
                self._remote.write("".join(map(self._press, _KEY.findall(text))))
        await self._typed.put("")

    def _press(self, key: str) -> str:
        """Return its echo."""
        is_end = key == _CTRL_D and not self._line
        if not (is_end or key in ("\r", "\n", "\r\n")):
            return self._edit(key)
        if self._typed.full():  # Waiting for room would leave Ctrl-C unread.
            return "\a"
        self._typed.put_nowait("" if is_end else f"{self._line}\n")
        self._line = ""
        return "" if is_end else "\n"

    def _edit(self, key: str) -> str:
        before = self._line
        if key.isprintable():
            self._line = (before + key)[:MAX_LINE_CHARACTERS]
        elif key in ("\x7f", "\b"):
            self._line = before[:-1]
        elif key == _CTRL_W:
            self._line = before[: before.rstrip().rfind(" ") + 1]
        elif key == _CTRL_U:
            self._line = ""
        erased = "\b \b" * cell_len(before[len(self._line) :])
        return erased + self._line[len(before) :] if self._echoes else ""

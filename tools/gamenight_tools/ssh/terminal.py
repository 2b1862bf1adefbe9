"""A guest's terminal, at the far end of an SSH session."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from typing import Final

import asyncssh

WISHES: Final = ["NO_COLOR", "COLORFGBG", "GAMENIGHT_THEME"]
"""These are the only variables that a guest may send."""
USUAL_SIZE: Final = (80, 24)
MIN_COLUMNS, MIN_ROWS = 20, 5
MAX_COLUMNS, MAX_ROWS = 320, 100
MAX_UNREAD_CHARACTERS: Final = 4096
MAX_UNSEEN_BYTES: Final = 1024 * 1024
CHUNK_CHARACTERS: Final = 256
CLOSING_SECONDS: Final = 2


def words_of(user: str) -> list[str]:
    """The user name is a guest's only way to ask for anything, as in `plain+watch`."""
    return user.lower().split("+")


class Terminal(asyncssh.SSHServerSession[str]):
    """For output it passes for a text stream."""

    encoding = "utf-8"

    def __init__(
        self, address: str, key: bytes | None, on_start: Callable[["Terminal"], None]
    ) -> None:
        self.address = address
        self.key = key
        """The public key that the guest has proved to hold."""
        self.on_resize: Callable[[], object] = lambda: None
        self.closed = asyncio.Event()
        self._on_start = on_start
        self._unread = ""
        self._at_end = False
        self._arrived = asyncio.Event()

    @property
    def words(self) -> list[str]:
        return words_of(self._channel.get_extra_info("username"))

    @property
    def has_command(self) -> bool:
        return self._channel.get_command() is not None

    @property
    def wishes(self) -> dict[str, str]:
        sent = self._channel.get_environment()
        return {name: text for name, text in sent.items() if text and text.isprintable()}

    @property
    def is_capable(self) -> bool:
        """Whether it can move its cursor."""
        return (self._channel.get_terminal_type() or "dumb").lower() not in ("dumb", "unknown")

    @property
    def size(self) -> tuple[int, int]:
        """Columns and rows. A larger window is used only in part, as drawing costs by the cell."""
        columns, rows, *_ = self._channel.get_terminal_size()
        if not (columns and rows):
            return USUAL_SIZE
        return min(max(columns, MIN_COLUMNS), MAX_COLUMNS), min(max(rows, MIN_ROWS), MAX_ROWS)

    def isatty(self) -> bool:
        return self._channel.get_terminal_type() is not None

    async def read(self) -> str:
        """Return the next few characters, or nothing at the end of input."""
        while not (self._unread or self._at_end):
            self._arrived.clear()
            await self._arrived.wait()
        chunk, self._unread = self._unread[:CHUNK_CHARACTERS], self._unread[CHUNK_CHARACTERS:]
        if not self._unread:
            self._channel.resume_reading()
        return chunk

    def write(self, text: str) -> None:
        with suppress(BrokenPipeError):  # The session is about to hear that its guest has gone.
            self._channel.write(text.replace("\n", "\r\n") if self.isatty() else text)

    def flush(self) -> None:
        pass

    def complain(self, text: str) -> None:
        if self.isatty():
            self.write(f"{text}\n")
        else:
            with suppress(BrokenPipeError):
                self._channel.write_stderr(f"{text}\n")

    async def close(self, status: int) -> None:
        self._channel.exit(status)
        # The client hangs up once it has shown all that was written.
        with suppress(TimeoutError):
            await asyncio.wait_for(self._connection.wait_closed(), CLOSING_SECONDS)
        self._connection.abort()

    # The library calls the rest.

    def connection_made(self, chan: asyncssh.SSHServerChannel[str]) -> None:
        self._channel, self._connection = chan, chan.get_connection()
        chan.set_write_buffer_limits(MAX_UNSEEN_BYTES)

    def shell_requested(self) -> bool:
        return True

    def exec_requested(self, command: str) -> bool:
        """Nothing is run. The session starts only so that the guest can be told why."""
        return True

    def session_started(self) -> None:
        self._on_start(self)

    def data_received(self, data: str, datatype: int | None) -> None:
        self._unread += data
        self._arrived.set()
        if len(self._unread) > MAX_UNREAD_CHARACTERS:
            self._channel.pause_reading()

    def eof_received(self) -> bool:
        self._at_end = True
        self._arrived.set()
        return True

    def terminal_size_changed(self, width: int, height: int, pixwidth: int, pixheight: int) -> None:
        self.on_resize()

    def pause_writing(self) -> None:
        """The guest has stopped reading."""
        self._connection.abort()

    def connection_lost(self, exc: Exception | None) -> None:
        self.closed.set()

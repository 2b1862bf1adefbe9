"""The full screen over SSH: a Textual driver for a remote terminal, and apps that use it."""

import asyncio
import os
import time
from collections.abc import Callable
from contextvars import Context
from typing import Any, Final, cast

from textual import constants, events
from textual._xterm_parser import XTermParser
from textual.app import App
from textual.driver import Driver
from textual.geometry import Size
from textual.message import Message

from gamenight_client.connection.client import Client
from gamenight_client.session.launch import Launch
from gamenight_client.tui.app import PlayerApp
from gamenight_client.tui.base_app import BaseApp
from gamenight_client.tui.projector import Projector
from gamenight_protocol.errors import GamenightError
from gamenight_protocol.text import printable
from gamenight_tools.ssh.terminal import Terminal

EVENTS_PER_SECOND: Final = 100
RESIZE_SECONDS: Final = 0.2
ESCAPE_SECONDS: Final = constants.ESCAPE_DELAY + 0.01
"""Only a silence tells the Esc key from the start of a longer sequence."""
REMINDER_SECONDS: Final = 15
MAX_PASTE_CHARACTERS: Final = 8192

# These modes are the other screen, the mouse in three ways, and bracketed paste.
_MODES: Final = (1049, 1000, 1003, 1006, 2004)
_ENTER: Final = "".join(f"\x1b[?{mode}h" for mode in _MODES) + "\x1b[?25l\x1b[?7l"
_LEAVE: Final = "\x1b[?7h\x1b[?25h" + "".join(f"\x1b[?{mode}l" for mode in reversed(_MODES))
# A resize that is typed in would get round the limit on a window's size, so it is not among these.
_INPUT: Final = (events.Key, events.MouseEvent, events.Paste)


async def play(terminal: Terminal, launch: Launch, reminder: Callable[[], str]) -> None:
    """The reminder, unless it is empty, is shown once the guest has signed in."""
    await _show(terminal, lambda: _RemotePlayer(launch, reminder))


async def project(terminal: Terminal, client: Client) -> None:
    await _show(terminal, lambda: _RemoteProjector(client))


async def _show(terminal: Terminal, make: Callable[[], "_Remote"]) -> None:
    # An app reads its colours from the environment as it is made, and nothing else runs meanwhile.
    os.environ.update(wishes := terminal.wishes)
    try:
        app = make()
    finally:
        for name in wishes:
            del os.environ[name]
    app.terminal, app.driver_class = terminal, _RemoteDriver
    await app.run_to_the_end(terminal.size)
    if app.crash:
        raise RuntimeError("The full screen crashed.") from app.crash
    if app.return_value:
        terminal.write(f"{printable(app.return_value)}\n")


class _Remote(BaseApp):
    terminal: Terminal
    crash: Exception | None = None

    def _handle_exception(self, error: Exception) -> None:
        """Textual would print a traceback with every local variable, passwords among them."""
        self.crash, self._return_code = self.crash or error, 1
        self.panic()


class _RemotePlayer(_Remote, PlayerApp):
    def __init__(self, launch: Launch, reminder: Callable[[], str]) -> None:
        super().__init__(launch)
        self._reminder = reminder

    async def follow(self) -> None:
        if text := self._reminder():
            self.tell(text, seconds=REMINDER_SECONDS)
        await super().follow()


class _RemoteProjector(_Remote, Projector):
    pass


class _RemoteDriver(Driver):
    def __init__(self, app: App[Any], **options: Any) -> None:
        super().__init__(app, **options)
        # From Python 3.12 an app makes all the loop's tasks eager, which asyncssh does not expect.
        self._loop.set_task_factory(None)
        self._remote = cast(_Remote, app)
        self._terminal = self._remote.terminal
        self._resized = asyncio.Event()
        self._tasks: list[asyncio.Task[None]] = []

    def write(self, data: str) -> None:
        self._terminal.write(data)

    def send_message(self, message: Message) -> None:
        self._app.post_message(message)

    def open_url(self, url: str, new_tab: bool = True) -> None:
        """The browser that this would open is the host's."""

    def start_application_mode(self) -> None:
        self.write(_ENTER)
        self._terminal.on_resize = self._resized.set
        self._resized.set()
        # Textual caches parsers and keys for good. Made in the app's context, a key would hold it.
        listening = asyncio.create_task(self._listen(), context=Context())
        self._tasks = [listening, asyncio.create_task(self._follow_size())]

    def disable_input(self) -> None:
        for task in self._tasks:
            task.cancel()

    def stop_application_mode(self) -> None:
        self.disable_input()
        self.write(_LEAVE)

    async def _follow_size(self) -> None:
        while await self._resized.wait():
            self._resized.clear()
            size = Size(*self._terminal.size)
            self.send_message(events.Resize(size, size))
            await asyncio.sleep(RESIZE_SECONDS)

    async def _listen(self) -> None:
        parser = XTermParser()
        try:
            await self._read_input(parser)
        except GamenightError as error:
            self._remote.failure = error
        except Exception as error:
            self._remote.crash = error
        finally:
            list(parser.feed(""))  # This ends the parser, which lets go of its last key.
        self._app.exit()

    async def _read_input(self, parser: XTermParser) -> None:
        unparsed = 0
        patience: float | None = None
        while True:
            try:
                text = await asyncio.wait_for(self._terminal.read(), patience)
            except TimeoutError:
                patience = None
                await self._deliver(list(parser.tick()))
                continue
            if not text:
                return
            parsed, patience = list(parser.feed(text)), ESCAPE_SECONDS
            unparsed = 0 if any(isinstance(e, _INPUT) for e in parsed) else unparsed + len(text)
            if unparsed > MAX_PASTE_CHARACTERS:
                raise GamenightError("That was too much to paste. Your seat is kept.")
            await self._deliver(parsed)

    async def _deliver(self, parsed: list[Message]) -> None:
        """Then rest, so that no guest's input can take more than half of the process's time."""
        wanted = [event for event in parsed if isinstance(event, _INPUT)]
        moves = [event for event in wanted if isinstance(event, events.MouseMove)]
        wanted = [event for event in wanted if event not in moves[:-1]]
        if not wanted:
            return
        began, handled = time.process_time(), asyncio.Event()
        for event in wanted:
            self.process_message(event)
        self._app.call_later(handled.set)
        await handled.wait()
        await asyncio.sleep(max(time.process_time() - began, len(wanted) / EVENTS_PER_SECOND))

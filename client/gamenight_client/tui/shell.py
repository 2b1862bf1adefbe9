"""What the player's app and the projector's share: the look, the keys, and a clean ending."""

import asyncio
import os
import time
from collections.abc import Callable, Coroutine
from typing import Any, ClassVar

from textual import events
from textual.app import App, ComposeResult
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.theme import Theme
from textual.widgets import Static

from gamenight_client.events import Event
from gamenight_client.tui.hangup import forgiving_terminal
from gamenight_client.tui.keys import Debouncer
from gamenight_client.tui.page import Page
from gamenight_client.tui.session import Session
from gamenight_protocol.errors import ErrorCode, GamenightError, Refused
from gamenight_protocol.messages import Announcement, Error
from gamenight_protocol.text import printable

ANNOUNCEMENT_SECONDS = 15
STANDINGS_SECONDS = 5

NIGHT = Theme(
    "night",
    primary="#7aa2f7",
    accent="#ffb454",
    success="#7fd88f",
    warning="#ffb454",
    error="#f7768e",
    foreground="#dfe3ee",
    background="#14161f",
    surface="#1c1f2b",
    panel="#272b3b",
)
DAY = Theme(
    "day",
    primary="#2f5fc4",
    accent="#c25e00",
    success="#1d7f3b",
    warning="#f2b134",
    error="#c0304a",
    foreground="#22252e",
    background="#faf8f2",
    surface="#ffffff",
    panel="#e8e4d8",
    dark=False,
)
_KEYS_WHILE_TYPING = ("escape", "pageup", "pagedown")
# A move that came second to a doubled key, a timer or the end of the match: the screen shows why.
_OVERTAKEN = (ErrorCode.STALE_TURN, ErrorCode.NOT_YOUR_TURN, ErrorCode.NOT_PLAYING)


class Shell(App[None]):
    CSS_PATH = "styles.tcss"
    TITLE = "gamenight"
    ENABLE_COMMAND_PALETTE = False
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+c,ctrl+q", "quit", priority=True),
        Binding("ctrl+t", "swap_theme", priority=True),
    ]

    session: Session

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        # Textual takes NO_COLOR to mean shades of grey unless it is told to use the terminal's own.
        wished = os.environ.get("NO_COLOR")
        if wished == "":
            del os.environ["NO_COLOR"]
        super().__init__(ansi_color=True if wished else None)
        self.clock = clock
        self.farewell = ""
        """Printed once the terminal is restored."""
        self.failure: GamenightError | None = None
        self._splash = Static(id="splash")
        self._debouncer = Debouncer(clock)
        self._errands: set[asyncio.Task[None]] = set()
        self.register_theme(NIGHT)
        self.register_theme(DAY)
        self.theme = "ansi-dark" if wished else _usual_theme()

    async def drive(self) -> None:
        """Connect, and follow the server for as long as the app runs."""
        raise NotImplementedError

    def react(self, event: Event) -> None:
        """Called with each event, before the session has noted it."""

    def settle(self) -> None:
        """Called when the session is up to date."""
        self.redraw()

    async def serve(self) -> int:
        """Run until the user quits or the caller cancels, and restore the terminal either way."""
        with forgiving_terminal():
            running = asyncio.create_task(self.run_async())
            try:
                await asyncio.shield(running)
            finally:
                if not running.done():
                    self.exit()
                    await running
        if self.failure:
            raise self.failure
        if self.farewell:
            print(self.farewell)
        return self.return_code or 0

    def compose(self) -> ComposeResult:
        yield self._splash

    def on_mount(self) -> None:
        self._start(self._drive())

    async def on_unmount(self) -> None:
        errands = list(self._errands)
        for errand in errands:
            errand.cancel()
        await asyncio.gather(*errands, return_exceptions=True)

    async def on_event(self, event: events.Event) -> None:
        # Keys are taken here, in the order typed: by the time a widget's queue got to them, a key
        # that opens the chat might have been overtaken by the letters meant for it.
        page = self.screen if self.screen_stack else None
        if isinstance(event, events.Key) and not event.is_forwarded and isinstance(page, Page):
            name = event.key.lower().removeprefix("shift+")
            ours = page.focused is None or name in _KEYS_WHILE_TYPING
            doubled = self._debouncer.is_doubled(name)
            if ours and page.press(name, doubled=doubled):
                return
            page.typed(event)
        await super().on_event(event)

    async def follow(self, session: Session) -> None:
        async for event in session.party:
            self._note(event)
            if not session.party.has_news:
                self.settle()

    async def catch_up(self, session: Session) -> None:
        """Show what has arrived so far."""
        while session.party.has_news:
            self._note(await anext(session.party))
        self.settle()

    def _note(self, event: Event) -> None:
        self.react(event)
        self.session.note(event)
        if isinstance(event, Announcement):
            self.tell(event.text, title="From the host", seconds=ANNOUNCEMENT_SECONDS)
        elif isinstance(event, Error):
            self.tell(event.message)

    def splash(self, text: str) -> None:
        """Say what is going on while there is no page to show."""
        self._splash.update(Content(text))

    def redraw(self) -> None:
        for page in self.screen_stack:
            if isinstance(page, Page):
                page.redraw()

    def attempt(self, command: Coroutine[Any, Any, object]) -> None:
        """Carry out a command without holding up the screen, and show why if it is refused."""

        async def attempted() -> None:
            try:
                await command
            except GamenightError as error:
                if not (isinstance(error, Refused) and error.code in _OVERTAKEN):
                    self.tell(str(error))
                self.redraw()

        self._start(attempted()).add_done_callback(lambda _: command.close())

    def ask_for_standings(self) -> None:
        if self.session.client.connected:
            self.attempt(self.session.client.standings())

    def tell(self, text: str, *, title: str = "", seconds: float | None = None) -> None:
        self.notify(printable(text), title=title, timeout=seconds, markup=False)

    def action_swap_theme(self) -> None:
        if not self.no_color:
            self.theme = "day" if self.current_theme.dark else "night"

    async def _drive(self) -> None:
        try:
            await self.drive()
        except GamenightError as error:
            self.failure = error
        self.exit()

    def _start(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        task = asyncio.create_task(work)
        self._errands.add(task)
        task.add_done_callback(self._finished)
        return task

    def _finished(self, task: asyncio.Task[None]) -> None:
        self._errands.discard(task)
        if not task.cancelled() and task.exception():
            self.call_later(task.result)  # raises it where Textual restores the terminal first


def _usual_theme() -> str:
    if (wish := os.environ.get("GAMENIGHT_THEME", "").strip().lower()) in ("light", "dark"):
        return "day" if wish == "light" else "night"
    # Some terminals publish their colours as "FOREGROUND;BACKGROUND", where 7 and 15 are white.
    return "day" if os.environ.get("COLORFGBG", "").split(";")[-1] in ("7", "15") else "night"

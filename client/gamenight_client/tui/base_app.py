"""What the player's app and the projector's share: the look, the keys, and a clean ending."""

import asyncio
import os
from collections.abc import Callable
from pathlib import Path
from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.theme import Theme
from textual.widgets import Static

from gamenight_client.session.model import Model
from gamenight_client.session.news import News
from gamenight_client.tui import layouts
from gamenight_client.tui.closed_terminal import forgiving_terminal
from gamenight_client.tui.keys import Debouncer
from gamenight_client.tui.page import Page, PagedApp
from gamenight_client.tui.transcript import Transcript
from gamenight_protocol.errors import GamenightError
from gamenight_protocol.messages import Error, Notice
from gamenight_protocol.screens import PodiumScreen
from gamenight_protocol.text import printable

ANNOUNCEMENT_SECONDS = 15
PERSONAL_SECONDS = 8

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


class BaseApp(PagedApp):
    """What it exits with is printed once the terminal is restored."""

    CSS_PATH = Path(__file__).with_name("styles.tcss")
    TITLE = "gamenight"
    ENABLE_COMMAND_PALETTE = False
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+c,ctrl+q", "quit", priority=True),
        Binding("ctrl+t", "swap_theme", priority=True),
    ]

    model: Model

    def __init__(self, splash: str, clock: Callable[[], float]) -> None:
        # Textual takes NO_COLOR to mean shades of grey unless it is told to use the terminal's own.
        wished = os.environ.get("NO_COLOR")
        if wished == "":
            del os.environ["NO_COLOR"]
        super().__init__(ansi_color=True if wished else None)
        self.clock = clock
        self.failure: GamenightError | None = None
        self.transcript = Transcript()
        self._splash = splash
        self._debouncer = Debouncer(clock)
        self.register_theme(NIGHT)
        self.register_theme(DAY)
        self.theme = "ansi-dark" if wished else _usual_theme()

    async def drive(self) -> None:
        """Connect, and follow the server for as long as the app runs."""
        raise NotImplementedError

    async def react(self, news: News) -> None:
        """Called with each item of news."""

    def settle(self) -> None:
        """Called when no more news is waiting."""
        for page in self.screen_stack:
            if isinstance(page, Page):
                page.redraw()

    async def serve(self) -> int:
        """Run on this process's own terminal, and return the exit code."""
        with forgiving_terminal():
            await self.run_to_the_end()
        if self.return_value:
            print(self.return_value)
        return self.return_code or 0

    async def run_to_the_end(self, size: tuple[int, int] | None = None) -> None:
        """Run until the user quits or the caller cancels, and restore the terminal either way."""
        running = asyncio.create_task(self.run_async(size=size))
        try:
            await asyncio.shield(running)
        finally:
            if not running.done():
                self.exit()
                await running
        if self.failure:
            raise self.failure

    def compose(self) -> ComposeResult:
        yield Static(Content(self._splash), id="splash")

    def on_mount(self) -> None:
        self._driving = asyncio.create_task(self._drive())

    async def on_unmount(self) -> None:
        self._driving.cancel()
        await asyncio.wait([self._driving])

    async def on_event(self, event: events.Event) -> None:
        # Keys are taken here, in the order typed: by the time a widget's queue got to them, a key
        # that opens the chat might have been overtaken by the letters meant for it.
        page = self.screen if self.screen_stack else None
        if isinstance(event, events.Key) and not event.is_forwarded and isinstance(page, Page):
            name = event.key.lower().removeprefix("shift+")
            ours = page.focused is None or name in page.keys_while_typing
            doubled = self._debouncer.is_doubled(name)
            if ours and page.press(layouts.as_latin(name), doubled=doubled):
                await asyncio.sleep(0)  # an action may open a question that the next key answers
                return
            if ours and layouts.is_foreign(event.character) and not page.takes_text:
                self.clear_notifications()
                self.tell(layouts.ADVICE)
            page.typed(event)
        await super().on_event(event)

    async def follow(self) -> None:
        self.connected_model = self.model
        while True:
            if not self.model.has_news:
                self.settle()
            news = await anext(self.model)
            self.transcript.add(news)
            await self.react(news)
            if isinstance(news, Notice):
                self._show_notice(news)
            elif isinstance(news, Error):
                self.tell(news.message)

    def tell(self, text: str, *, title: str = "", seconds: float | None = None) -> None:
        self.notify(printable(text), title=title, timeout=seconds, markup=False)

    def action_swap_theme(self) -> None:
        if not self.no_color:
            self.theme = "day" if self.current_theme.dark else "night"

    def _show_notice(self, notice: Notice) -> None:
        if notice.urgent:
            self.bell()
        sheet = self.model.sheet
        if isinstance(sheet, PodiumScreen) and notice.text == sheet.ceremony.headline:
            return  # It would cover the podium, whose heading says the same.
        if notice.kind == "host":
            self.tell(notice.text, title="From the host", seconds=ANNOUNCEMENT_SECONDS)
        elif notice.kind == "personal":
            self.tell(notice.text, seconds=PERSONAL_SECONDS)

    async def _drive(self) -> None:
        try:
            await self.drive()
        except GamenightError as error:
            self.failure = error
            self.exit()
        except Exception:
            # Raise it again where Textual restores the terminal first.
            self.call_later(self._driving.result)
            raise


def _usual_theme() -> str:
    if (wish := os.environ.get("GAMENIGHT_THEME", "").strip().lower()) in ("light", "dark"):
        return "day" if wish == "light" else "night"
    # Some terminals publish their colours as "FOREGROUND;BACKGROUND", where 7 and 15 are white.
    return "day" if os.environ.get("COLORFGBG", "").split(";")[-1] in ("7", "15") else "night"

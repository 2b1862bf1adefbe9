"""A screen whose keys depend on the moment, drawn afresh from what is known."""

import math
from collections.abc import Callable, Coroutine, Sequence
from typing import Any, ClassVar

from textual import events
from textual.app import App
from textual.containers import Vertical
from textual.content import Content
from textual.screen import Screen
from textual.widget import Widget
from textual.widgets import Static

from gamenight_client.session.actions import Quit
from gamenight_client.session.model import Model
from gamenight_client.tui.drawing.layout import PRESS, stacked
from gamenight_client.tui.keys import ALERT_KEY, Key, find, footer
from gamenight_client.tui.rows import put
from gamenight_client.tui.status import Status
from gamenight_protocol.errors import ErrorCode, GamenightError, Refused
from gamenight_protocol.text import printable

FRAME_SECONDS = 1 / 60
TICK_SECONDS = 0.25
"""How often the clocks are read. One is drawn again only when its second changes."""
MAX_TYPED_CHARACTERS = 1000
"""More than any answer needs. A line costs more to draw the longer it is."""
# A move that came second to a doubled key, a timer or the end of the match: the screen shows why.
_OVERTAKEN = (ErrorCode.STALE_TURN, ErrorCode.NOT_YOUR_TURN, ErrorCode.NOT_PLAYING)


class Canvas(Widget):
    """Lines that are painted for whatever room there is."""

    def __init__(
        self, paint: Callable[[int, int], Sequence[Content]], id: str, title: str = ""
    ) -> None:
        super().__init__(id=id, classes="panel" if title else None)
        self.border_title = title
        self._paint = paint

    def render(self) -> Content:
        return stacked(self._paint(self.size.width, self.size.height))


class PagedApp(App[str]):
    """What every page needs from its app, to show the alert."""

    connected_model: Model | None = None
    """None until the server has sent a screen."""

    def alert_keys(self) -> list[Key]:
        """They work on every page."""
        return []


class _Alerts(Vertical):
    """The bars across the top. The page under them has less room while they show."""

    def on_resize(self) -> None:
        self.query_ancestor(Page).redraw()


class Page(Screen[None]):
    AUTO_FOCUS: ClassVar[str | None] = ""
    ALLOW_SELECT: ClassVar[bool] = False

    app: PagedApp
    shown: object = None
    """The server's screen, on a page that draws one. The app keeps it up to date."""
    covers_the_room = False
    _drawable = False
    _stale = False
    _seconds_shown: Sequence[int] = ()

    def __init__(self) -> None:
        super().__init__()
        self._alert, self._own_clock = Status(), Status()

    def keys(self) -> list[Key]:
        raise NotImplementedError

    def draw(self) -> None:
        """Bring whatever is not a `Canvas` up to date."""

    def draw_clocks(self) -> None:
        """Bring whatever counts down up to date."""

    @property
    def takes_text(self) -> bool:
        return type(self).typed is not Page.typed

    @property
    def keys_while_typing(self) -> Sequence[str]:
        """Those that are the page's even while a line of text has the keyboard."""
        return ("escape", "pageup", "pagedown", ALERT_KEY)

    def typed(self, event: events.Key) -> None:
        """Called with a key that is not among `keys`."""

    def press(self, name: str, *, doubled: bool = False) -> bool:
        """Do what the key does here. False if it does nothing."""
        key = find([*self.app.alert_keys(), *self.keys()], name)
        if key is None:
            return False
        if not (key.once and doubled):
            self.attempt(key.run())
            self.redraw()
        return True

    def attempt(self, command: object) -> None:
        """If it is a coroutine, carry it out without holding up the screen, and show a refusal."""
        if isinstance(command, Coroutine):
            # The app's worker, since a command may outlast the page that gave it.
            self.app.run_worker(self._carry_out(command))

    async def _carry_out(self, command: Coroutine[Any, Any, object]) -> None:
        try:
            await command
        except Quit as farewell:
            self.app.exit(str(farewell))
        except GamenightError as error:
            if not (isinstance(error, Refused) and error.code in _OVERTAKEN):
                self.app.notify(printable(str(error)), markup=False)
            self.redraw()

    def redraw(self) -> None:
        """Soon, and only once however many moves or keys come meanwhile."""
        if self._drawable and not self._stale:
            self._stale = True
            self.set_timer(FRAME_SECONDS, self._draw_now)

    @property
    def _is_open(self) -> bool:
        return (
            self.app.return_code is None and self.app.is_running and self in self.app.screen_stack
        )

    def _tick(self) -> None:
        if self._seconds_left() != self._seconds_shown and self._is_open and not self._stale:
            self._draw_clocks_and_alerts()

    def _seconds_left(self) -> list[int]:
        if (model := self.app.connected_model) is None:
            return []
        banners = [model.banner, model.alert, *map(model.banner_of, model.positions.values())]
        return [math.ceil(each.clock.seconds_left) for each in banners if each and each.clock]

    def _draw_clocks_and_alerts(self) -> None:
        self._seconds_shown = self._seconds_left()
        self.draw_clocks()
        if model := self.app.connected_model:
            self._alert.show(model.alert, footer(self.app.alert_keys(), self.size.width))
            banner = model.banner if self.covers_the_room else None
            self._own_clock.show(banner if banner and banner.clock and banner.clock.own else None)

    def _draw_now(self) -> None:
        self._stale = False
        if not self._is_open:
            return
        self.draw()
        self._draw_clocks_and_alerts()
        bar = self.query_one("#keys", Static)
        put(bar, footer(self.keys(), bar.size.width or self.size.width - 2))
        for canvas in self.query(Canvas):
            canvas.refresh()

    async def on_mount(self) -> None:
        if not self.is_attached:  # The page was closed while its widgets were being made.
            return
        self._alert.display = self._own_clock.display = False
        await self.mount(_Alerts(self._alert, self._own_clock, id="alerts"))
        self.set_interval(TICK_SECONDS, self._tick)
        self._drawable = True
        self._draw_now()

    def on_screen_resume(self) -> None:
        self.redraw()

    def on_resize(self) -> None:
        self.call_after_refresh(self.redraw)

    def on_descendant_focus(self) -> None:
        self.redraw()

    def on_descendant_blur(self) -> None:
        self.redraw()

    def on_click(self, event: events.Click) -> None:
        if name := event.style.meta.get(PRESS):
            self.press(name, doubled=event.chain > 1)

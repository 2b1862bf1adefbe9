"""A screen whose keys depend on the moment, drawn afresh from what is known."""

from collections.abc import Callable, Coroutine, Sequence
from typing import Any, ClassVar

from textual import events
from textual.content import Content
from textual.screen import Screen
from textual.widget import Widget
from textual.widgets import Static

from gamenight_client.session.actions import Quit
from gamenight_client.tui.drawing.layout import PRESS, stacked
from gamenight_client.tui.keys import Key, footer
from gamenight_protocol.errors import ErrorCode, GamenightError, Refused
from gamenight_protocol.text import printable

FRAME_SECONDS = 1 / 60
# A move that came second to a doubled key, a timer or the end of the match: the screen shows why.
_OVERTAKEN = (ErrorCode.STALE_TURN, ErrorCode.NOT_YOUR_TURN, ErrorCode.NOT_PLAYING)


def put(label: Static, content: Content) -> None:
    """Set a label, sparing the screen a new layout if it has not changed."""
    if not (isinstance(label.content, Content) and label.content.is_same(content)):
        label.update(content)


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


class Page(Screen[None]):
    AUTO_FOCUS: ClassVar[str | None] = ""
    ALLOW_SELECT: ClassVar[bool] = False

    _drawable = False
    _stale = False

    def keys(self) -> list[Key]:
        raise NotImplementedError

    def draw(self) -> None:
        """Bring whatever is not a `Canvas` up to date."""

    @property
    def takes_text(self) -> bool:
        return type(self).typed is not Page.typed

    def typed(self, event: events.Key) -> None:
        """Called with a key that is not among `keys`."""

    def press(self, name: str, *, doubled: bool = False) -> bool:
        """Do what the key does here. False if it does nothing."""
        key = next((key for key in self.keys() if name in key.names.split()), None)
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

    def _draw_now(self) -> None:
        self._stale = False
        closing = self.app.return_code is not None or not self.app.is_running
        if closing or self not in self.app.screen_stack:
            return
        self.draw()
        bar = self.query_one("#keys", Static)
        put(bar, footer(self.keys(), bar.size.width or self.size.width - 2))
        for canvas in self.query(Canvas):
            canvas.refresh()

    def on_mount(self) -> None:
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

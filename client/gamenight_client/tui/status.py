"""A banner as a coloured bar: how things stand, the time left, and what to do."""

import math

from textual.content import Content
from textual.widgets import Static

from gamenight_client.tui.drawing.layout import BLANK, spread, stacked
from gamenight_client.tui.rows import put
from gamenight_protocol.screens import Banner, Clock

HURRY_SECONDS = 10
TIMER_COLUMNS = 8


class Status(Static):
    def show(self, banner: Banner | None, hint: str | Content = "") -> None:
        self.display = banner is not None
        if banner is None:
            return
        clock, columns = banner.clock, self.screen.size.width - 2
        hurry = clock and clock.own and clock.seconds_left <= HURRY_SECONDS
        if not self.has_class(mood := "hurry" if hurry else banner.mood):
            self.set_classes(mood)
        put(self, stacked([line for line in _lines(banner, hint, columns) if line]))


def headline(banner: Banner) -> str:
    """The title and the detail as running text."""
    stop = "." if banner.detail and banner.title[-1:] not in ".!?" else ""
    return f"{banner.title}{stop} {banner.detail}".rstrip()


def time_left(clock: Clock) -> str:
    seconds = math.ceil(clock.seconds_left)
    return f"{seconds:>2} s" if seconds < 100 else f"{seconds // 60}:{seconds % 60:02}"


def _lines(banner: Banner, hint: str | Content, columns: int) -> list[Content]:
    """The clock's sentence stands beside the timer if it fits there, and otherwise under it."""
    if (clock := banner.clock) is None:
        return [Content.styled(headline(banner), "bold"), BLANK + hint]
    full = min(TIMER_COLUMNS, math.ceil(TIMER_COLUMNS * clock.seconds_left / (clock.seconds or 1)))
    timer = Content(f"{'━' * full:─<{TIMER_COLUMNS}} {time_left(clock)}")
    title, words = Content.styled(banner.title, "bold"), [banner.detail, hint]
    below = Content(" ").join(filter(None, [banner.detail, clock.text, hint]))
    # The bar gives way before the table has to give up a row.
    for end in [timer, Content(time_left(clock))] if below.cell_length > columns else [timer]:
        beside = Content.assemble((clock.text, "italic"), " ", end)
        if title.cell_length + beside.cell_length + 2 <= columns:
            return [spread(title, beside, columns), Content(" ").join(filter(None, words))]
    return [spread(title, timer, columns), below]

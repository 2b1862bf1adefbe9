"""A line of progress on standard error, which is shown only at a terminal and then erased."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from rich.console import Console, RenderableType
from rich.live import Live


@contextmanager
def progress_line(render: Callable[[], RenderableType]) -> Iterator[Callable[[], None]]:
    """Yield a function that redraws the line. A terminal that gets closed raises no error."""
    console = Console(stderr=True)
    if not console.is_interactive:
        yield lambda: None
        return
    live = Live(console=console, auto_refresh=False, transient=True, redirect_stdout=False)

    def redraw() -> None:
        with suppress(OSError):
            live.update(render(), refresh=True)

    live.start()
    try:
        yield redraw
    finally:
        with suppress(OSError):
            live.stop()

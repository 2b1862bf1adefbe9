"""Chooses between the full-screen client and the line client."""

import os
import sys
from collections.abc import Callable, Coroutine, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

from gamenight_client.session.launch import Launch
from gamenight_client.terminal import can_draw


def at_a_terminal() -> bool:
    return all(stream is not None and stream.isatty() for stream in (sys.stdin, sys.stdout))


def full_screen_works() -> bool:
    dumb = os.environ.get("TERM", "").lower() in ("dumb", "unknown")
    # Textual draws on stderr.
    return at_a_terminal() and sys.stderr.isatty() and can_draw(sys.stdout) and not dumb


@contextmanager
def front_end(*, plain: bool) -> Iterator[Callable[[Launch], Coroutine[Any, Any, int]]]:
    """What is warned of from here on reaches the player, whichever client it is."""
    if plain or not full_screen_works():
        from gamenight_client.plain import app as line_client

        yield line_client.run
    else:
        from gamenight_client.tui import app as full_screen
        from gamenight_client.tui.held_warnings import holding_warnings

        with holding_warnings() as warnings:
            yield partial(full_screen.run, warnings=warnings)

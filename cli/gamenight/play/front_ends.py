"""Chooses between the full-screen client and the line client."""

import os
import sys

from gamenight_client.plain.screen import can_draw
from gamenight_client.session.launch import Launch


def at_a_terminal() -> bool:
    return all(stream is not None and stream.isatty() for stream in (sys.stdin, sys.stdout))


def full_screen_works() -> bool:
    dumb = os.environ.get("TERM", "").lower() in ("dumb", "unknown")
    # Textual draws on stderr.
    return at_a_terminal() and sys.stderr.isatty() and can_draw(sys.stdout) and not dumb


async def run_front_end(launch: Launch, *, plain: bool) -> int:
    launch.check_tokens()  # now, as the full screen would swallow a warning
    if plain or not full_screen_works():
        from gamenight_client.plain import app as line_client

        return await line_client.run(launch)

    from gamenight_client.tui import app as full_screen

    return await full_screen.run(launch)

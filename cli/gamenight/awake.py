"""Keeping this computer from going to sleep while nobody touches it."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

RELEASE_SECONDS = 1.0


@contextmanager
def staying_awake(*, screen: bool = False) -> Iterator[None]:
    """With `screen`, the display stays on too. Where it cannot be done, nothing is said."""
    done = threading.Event()
    # It has a thread of its own, since a desktop may be slow to answer, or never do so.
    holder = threading.Thread(target=_hold, args=[done, screen], daemon=True)
    holder.start()
    try:
        yield
    finally:
        done.set()
        holder.join(RELEASE_SECONDS)


def _hold(done: threading.Event, screen: bool) -> None:
    logging.getLogger("wakepy").setLevel(logging.CRITICAL)
    with suppress(Exception):  # A computer that may sleep is still good for playing.
        from wakepy import keep

        with (keep.presenting if screen else keep.running)(on_fail="pass"):
            done.wait()

"""Pickled messages between the coordinator and a worker, over the worker's standard streams."""

import pickle
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import IO, Any


def send(pipe: IO[bytes], message: object) -> None:
    """If the other process has gone, the message is lost. `receive_in_thread` reports that."""
    with suppress(OSError):
        pipe.write(pickle.dumps(message))
        pipe.flush()


def receive_in_thread(pipe: IO[bytes], deliver: Callable[[Any], None]) -> None:
    """Deliver each message, and then None once the other process has gone.

    A thread does the waiting, because Windows cannot poll a pipe.
    """

    def receive() -> None:
        with pipe, suppress(EOFError, OSError, pickle.UnpicklingError):
            while True:
                deliver(pickle.load(pipe))
        deliver(None)

    threading.Thread(target=receive, daemon=True).start()

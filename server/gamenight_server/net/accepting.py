"""Taking connections from a listening socket.

An event loop's own server will not do. It tells nobody of a connection until its TLS handshake is
over, so idle ones would use up the open files uncounted. And CPython's loop for Windows closes the
listener for good if a client resets while being accepted.
"""

import asyncio
import socket
from collections.abc import AsyncIterator, Callable, Coroutine
from contextlib import asynccontextmanager, suppress
from typing import Any, Final, TypeAlias

ACCEPTED_AT_ONCE: Final = 8
"""This is small, since the sockets that must make way for new ones take a moment to close."""
RETRY_SECONDS: Final = 0.01

OnAccept: TypeAlias = Callable[[socket.socket, str], Coroutine[Any, Any, None]]
"""It takes a new socket and its peer's address."""


@asynccontextmanager
async def accepting(listener: socket.socket, on_accept: OnAccept) -> AsyncIterator[None]:
    listener.setblocking(False)
    task = asyncio.create_task(_accept(listener, on_accept))
    try:
        yield
    finally:
        task.cancel()
        await asyncio.wait([task])


async def _accept(listener: socket.socket, on_accept: OnAccept) -> None:
    loop, opening = asyncio.get_running_loop(), set[asyncio.Task[None]]()

    def begin(accepted: socket.socket, peer: Any) -> None:
        opening.add(task := loop.create_task(on_accept(accepted, peer[0] if peer else "unknown")))
        task.add_done_callback(opening.discard)

    while True:
        try:
            begin(*await loop.sock_accept(listener))
            with suppress(BlockingIOError):
                for _ in range(ACCEPTED_AT_ONCE - 1):
                    begin(*listener.accept())
        except OSError:  # that client has gone already, or there is no file for it just now
            await asyncio.sleep(RETRY_SECONDS)
        await asyncio.sleep(0)

"""Telling from a connection's first bytes what it speaks, so that one port serves for all."""

import asyncio
import socket
from typing import Final, Literal, TypeAlias

Spoken: TypeAlias = Literal["http", "tls", "ssh"]

FIRST_POLL_SECONDS: Final = 0.002
LONGEST_POLL_SECONDS: Final = 0.25

_TLS_HANDSHAKE: Final = b"\x16"
_SSH_GREETING: Final = b"SSH-"


async def sniff(accepted: socket.socket) -> Spoken:
    """Wait for as long as it takes, and leave the bytes unread. Raises `OSError`."""
    accepted.setblocking(False)
    pause = FIRST_POLL_SECONDS
    while True:
        try:
            first = accepted.recv(len(_SSH_GREETING), socket.MSG_PEEK)
        except BlockingIOError:
            if await _await_bytes(accepted):
                continue
        else:
            if first == _SSH_GREETING:
                return "ssh"
            if not (first and _SSH_GREETING.startswith(first)):
                return "tls" if first.startswith(_TLS_HANDSHAKE) else "http"
        # No loop can wait for more bytes while some lie unread, so this case is polled too.
        await asyncio.sleep(pause)
        pause = min(2 * pause, LONGEST_POLL_SECONDS)


async def _await_bytes(accepted: socket.socket) -> bool:
    """Return False at once on Windows' loop, which can wait for bytes only by reading them.

    Even an empty read would tie the socket to this loop for good, and no other could take it over.
    """
    loop, readable = asyncio.get_running_loop(), asyncio.Event()
    try:
        loop.add_reader(accepted.fileno(), readable.set)
    except NotImplementedError:
        return False
    try:
        return await readable.wait()
    finally:
        loop.remove_reader(accepted.fileno())

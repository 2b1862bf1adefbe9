"""Binding the server's port."""

import errno
import os
import socket
from contextlib import ExitStack
from typing import Any, Final

from gamenight_protocol.errors import GamenightError

BACKLOG: Final = 4096


def bind(address: str | None, port: int) -> list[socket.socket]:
    """Listening sockets for each of the address's families, all on one port, even for port 0."""
    where = address or "this computer"
    try:
        found = socket.getaddrinfo(
            address and address.strip("[]"), port, type=socket.SOCK_STREAM, flags=socket.AI_PASSIVE
        )
        return _bind_all(list(dict.fromkeys((entry[0], entry[4]) for entry in found)), port)
    except (socket.gaierror, UnicodeError) as error:
        raise GamenightError(f"Cannot find the address {where!r}. Check --bind.") from error
    except OSError as error:
        advice = {
            errno.EADDRINUSE: f"Port {port} is already in use. Stop what uses it, or pick another "
            "with --port (0 picks a free one).",
            errno.EADDRNOTAVAIL: f"{where} is not an address of this computer. Check --bind.",
            errno.EACCES: f"You may not use port {port}. Pick one above 1023 with --port.",
        }.get(error.errno or 0, f"Cannot listen on {where}, port {port}: {error.strerror}.")
        raise GamenightError(advice) from error


def _bind_all(places: list[tuple[socket.AddressFamily, Any]], port: int) -> list[socket.socket]:
    listeners: list[socket.socket] = []
    with ExitStack() as on_failure:
        for family, (host, _, *scope) in places:
            try:
                listener = socket.create_server(
                    (host, port, *scope), family=family, backlog=BACKLOG
                )
            except OSError as error:
                lacks_ipv6 = error.errno in (errno.EAFNOSUPPORT, errno.EADDRNOTAVAIL)
                if family == socket.AF_INET6 and lacks_ipv6 and len(places) > 1:
                    continue
                raise
            listeners.append(on_failure.enter_context(listener))
            # Accepted sockets inherit this. Without it a second message waits 40 ms for an ACK.
            listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            port = listener.getsockname()[1]
        if not listeners:
            raise OSError(errno.EADDRNOTAVAIL, os.strerror(errno.EADDRNOTAVAIL))
        on_failure.pop_all()
    return listeners

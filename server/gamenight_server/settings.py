"""How a server is set up."""

import socket
import ssl
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from gamenight_protocol import limits
from gamenight_server.core.world.game import Game


@dataclass(frozen=True, kw_only=True)
class Settings:
    games: Sequence[Game]
    data: Path | None = None
    """None keeps the journal in memory."""
    bind: str | None = "127.0.0.1"
    """None is every address, IPv4 and IPv6."""
    port: int = limits.DEFAULT_PORT
    password: str | None = field(default=None, repr=False)
    admin_key: str | None = field(default=None, repr=False)
    tls: ssl.SSLContext | None = None
    """The host's certificate. With one, only this computer may connect without TLS."""
    makes_certificate: bool = True
    """Whether a server that was given none makes its own. If not, it serves no TLS."""
    on_ssh: Callable[[socket.socket, str], None] | None = None
    """This takes over each connection that speaks SSH: its socket, unread, and its peer's address.

    From then on the server neither counts the connection nor times it, and never closes it.
    """
    origins: Sequence[str] = ()
    """The web pages that may connect; `*` is any."""
    page: Mapping[str, bytes] = field(default_factory=dict, repr=False)
    """The files of the page for browsers, by their paths. With none, there is no page."""

    max_connections: int = limits.DEFAULT_MAX_CONNECTIONS
    max_rooms: int = limits.DEFAULT_MAX_ROOMS
    max_spectators: int = limits.DEFAULT_MAX_SPECTATORS
    file_limit: int | None = None

    seed: int | None = None
    """Repeats the deals, for playing alone: whoever knows it knows every card."""
    bot_pace: float = 1
    dedicated: bool = False
    """The process does nothing but serve, so the server may tune its collector and its pace."""
    clock: Callable[[], float] = time.monotonic
    stopwatch: Callable[[], float] = time.perf_counter
    """This clock measures what commands cost."""

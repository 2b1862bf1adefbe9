"""How a server is doing at one moment."""

from typing import NamedTuple

from gamenight_server.core.world.world import Counters


class Status(NamedTuple):
    trouble: str | None
    """Why nobody can be served just now."""
    connections: int
    max_connections: int
    rooms: int
    counters: Counters

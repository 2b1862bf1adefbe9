"""What can go wrong with a connection."""

from typing import Literal, TypeAlias

from gamenight_protocol.errors import GamenightError

Obstacle: TypeAlias = Literal[
    "unknown_host",
    "refused",
    "timeout",
    "unreachable",
    "tls",
    "certificate",
    "not_gamenight",
    "version",
    "busy",
]


class CannotConnect(GamenightError):
    def __init__(self, obstacle: Obstacle, advice: str) -> None:
        super().__init__(advice)
        self.obstacle = obstacle


class Disconnected(GamenightError):
    """The connection is over for good. `code` is the WebSocket close code, if there was one."""

    def __init__(self, message: str, code: int | None = None) -> None:
        super().__init__(message)
        self.code = code


class Interrupted(GamenightError):
    """The connection dropped before the answer to a command that is not safe to send twice."""

    def __init__(self) -> None:
        super().__init__("The connection dropped before the server answered. Try that again.")

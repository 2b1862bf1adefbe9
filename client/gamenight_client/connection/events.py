"""What a client learns: the server's messages, and news of its own connection."""

from dataclasses import dataclass
from typing import TypeAlias

from gamenight_protocol.messages import AnyMessage


@dataclass(frozen=True)
class Reconnecting:
    """The connection dropped. The client keeps trying, and commands wait meanwhile."""

    reason: str


@dataclass(frozen=True)
class Reconnected:
    """Follows the new `Welcome`."""

    fresh_start: bool
    """The server no longer knew this player, who has begun anew in the lobby."""


@dataclass(frozen=True)
class Pledged:
    """The client is sending this entropy for the match that has this commitment."""

    commitment: bytes
    entropy: bytes


Event: TypeAlias = AnyMessage | Reconnecting | Reconnected | Pledged

"""What the model finds worth telling. Each item stands alone, as the model may have moved on."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TypeAlias

from gamenight_client import sentences
from gamenight_client.connection.events import Reconnected, Reconnecting
from gamenight_client.scenes.position import Position
from gamenight_protocol.messages import (
    Announcement,
    Chat,
    Error,
    Left,
    Podium,
    Room,
    RoomSummary,
    Scoreboard,
    Standings,
    State,
    Tournament,
    TournamentSummary,
)


@dataclass(frozen=True)
class LobbyChanged:
    opened: Sequence[RoomSummary]
    """The rooms that have opened while the player has been looking on."""
    announced: Sequence[TournamentSummary] = field(default_factory=list)
    """The tournaments that have."""


@dataclass(frozen=True)
class RoomChanged:
    room: Room
    before: Room | None
    """None on entering."""
    changes: Sequence[str]
    """Who came, went, dropped out or got ready, in sentences."""

    @property
    def reset(self) -> bool:
        """Whether the owner has changed the game or its settings."""
        return self.before is not None and sentences.was_reset(self.before, self.room)

    def seats_from_the_queue(self, name: str) -> bool:
        waited = self.before is not None and sentences.place_in_queue(self.before, name)
        return bool(waited and sentences.seat_of(self.room, name))


@dataclass(frozen=True)
class MatchChanged:
    room: Room
    position: Position
    before: Position | None
    """None at the first sight of a match."""
    rematch: bool
    """Whether this is the first sight, and another match went before it here."""

    @property
    def state(self) -> State:
        return self.position.state


@dataclass(frozen=True)
class TournamentChanged:
    tournament: Tournament
    before: Tournament | None
    """None at the first sight of it."""


News: TypeAlias = (
    LobbyChanged
    | RoomChanged
    | MatchChanged
    | Left
    | Chat
    | Announcement
    | Standings
    | Scoreboard
    | Podium
    | TournamentChanged
    | Error
    | Reconnecting
    | Reconnected
)

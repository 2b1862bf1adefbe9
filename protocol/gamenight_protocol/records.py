"""A match as data: all that is needed to replay it and to check its deal."""

from collections.abc import Sequence
from typing import Any, Final, Literal

from msgspec import Struct

from gamenight_protocol.terms import Outcome, Seat, WithdrawalReason

NOBODY: Final = -1


class Result(Struct, frozen=True, omit_defaults=True):
    outcomes: Sequence[Outcome]
    scores: Sequence[int]
    secret: bytes
    entropies: Sequence[bytes]
    aborted: str | None = None
    """Why the match was called off, if it was. It then counts for nobody."""
    places: Sequence[int] = ()
    teams: Sequence[int] = ()


class Move(Struct, frozen=True, omit_defaults=True, gc=False):
    """A seat's action, its withdrawal, or an event."""

    seat: Seat
    action: Any = None
    withdrew: WithdrawalReason | None = None
    event: Literal["deadline", "struck"] | None = None
    """A phase's time is up, which is the move of `NOBODY`; or what the seat typed is struck out."""
    milliseconds: int | None = None
    """How far into a phase with a deadline the action came."""

    @property
    def is_action(self) -> bool:
        return not (self.withdrew or self.event)


class Setup(Struct, frozen=True, omit_defaults=True):
    """What is fixed before the first move."""

    match: int
    room: str
    game: str
    rules_version: int
    options: dict[str, Any]
    players: Sequence[str]
    round: int
    """How many matches the room had played before this one."""
    secret: bytes
    entropies: Sequence[bytes]
    items: Sequence[Sequence[str]] = ()
    """What was drawn from a pack."""
    shipped: bool = False
    """Whether the game came with gamenight, where a plug-in could have had the same name."""


class MatchRecord(Struct, frozen=True):
    setup: Setup
    moves: Sequence[Move]
    result: Result
    finished_at: int
    """Seconds since 1970, UTC."""

"""A match as data: all that is needed to replay it and to check its deal."""

from collections.abc import Sequence
from typing import Any

from msgspec import Struct

from gamenight_protocol.terms import Outcome, Seat, WithdrawalReason


class Result(Struct, frozen=True, omit_defaults=True):
    outcomes: Sequence[Outcome]
    scores: Sequence[int]
    secret: bytes
    entropies: Sequence[bytes]
    aborted: str | None = None
    """Why the match was called off, if it was. It then counts for nobody."""


class Move(Struct, frozen=True, omit_defaults=True, gc=False):
    """A seat's action, or else its withdrawal."""

    seat: Seat
    action: Any = None
    withdrew: WithdrawalReason | None = None


class Setup(Struct, frozen=True):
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


class MatchRecord(Struct, frozen=True):
    setup: Setup
    moves: Sequence[Move]
    result: Result
    finished_at: int
    """Seconds since 1970, UTC."""

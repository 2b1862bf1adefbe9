"""What the core needs recorded. Changing a stored type needs a migration of the journal."""

from collections.abc import Collection, Iterator, Sequence
from typing import Any, Protocol

from msgspec import Struct, field

from gamenight_protocol.messages import BestScore, MatchSummary, Standing
from gamenight_protocol.records import MatchRecord, Move, Result, Setup
from gamenight_protocol.terms import Level, Outcome, Seat


class StoredPlayer(Struct, frozen=True):
    id: int
    token_hash: bytes
    name: str
    bot: bool
    muted: bool
    kicked: bool


class RoomSettings(Struct, frozen=True):
    """What a room was opened with."""

    game: str
    options: dict[str, Any]
    min_seats: int
    max_seats: int
    level: Level
    turn_seconds: int | float
    unlisted: bool
    practice: bool


class StoredMember(Struct, frozen=True, array_like=True):
    player: int | None
    bot_name: str
    level: Level | None
    ready: bool
    entropy: bytes
    wins: int
    seat: Seat | None


class Lineup(Struct, frozen=True):
    """A match's setup, and who is behind each of its seats."""

    setup: Setup
    levels: Sequence[Level | None]
    """For house bots."""
    people: Sequence[int | None]
    """The ids of the players who have standings."""


class StoredRoom(Struct, frozen=True):
    code: str
    settings: RoomSettings = field(name="terms")
    seats: Sequence[StoredMember]
    spectators: Sequence[StoredMember]
    owner: int | None
    round: int
    secret: bytes
    lineup: Lineup | None
    """Of the running match, or else of the last one."""
    result: Result | None


class Log(Protocol):
    """What is going on: the open rooms, and the moves of their matches."""

    def save_room(self, room: StoredRoom) -> None: ...
    def forget_room(self, code: str) -> None: ...
    def rooms(self) -> Iterator[tuple[str, StoredRoom | None]]:
        """Each room by its code, the newest first; None for one that cannot be read."""

    def new_match_id(self) -> int: ...
    def add_move(self, match: int, number: int, move: Move) -> None: ...
    def forget_moves(self, match: int) -> None: ...
    def moves(self, match: int) -> list[Move]: ...


class Players(Protocol):
    """Who has been here, and whether newcomers may come."""

    def new_id(self) -> int: ...
    def save(self, player: StoredPlayer) -> None: ...
    def forget(self, id: int) -> None: ...
    def forget_programs_except(self, ids: Collection[int]) -> None: ...
    def with_id(self, id: int) -> StoredPlayer | None: ...
    def with_token(self, token_hash: bytes) -> StoredPlayer | None: ...
    def muted(self) -> list[StoredPlayer]: ...
    def is_locked(self) -> bool: ...
    def set_locked(self, locked: bool) -> None: ...


class Results(Protocol):
    """What finished matches leave for good."""

    def add_record(self, record: MatchRecord) -> None: ...
    def add_outcome(self, player: int, game: str, outcome: Outcome) -> None: ...
    def add_score(self, player: int, game: str, variant: str, score: int) -> None: ...
    def encoded_record(self, match: int) -> bytes | None: ...
    def summaries(self, before: int | None, limit: int) -> list[MatchSummary]: ...
    def standings(self, limit_per_game: int) -> list[Standing]: ...
    def best_scores(self, limit: int) -> list[BestScore]: ...
    def best_scores_of(self, player: int, limit: int) -> list[BestScore]: ...


class Journal(Protocol):
    """Writes to its parts take effect together at `commit`, which alone reports a failure."""

    log: Log
    players: Players
    results: Results

    def commit(self) -> None: ...

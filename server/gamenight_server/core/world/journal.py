"""What the core needs recorded. Any change to a stored type but a new default needs a migration."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any, Protocol

from msgspec import Struct, field

from gamenight_protocol.messages import (
    BestScore,
    MatchSummary,
    Standing,
    Tournament,
    TournamentSummary,
)
from gamenight_protocol.records import MatchRecord, Move, Result, Setup
from gamenight_protocol.terms import Format, Level, Outcome, Seat, TournamentPhase
from gamenight_server.core.world.club_journal import Evenings, Members


class StoredPlayer(Struct, frozen=True):
    id: int
    token_hash: bytes
    name: str
    bot: bool
    muted: bool
    kicked: bool


class StoredBan(Struct, frozen=True):
    player: int
    name: str
    address: str | None


class StoredCode(Struct, frozen=True):
    player: int
    code: str
    expires_at: int
    """Seconds since 1970."""


class StoredMove(Move, frozen=True, omit_defaults=True, gc=False):
    digest: int | None = None
    """Of what a plug-in showed after it."""


class RoomSettings(Struct, frozen=True):
    """What a room was opened with, or has changed to."""

    game: str
    options: dict[str, Any]
    min_seats: int
    max_seats: int
    level: Level
    turn_seconds: int | float
    unlisted: bool
    practice: bool
    tournament: int | None = None
    """Whose table the room is. The tournament then fills and closes it."""


class StoredMember(Struct, frozen=True, array_like=True):
    player: int | None
    bot_name: str
    level: Level | None
    ready: bool
    entropy: bytes
    wins: int
    seat: Seat | None
    sat_out: int = 0
    saw_another_game: bool = False
    """Nothing reads this. Stored arrays have the slot, so a new field must come after it."""
    resting: bool = False
    starts: int = 0


class TurnTime(Struct, frozen=True, array_like=True):
    """What a seat has left for its move with this number."""

    seat: Seat
    turn: int
    seconds: float


class StoredPause(Struct, frozen=True, omit_defaults=True):
    by: str | None = None
    spent: tuple[int, ...] = ()
    """The ids of those who have had their pause in this match."""
    turns: tuple[TurnTime, ...] = ()
    ready_seconds: float | None = None


class Lineup(Struct, frozen=True):
    """A match's setup, and who is behind each of its seats."""

    setup: Setup
    levels: Sequence[Level | None]
    """For house bots."""
    people: Sequence[int | None]
    """The ids of the players who have standings."""


class StoredRoom(Struct, frozen=True, omit_defaults=True):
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
    queue: Sequence[int] = ()
    """The ids of the spectators who wait for a seat, the next first."""
    pause: StoredPause = StoredPause()
    barred: tuple[tuple[int, str], ...] = ()
    """The id and the name of each whom the owner has removed."""
    last_views: Sequence[bytes] = ()
    """Of a long match that is over, so that a restart need not play it again."""
    deal_digest: int | None = None
    """Of what a plug-in showed before the first move."""
    in_doubt: bool = False
    """Play may have gone on since, in commits that were lost or that came after a backup."""

    @property
    def running(self) -> Setup | None:
        return self.lineup.setup if self.lineup and not self.result else None


class StoredEntrant(Struct, array_like=True, eq=False):
    player: int | None
    name: str
    level: Level | None = None
    """For a house bot, which is no player."""
    left: bool = False
    missed: bool = False
    """Has forfeited a pairing, and not finished a match since."""


class StoredPairing(Struct, array_like=True, eq=False, gc=False):
    seeds: tuple[int, ...]
    """Indexes into the entrants. The first is to move first."""
    room: str | None = None
    seated: bool = False
    """Whether that room is still open."""
    matches: tuple[tuple[int, int | None], ...] = ()
    """The id of each, and the seed who won it."""
    forfeited: tuple[int, ...] = ()
    decided: bool = False
    winner: int | None = None
    began: int | None = None
    """The seed who did move first in its first match, in a game where one does."""
    ruled: bool = False
    """Decided by the organiser or the host, whatever its matches say."""
    walked_out: bool = False
    """Forfeited after play had begun."""

    @property
    def played(self) -> bool:
        return bool(self.matches) or self.ruled or self.walked_out


class StoredTournament(Struct):
    id: int
    organiser: int
    organiser_name: str
    settings: RoomSettings
    format: Format
    best_of: int
    rounds: int | None
    """As asked for, in a Swiss."""
    entrants: list[StoredEntrant] = []
    phase: TournamentPhase = "entering"
    cancelled: bool = False
    paused: bool = False
    last_paused_round: int | None = None
    held: bool = False
    """The next round waits for the organiser's word."""
    ended_on: int | None = None
    """The evening whose scoreboard has its prizes."""


class Log(Protocol):
    """What is going on: the open rooms, and the moves of their matches."""

    def save_room(self, room: StoredRoom) -> None: ...
    def forget_room(self, code: str) -> None: ...
    def rooms(self) -> Iterator[tuple[str, StoredRoom | None]]:
        """Each room by its code, the newest first; None for one that cannot be read."""

    def new_match_id(self) -> int: ...
    def add_move(self, match: int, number: int, move: StoredMove) -> None: ...
    def forget_moves(self, match: int) -> None: ...
    def moves(self, match: int) -> list[StoredMove]: ...
    def fact(self, name: str) -> int:
        """0 until it has been set."""

    def set_fact(self, name: str, value: int) -> None: ...
    def is_paused(self) -> bool: ...
    def set_paused(self, paused: bool) -> None: ...


class Players(Protocol):
    """Who has been here, and whether newcomers may come."""

    def new_id(self) -> int: ...
    def save(self, player: StoredPlayer) -> None: ...
    def forget(self, id: int) -> None: ...
    def forget_programs_except(self, ids: Collection[int]) -> None: ...
    def with_id(self, id: int) -> StoredPlayer | None: ...
    def with_token(self, token_hash: bytes) -> StoredPlayer | None: ...
    def with_hint(self, hint: bytes) -> bytes | None:
        """The hash that begins so, of a token that is good."""

    def replace_token(self, player: int, old: bytes, new: bytes) -> None:
        """Retire all the player's tokens, unless the new one is a spare that a merge left them."""

    def retired_token(self, hint: bytes) -> tuple[bytes, int] | None:
        """The hash that begins so, of a token that was replaced, and whose token that was."""

    def note_visit(self, player: StoredPlayer, at: int) -> None:
        """File a person under their name, as last seen at this many seconds since 1970."""

    def people_called(self, name: str) -> list[StoredPlayer]: ...
    def people_like(self, name: str) -> list[StoredPlayer]:
        """Those who have this name or one that looks like it, the last seen first."""

    def is_remembered(self, id: int, since: int) -> bool:
        """Whether this person has any result, or has been seen since then."""

    def muted(self) -> list[StoredPlayer]: ...
    def bans(self) -> list[StoredBan]: ...
    def save_ban(self, ban: StoredBan) -> None: ...
    def forget_ban(self, player: int) -> None: ...
    def host_tokens(self) -> list[bytes]:
        """The hashes of the tokens that have the host's controls."""

    def set_host(self, token_hash: bytes, is_host: bool) -> None: ...
    def is_locked(self) -> bool: ...
    def set_locked(self, locked: bool) -> None: ...
    def server_id(self) -> int | None: ...
    def set_server_id(self, id: int) -> None: ...
    def codes(self) -> list[StoredCode]: ...
    def save_code(self, code: StoredCode) -> None: ...
    def forget_code(self, player: int) -> None: ...


class Results(Protocol):
    """What finished matches leave for good."""

    def add_record(self, record: MatchRecord) -> None: ...
    def add_outcomes(self, game: str, outcomes: Mapping[int, Outcome]) -> None: ...
    def add_score(self, match: int, player: int, game: str, variant: str, score: int) -> None: ...
    def encoded_record(self, match: int) -> bytes | None: ...
    def summaries(self, before: int | None, limit: int) -> list[MatchSummary]: ...
    def summary(self, match: int) -> MatchSummary | None: ...
    def can_void(self, match: int) -> bool: ...
    def void(self, summary: MatchSummary, outcomes: Mapping[int, Outcome]) -> None:
        """Take back the players' outcomes, and the match's scores."""

    def standings(self, limit_per_game: int, page: int | None = None) -> list[Standing]: ...
    def best_scores(self, limit: int, page: int | None = None) -> list[BestScore]: ...
    def has_more_than(self, rows: int) -> bool:
        """Whether the best scores, or any one game's standings, go on beyond so many rows."""

    def best_scores_of(self, player: int, limit: int) -> list[BestScore]: ...


class Tournaments(Protocol):
    """Those that are open, and the last word on those that are past."""

    def new_id(self) -> int: ...
    def save(self, tournament: StoredTournament) -> None: ...
    def save_round(self, id: int, number: int, pairings: Sequence[StoredPairing]) -> None: ...
    def forget_round(self, id: int, number: int) -> None: ...
    def open_ids(self) -> list[int]: ...
    def load(self, id: int) -> tuple[StoredTournament, list[list[StoredPairing]]]: ...
    def archive(
        self, evening: int | None, summary: TournamentSummary, last: Tournament
    ) -> None: ...
    def unarchive(self, id: int) -> None: ...
    def note_matches(self, id: int, matches: Sequence[int]) -> None: ...
    def past_around(self, match: int, one: str, other: str) -> list[tuple[int, int, bytes]]:
        """The id, evening and last message of each that may have had this match of these two."""

    def encoded_past(self, id: int) -> bytes | None: ...
    def summaries(
        self, evening: int, limit: int, *, of_people: bool = False
    ) -> list[TournamentSummary]:
        """The latest first. `of_people` leaves out those that only programs took part in."""


class Journal(Protocol):
    """Writes to its parts take effect together at `commit`, which alone reports a failure."""

    log: Log
    players: Players
    results: Results
    evenings: Evenings
    members: Members
    tournaments: Tournaments

    def commit(self) -> None: ...

    @property
    def confirmed(self) -> bool:
        """Whether the disk has confirmed every commit so far, so that a power cut takes none."""

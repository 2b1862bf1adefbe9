"""What a server may send. Clients ignore the types and fields that they do not know."""

from collections.abc import Sequence
from typing import Any, Literal, TypeAlias

from msgspec import Struct

from gamenight_protocol.commands import Viewing
from gamenight_protocol.records import MatchRecord, Result
from gamenight_protocol.screens import Banner
from gamenight_protocol.terms import Format, Level, Outcome, Phase, Seat, TournamentPhase


class Message(Struct, tag_field="type", frozen=True):
    pass


class GameInfo(Struct, frozen=True):
    name: str
    title: str
    summary: str
    min_seats: int
    max_seats: int
    rules: str
    options: dict[str, Any]
    """A JSON Schema for the options."""
    house_bots: int
    """How many house bots make the usual company for someone who plays alone."""
    needs_consent: bool
    """Whether a player must be shown the rules, and accept them, before the first deal."""
    random_bots: bool = False
    """Whether its house bots can only move at random, so that their level means nothing."""
    cover: Any = None
    """One node of a scene, as plain maps and lists, that stands for the game."""
    minutes: int = 0
    """How long a match usually takes. 0 if the game does not say."""
    deadlines: bool = False
    """Whether its phases end on time, which raises everyone's `turn`."""
    private_turns: bool = False
    """Whether a move may bring the others no `state`."""


class BestScore(Struct, frozen=True, omit_defaults=True):
    name: str
    game: str
    variant: str
    score: int
    player: int | None = None
    """On a `page`: their number, since namesakes may be on different pages."""


class SshInvitation(Struct, frozen=True):
    command: str
    """What to type in any terminal to join."""
    fingerprint: str
    """Of the host key, as `ssh` shows it."""


class Welcome(Message, tag="welcome", frozen=True):
    name: str
    token: str
    revision: int
    room: str | None
    games: Sequence[GameInfo]
    best_scores: Sequence[BestScore] = ()
    """The receiver's own."""
    addresses: Sequence[str] = ()
    """Where others can reach this server, as `HOST:PORT` or a URL, the likeliest first."""
    paused: bool = False
    """Whether the host has paused the server."""
    page: str | None = None
    """The URL of the page for browsers, if there is one. With `#CODE` it leads into a room."""
    note: str | None = None
    """A sentence that says so, if the name that was asked for is kept for another player."""
    ssh: SshInvitation | None = None


class ReclaimCode(Message, tag="reclaim_code", frozen=True):
    """Whoever gives it in `hello` becomes this player."""

    name: str
    code: str
    seconds_left: int


class RoomSummary(Struct, frozen=True):
    room: str
    game: str
    phase: Phase
    players: Sequence[str]
    free_seats: int
    bots: int
    """How many of the players are house bots, whose seats a newcomer may take too."""
    variant: str
    queue: int = 0
    """How many wait for a seat."""
    paused: bool = False
    tournament: int | None = None


class TournamentSummary(Struct, frozen=True):
    tournament: int
    game: str
    format: Format
    phase: TournamentPhase
    organiser: str
    entrants: int
    round: int
    """How many have been paired."""
    planned_rounds: int
    winners: Sequence[str]


class Rooms(Message, tag="rooms", frozen=True):
    rooms: Sequence[RoomSummary]
    people: Sequence[str]
    """Who is connected, programs aside. Bounded, as `rooms` is."""
    tournaments: Sequence[TournamentSummary] = ()
    """Those that are open, and then the last few of tonight's."""


class SeatInfo(Struct, frozen=True):
    name: str
    bot: bool
    """A house bot, or a client that said it is a program."""
    connected: bool
    ready: bool
    level: Level | None
    """Set for house bots only."""
    wins: int
    """Matches won since sitting down in this room."""


class Room(Message, tag="room", frozen=True):
    room: str
    game: str
    options: dict[str, Any]
    variant: str
    """The options that differ from their defaults, as in `size=5`."""
    phase: Phase
    owner: str
    seats: Sequence[SeatInfo]
    commitment: bytes
    min_seats: int
    """The room is filled when this many seats are taken."""
    max_seats: int
    spectators: int
    round: int
    """How many matches have ended here."""
    turn_seconds: int | float
    ready_seconds_left: float | None
    """The countdown after which those who are not ready become spectators."""
    tournament: int | None = None
    """Set if the room is one of a tournament's tables."""
    random_bots: bool = False
    """As for the game, and also for the rest of a match in which the bots' search has failed."""
    queue: Sequence[SeatInfo] = ()
    """Those who wait for a seat, the next first. They are counted among the spectators."""
    gathering_seconds_left: float | None = None
    """No match starts before this, unless the table fills, so that others can land at it."""
    paused: bool = False
    paused_by: str | None = None
    """Nil if it is the host who has paused the whole server."""
    pause_seconds_left: float | None = None
    """Nil if the pause has no limit."""


class Withdrawal(Struct, frozen=True):
    seat: Seat
    reason: str


class State(Message, tag="state", frozen=True, gc=False):
    """All that the receiver may know of a match. `view` and `legal` are plain maps and lists."""

    match: int
    players: Sequence[str]
    seat: Seat | None
    view: Any
    to_act: Sequence[Seat]
    turn: int
    legal: Sequence[Any]
    seconds_left: float | None
    result: Result | None
    withdrawn: Sequence[Withdrawal] = ()
    scene: Any = None
    """Plain maps and lists too, and sent only after `show_scenes`."""
    banner: Banner | None = None
    """Sent only to a connection that has asked for screens."""


class Notice(Message, tag="notice", frozen=True, omit_defaults=True):
    """Something has happened. A `turn` needs no showing, since the banner says the same."""

    number: int
    kind: Literal["news", "chat", "host", "personal", "turn"]
    text: str
    speaker: str = ""
    urgent: bool = False
    """Whether the guest is needed, so that a bell should ring."""


class Screens(Message, tag="screen", frozen=True):
    """The fields of the guest's screens that have changed. With a `kind`, they are a new screen."""

    main: dict[str, Any]
    sheet: dict[str, Any] | None
    """Nil if none is open."""
    viewing: Viewing
    chat: Sequence[Notice] | None
    """On arriving in a room or the lobby: what was lately said there."""


class Left(Message, tag="left", frozen=True):
    room: str
    reason: str


class Chat(Message, tag="chat", frozen=True):
    name: str
    text: str
    room: str | None = None
    """Nil for the lobby."""


class Announcement(Message, tag="announcement", frozen=True, omit_defaults=True):
    """From the host. It is a type of its own so that no player can pose as the host."""

    text: str
    paused: bool | None = None
    """Set when the news is that the host has paused the server, or resumed."""


class MatchSummary(Struct, frozen=True):
    match: int
    game: str
    players: Sequence[str]
    outcomes: Sequence[Outcome]
    scores: Sequence[int]
    finished_at: int
    aborted: bool
    voided: bool = False


class Matches(Message, tag="matches", frozen=True):
    matches: Sequence[MatchSummary]


class Record(Message, tag="record", frozen=True):
    record: MatchRecord


class Standing(Struct, frozen=True, omit_defaults=True):
    name: str
    game: str
    wins: int
    draws: int
    losses: int
    player: int | None = None
    """On a `page`: their number, since namesakes may be on different pages."""


class Standings(Message, tag="standings", frozen=True):
    standings: Sequence[Standing]
    best_scores: Sequence[BestScore]
    more: bool = False
    """Whether rows were left out, which the next `page` has."""


class ScoreboardRow(Struct, frozen=True, omit_defaults=True):
    name: str
    place: int
    points: int
    wins: int
    draws: int
    losses: int
    player: int | None = None
    """On a `page`: their number, since namesakes may be on different pages."""


class Scoreboard(Message, tag="scoreboard", frozen=True):
    rows: Sequence[ScoreboardRow]
    podium: Sequence[ScoreboardRow] = ()
    """The last evening's, until a match has counted tonight."""
    more: bool = False
    """Whether rows were left out, which the next `page` has."""


class Podium(Message, tag="podium", frozen=True):
    """The host has ended the evening. These are its first three places."""

    rows: Sequence[ScoreboardRow]


class Entrant(Struct, frozen=True):
    name: str
    place: int
    points: int
    seed: int
    """From 1. Until the start, the order of entry."""
    tie_breaks: Sequence[int]
    level: Level | None
    """Set for house bots only."""
    out: bool
    """Knocked out, or has left."""


class Pairing(Struct, frozen=True):
    players: Sequence[str]
    """Two, or one who has a bye."""
    room: str | None
    """Nil until both are free to sit down. Once the pairing is decided, the room soon closes."""
    winner: str | None
    decided: bool
    wins: Sequence[int]
    """Matches won, by each of `players`."""
    draws: int
    forfeited: Sequence[str]
    ruled: bool = False
    """Decided by the organiser or the host, whatever its matches say."""


class Tournament(Message, tag="tournament", frozen=True):
    tournament: int
    game: str
    format: Format
    phase: TournamentPhase
    standings: Sequence[Entrant]
    rounds: Sequence[Sequence[Pairing]]
    organiser: str
    options: dict[str, Any]
    variant: str
    best_of: int
    planned_rounds: int
    turn_seconds: int | float
    winners: Sequence[str]
    """Once it is finished. More than one only if no tie-break parts them."""
    cancelled: bool = False
    paused: bool = False
    """By its organiser or the host."""
    held: bool = False
    """The next round waits for the organiser's word."""


class ServerStatus(Struct, frozen=True):
    uptime_seconds: int
    connections: int
    people: int
    programs: int
    rooms: int
    matches_running: int
    locked: bool
    paused: bool = False


class PlayerStatus(Struct, frozen=True):
    name: str
    bot: bool
    address: str | None
    """Nil while disconnected."""
    room: str | None
    muted: bool
    host: bool = False


class NewTable(Struct, frozen=True):
    room: str
    people: Sequence[str]
    bots: int


class Ban(Struct, frozen=True):
    name: str
    address: str | None


class Report(Message, tag="report", frozen=True, omit_defaults=True):
    """The answer to an order from the host. Which field is set depends on the order."""

    done: str | None = None
    status: ServerStatus | None = None
    rooms: Sequence[RoomSummary] | None = None
    players: Sequence[PlayerStatus] | None = None
    code: str | None = None
    """With `done`, for `reclaim`."""
    host_code: str | None = None
    """With `done`, for `host`."""
    tables: Sequence[NewTable] | None = None
    """With `done` and `stayed`, for `everyone`."""
    stayed: dict[str, list[str]] | None = None
    """The names of those who were not moved, by the reason."""
    matches: Sequence[MatchSummary] | None = None
    tournaments: Sequence[TournamentSummary] | None = None
    bans: Sequence[Ban] | None = None


class Ok(Message, tag="ok", frozen=True):
    id: int


class Error(Message, tag="error", frozen=True, omit_defaults=True):
    code: str
    message: str
    id: int | None = None


AnyMessage: TypeAlias = (
    Welcome
    | ReclaimCode
    | Rooms
    | Room
    | State
    | Screens
    | Notice
    | Left
    | Chat
    | Announcement
    | Matches
    | Record
    | Standings
    | Scoreboard
    | Podium
    | Tournament
    | Report
    | Ok
    | Error
)

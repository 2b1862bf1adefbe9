"""What a client may send. The server refuses any other type or field."""

from typing import Annotated, Any, Literal, TypeAlias, final

from msgspec import Meta, Struct

from gamenight_protocol.limits import MAX_BOARDS
from gamenight_protocol.terms import Format, Level, Order, SteeringOrder

Bytes32: TypeAlias = Annotated[bytes, Meta(min_length=32, max_length=32)]
MatchId: TypeAlias = Annotated[int, Meta(ge=0, le=2**63 - 1)]
TournamentId: TypeAlias = MatchId
ClubTopic: TypeAlias = Literal[
    "tonight", "evening", "evenings", "tournaments", "season", "seasons", "ratings", "standings",
    "member", "matches", "rivals",
]  # fmt: skip
PageNumber: TypeAlias = Annotated[int, Meta(ge=1, le=2**31 - 1)]
FormName: TypeAlias = Literal[
    "create",
    "change",
    "quick_match",
    "alone",
    "tournament",
    "everyone",
    "mute",
    "unmute",
    "ban",
    "unban",
]


class Command(
    Struct, tag_field="type", kw_only=True, forbid_unknown_fields=True, omit_defaults=True
):
    id: int | None = None
    """Asks for exactly one `ok` or `error` with this id."""


class Open(Command, tag="open"):
    """Lay a sheet over the main screen, or with none, close it. `big` replaces the main screen."""

    screen: Literal["lobby", "tournament", "club", "replay", "podium", "form", "big"] | None = None
    tournament: TournamentId | None = None
    """By default: the one that concerns the sender."""
    round: PageNumber | None = None
    page: PageNumber | None = None
    form: FormName = "create"
    values: dict[str, str] = {}
    boards: Annotated[int, Meta(ge=0, le=MAX_BOARDS)] = 0
    """How many matches a big screen has room for."""
    topic: ClubTopic = "tonight"
    number: MatchId | None = None
    """The topic's evening, season or member, by default the present or own; or a replay's match."""
    game: Annotated[str, Meta(max_length=100)] = ""
    step: Annotated[int, Meta(ge=0, le=2**31 - 1)] = 0
    seat: Annotated[int, Meta(ge=0, le=2**31 - 1)] | None = None
    """Whose view a replay shows. By default, a spectator's."""


class Viewing(Struct, forbid_unknown_fields=True, omit_defaults=True):
    """Where a guest left off. Each `screen` brings one, to be sent back after a drop."""

    opened: Open | None = None
    room: str | None = None
    seen: int | None = None
    """The number of the last notice that arrived."""
    receipts: bool = False
    """Whether `room`, `left` and each state's `view` are wanted too, for checking a deal later."""


@final
class Hello(Command, tag="hello"):
    name: str
    token: str | None = None
    password: str | None = None
    bot: bool = False
    code: str | None = None
    """In place of a token. It brings its own name."""
    screens: Viewing | None = None
    """Asks for screens and notices, in place of the messages that programs get."""
    secret: Annotated[str, Meta(min_length=32, max_length=128)] | None = None
    """Random, and the same until a `welcome` comes. It makes this `hello` safe to send again."""
    visit: bool = False
    """Come in as a new program. The `token` only shows that a lock is not meant for the sender."""


class Submit(Command, tag="submit"):
    """Do what a form is for. A field that is left out keeps its usual value."""

    form: FormName
    values: dict[str, str]


class Ping(Command, tag="ping"):
    hidden: bool = False
    """The guest has put the page away, and counts as absent until a `ping` without this."""


class ListRooms(Command, tag="list"):
    follow: bool = False


class RoomRequest(Command):
    game: str
    options: dict[str, Any] | None = None
    seats: int | None = None
    bots: int = 0
    level: Level = "normal"
    turn_seconds: int | float | None = None


class Create(RoomRequest, tag="create"):
    unlisted: bool = False
    practice: bool = False


class QuickMatch(RoomRequest, tag="quick_match"):
    """Take a seat in a waiting room with these seats and options, or else open one."""

    gather: bool = False
    """Whether to hold the start for a few seconds, for others who pick the same game."""


class ChangeGame(RoomRequest, tag="change_game"):
    """The owner, between matches, gives the room another game or other settings."""

    split: bool = False
    """Whether those who do not fit go to new tables of that game, in place of the queue."""


class Join(Command, tag="join"):
    room: str


class Queue(Command, tag="queue"):
    """Take a seat, or else wait in line for one."""

    room: str


class Watch(Command, tag="watch"):
    room: str


class Go(Command, tag="go"):
    """Move to a room from wherever the sender is idle. If that fails, they stay where they are."""

    room: str
    """Its code, or a link to it."""
    watch: bool = False


class Ready(Command, tag="ready"):
    commitment: Bytes32 | None = None
    entropy: Bytes32 | None = None


class Act(Command, tag="act"):
    match: int
    turn: int
    action: Any


class ShowScenes(Command, tag="show_scenes"):
    """From now on, each `state` on this connection has a `scene`."""


class Resign(Command, tag="resign"):
    match: int


class Pause(Command, tag="pause"):
    tournament: TournamentId | None = None
    """For its organiser. By default: the sender's room, or else the one that they organise."""


class Resume(Command, tag="resume"):
    tournament: TournamentId | None = None


class GiveTime(Command, tag="give_time"):
    """Wait longer for whoever is away from the sender's room, or for a tournament's rival."""

    tournament: TournamentId | None = None


class Leave(Command, tag="leave"):
    pass


class Say(Command, tag="chat"):
    text: str


class AddBot(Command, tag="add_bot"):
    level: Level | None = None


class Remove(Command, tag="remove"):
    """The owner puts a player or a house bot out of the room."""

    name: str


class Readmit(Command, tag="readmit"):
    """The owner lets someone whom they removed come back."""

    name: str


class Strike(Command, tag="strike"):
    """The owner takes a typed answer out of the match."""

    number: str
    """As it is shown, and as it was typed."""


class ListMatches(Command, tag="list_matches"):
    """Finished matches, newest first. `before` is the last id of the previous page."""

    before: MatchId | None = None


class GetRecord(Command, tag="get_record"):
    match: MatchId


class GetStandings(Command, tag="get_standings"):
    page: PageNumber | None = None


class GetReclaimCode(Command, tag="get_reclaim_code"):
    """For going on as this player on another device."""


class GetScoreboard(Command, tag="get_scoreboard"):
    follow: bool = False
    page: PageNumber | None = None


class CreateTournament(Command, tag="create_tournament"):
    game: str
    format: Format
    options: dict[str, Any] | None = None
    best_of: int | None = None
    rounds: int | None = None
    turn_seconds: int | float | None = None


class GetTournament(Command, tag="get_tournament"):
    tournament: TournamentId
    follow: bool = False
    round: int | None = None
    """Counted from 1. The answer has this round, whichever others it leaves out."""


class EnterTournament(Command, tag="enter_tournament"):
    tournament: TournamentId


class LeaveTournament(Command, tag="leave_tournament"):
    tournament: TournamentId


class AddEntrant(Command, tag="add_entrant"):
    """The organiser enters a house bot."""

    tournament: TournamentId
    level: Level = "normal"


class RemoveEntrant(Command, tag="remove_entrant"):
    tournament: TournamentId
    name: str


class StartTournament(Command, tag="start_tournament"):
    tournament: TournamentId


class CancelTournament(Command, tag="cancel_tournament"):
    tournament: TournamentId


class DecidePairing(Command, tag="decide_pairing"):
    """The organiser rules that this entrant wins their pairing, or draws it."""

    tournament: TournamentId
    name: str
    draw: bool = False
    round: int | None = None
    """Counted from 1. It keeps a command that comes late from changing the next round."""


class ReplayPairing(Command, tag="replay_pairing"):
    tournament: TournamentId
    name: str
    round: int | None = None


class HoldRound(Command, tag="hold_round"):
    """The next round is not paired until `release_round`."""

    tournament: TournamentId


class ReleaseRound(Command, tag="release_round"):
    tournament: TournamentId


class BecomeHost(Command, tag="become_host"):
    """Take the host's controls, with the code from `gamenight admin host`."""

    code: str


class Steer(Command, tag="steer"):
    """An order from a player who has the host's controls."""

    order: SteeringOrder
    subject: str = ""


@final
class Admin(Command, tag="admin"):
    """An order from the host. It needs no `hello`: the key is the authority."""

    key: str
    order: Order
    subject: str = ""
    """The text to announce, the player's name, the room's code, or a match's or tournament's id."""


PlayerCommand: TypeAlias = (
    ListRooms
    | Create
    | QuickMatch
    | ChangeGame
    | Join
    | Queue
    | Watch
    | Go
    | Ready
    | Act
    | ShowScenes
    | Resign
    | Pause
    | Resume
    | GiveTime
    | Leave
    | Say
    | AddBot
    | Remove
    | Readmit
    | Strike
    | ListMatches
    | GetRecord
    | GetStandings
    | GetReclaimCode
    | GetScoreboard
    | CreateTournament
    | GetTournament
    | EnterTournament
    | LeaveTournament
    | AddEntrant
    | RemoveEntrant
    | StartTournament
    | CancelTournament
    | DecidePairing
    | ReplayPairing
    | HoldRound
    | ReleaseRound
    | BecomeHost
    | Steer
    | Open
    | Submit
    | Ping
)
"""Those that need a `hello` before them."""

AnyCommand: TypeAlias = Hello | PlayerCommand | Admin

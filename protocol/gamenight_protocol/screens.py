"""What one guest is shown and may do, outside the game's own scene.

The server fills these in, and a front end only lays them out. Every string is plain text. A part
leaves out its default values on the wire. A screen has no defaults, so all its fields arrive.
"""

from collections.abc import Sequence
from typing import Any, Literal, TypeAlias

from msgspec import Struct

from gamenight_protocol.terms import Format, TournamentPhase


class Part(Struct, frozen=True, omit_defaults=True):
    pass


class Option(Part, frozen=True):
    value: str
    label: str


class Field(Part, frozen=True):
    """Something to fill in. Its value is text, which the server reads."""

    name: str
    label: str
    value: str = ""
    options: Sequence[Option] = ()
    """The values to pick from. Without any, the value is typed."""
    help: str = ""
    numeric: bool = False
    reshapes: bool = False
    """The other fields depend on this one, so the form is opened again when it changes."""


class Confirmation(Part, frozen=True):
    title: str
    text: str


class Offer(Part, frozen=True):
    """A command that this guest may send now."""

    name: str
    """One word that never changes. The line client takes it as a command."""
    label: str
    command: Any
    key: str = ""
    subject: str = ""
    """Tells offers of one name apart: a player, a room's code or a bot's level."""
    place: Literal["main", "button", "menu", "host"] = "button"
    confirm: Confirmation | None = None
    """A question to ask before sending it."""
    field: Field | None = None
    """A value to ask for, and to add to the command under the field's name."""
    then_ready: bool = False
    """Afterwards, take the room's `ready` offer, unless the room asks for consent."""
    alias: str = ""
    """Another word for the subject. A pairing goes by the name of either of its players."""


class Clock(Part, frozen=True):
    seconds_left: float
    seconds: float
    """The whole time, for drawing a bar."""
    text: str
    """A sentence that says whom it waits for, and what happens when it ends."""
    own: bool = False
    """Whether it waits for this guest."""
    away_seconds: float = 0
    """The guest's allowance, which is spent first if they lose their connection."""


class Banner(Part, frozen=True):
    """How things stand. It is the only part that has a clock."""

    mood: Literal["turn", "wait", "paused", "win", "over"]
    title: str
    detail: str = ""
    clock: Clock | None = None
    offers: Sequence[Offer] = ()


class Rank(Part, frozen=True):
    name: str
    place: int
    points: int
    figures: Sequence[int] = ()
    """One for each of the ranking's `columns`."""
    note: str = ""
    own: bool = False
    bot: bool = False
    out: bool = False
    offers: Sequence[Offer] = ()


class Column(Part, frozen=True):
    name: str
    short: str


class Ranking(Part, frozen=True):
    rows: Sequence[Rank]
    columns: Sequence[Column] = ()
    note: str = ""
    """Stands under the rows. It says why there are none, or that some are left out."""


class Ceremony(Part, frozen=True):
    """A podium. Several may share a place."""

    title: str
    headline: str
    rows: Sequence[Rank]
    scored: bool = True
    """Whether the points are worth showing."""
    note: str = ""


class GameCard(Part, frozen=True):
    game: str
    """Its name in `welcome`, which has its title, rules and cover."""
    seats: str
    length: str
    """As in "about 5 minutes". Empty if the game does not say."""
    offers: Sequence[Offer]


class RoomRow(Part, frozen=True):
    room: str
    game: str
    title: str
    terms: str
    players: Sequence[str]
    status: str
    brief: str
    """The status in a word or two."""
    offers: Sequence[Offer] = ()


class TournamentRow(Part, frozen=True):
    tournament: int
    game: str
    title: str
    organiser: str
    phase: TournamentPhase
    status: str
    competing: bool = False
    """Whether it may yet seat this guest."""
    organising: bool = False
    offers: Sequence[Offer] = ()


class Person(Part, frozen=True):
    name: str
    note: str = ""
    """As in "you, owner, away"."""
    brief: str = ""
    """The most important word or two of the note."""
    bot: bool = False
    own: bool = False
    away: bool = False
    ready: bool | None = None
    """Nil during a match, and in the queue."""
    wins: int | None = None
    """Nil until a match has ended here."""
    offers: Sequence[Offer] = ()


class Rival(Part, frozen=True):
    name: str
    """Empty while it is not known who comes here."""
    score: str = ""
    outcome: Literal["won", "lost", "drew", "forfeited"] | None = None
    own: bool = False


class Pair(Part, frozen=True):
    rivals: Sequence[Rival]
    """Two, or one who has a bye, or none if all who could have come have forfeited."""
    text: str = ""
    """All of it in a sentence."""
    note: str = ""
    """As in "bye", "draw" or "on seeding"."""
    live: bool = False
    offers: Sequence[Offer] = ()


class Round(Part, frozen=True):
    name: str
    pairs: Sequence[Pair]
    current: bool = False


class Line(Part, frozen=True):
    label: str
    figures: Sequence[str] = ()
    """One for each of the table's `columns`, or none."""
    place: int = 0
    note: str = ""
    own: bool = False
    offer: Offer | None = None
    """Where the row leads."""


class Table(Part, frozen=True):
    title: str
    rows: Sequence[Line]
    columns: Sequence[Column] = ()
    note: str = ""


class Screen(Struct, frozen=True, kw_only=True, tag_field="kind"):
    offers: Sequence[Offer]


class LobbyScreen(Screen, frozen=True, kw_only=True, tag="lobby"):
    alert: Banner | None
    """What concerns the guest wherever they are: a call to a pairing, or the host's pause."""
    games: Sequence[GameCard]
    suggested: Sequence[str]
    """The games that suit the number of people who are here. They go first."""
    suggested_for: str
    """Their heading, as in "For the 14 of you"."""
    rooms: Sequence[RoomRow]
    more_rooms: int
    tournaments: Sequence[TournamentRow]
    tonight: Ranking
    last_evening: Ceremony | None
    people: Sequence[str]
    more_people: int


class RoomScreen(Screen, frozen=True, kw_only=True, tag="room"):
    alert: Banner | None
    room: str
    game: str
    title: str
    variant: str
    """What best scores are filed under, as in `size=5`."""
    terms: str
    """The options in words, or at a tournament's table, which match this is."""
    timer: str
    tournament: int | None
    role: Literal["seated", "queued", "watching"]
    match: int | None
    """Whose `state` to draw: the running match, or else the last."""
    running: bool
    playing: bool
    """Whether the guest is in the running match, and has not withdrawn."""
    consent: bool
    """Whether the rules must be shown before the `ready` offer is taken."""
    banner: Banner | None
    """Nil during play, when the banner of the `state` stands."""
    paused: str
    """As in "Paused by Ann"."""
    note: str
    """What comes next for the guest, if the banner does not say."""
    seats: Sequence[Person]
    more_seats: int
    """How many more are seated or queueing, in a crowd that the lists leave out."""
    empty_seats: int
    """How many more players a match needs."""
    queue: Sequence[Person]
    watching: int
    tally: str
    refusals: dict[str, str]
    """By name: why an offer is not being made. A subject with its own reason is "NAME SUBJECT"."""


class TournamentScreen(Screen, frozen=True, kw_only=True, tag="tournament"):
    tournament: int
    game: str
    title: str
    format: Format
    phase: TournamentPhase
    terms: Sequence[str]
    banner: Banner
    ranking: Ranking
    """Before the start it has the entrants, in order of entry."""
    rounds: Sequence[Round]
    """The oldest first. A large tournament has offers that turn to the other rounds and rows."""
    bracket: bool
    """Whether `rounds` is a whole tree, in which each round has half the pairs of the last."""
    ceremony: Ceremony | None
    refusals: dict[str, str]


class ClubScreen(Screen, frozen=True, kw_only=True, tag="club"):
    """Any page of the club's history. Its offers go back, and turn the page."""

    title: str
    tabs: Sequence[Offer]
    tab: str
    """The label of the one from which the guest came here."""
    warning: str
    ceremony: Ceremony | None
    tables: Sequence[Table]
    note: str


class ReplayScreen(Screen, frozen=True, kw_only=True, tag="replay"):
    """One step of a finished match. Its offers go back, and to other steps."""

    match: int
    title: str
    about: str
    loading: bool
    """While it is, `last_step` may still rise."""
    step: int
    last_step: int
    scene: Any
    """As in a `state`. Nil until this step has loaded, or if the match cannot be replayed."""
    news: Sequence[str]
    """What has happened in this step, or else why there is no scene."""


class PodiumScreen(Screen, frozen=True, kw_only=True, tag="podium"):
    ceremony: Ceremony


class FormScreen(Screen, frozen=True, kw_only=True, tag="form"):
    """Its one offer submits it, with what was filled in as the command's `values`."""

    title: str
    game: str
    fields: Sequence[Field]


class Board(Part, frozen=True):
    room: str
    title: str
    match: int
    """Whose `state` to draw. It arrives as any spectator's does."""
    banner: Banner | None = None
    """In place of the state's."""


class BigScreen(Screen, frozen=True, kw_only=True, tag="big"):
    alert: Banner | None
    boards: Sequence[Board]
    tournament: TournamentScreen | None
    ceremony: Ceremony | None
    """It takes the stage. Without one, a tournament or a board, the way to join does."""
    tonight: Ranking
    rooms: Sequence[RoomRow]
    """Those with a free seat."""
    people: Sequence[str]


MainScreen: TypeAlias = LobbyScreen | RoomScreen | BigScreen
Sheet: TypeAlias = (
    TournamentScreen | ClubScreen | ReplayScreen | PodiumScreen | FormScreen | LobbyScreen
)
"""What may lie over the main screen."""

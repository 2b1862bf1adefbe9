"""What the core needs recorded of the club's history. Times are seconds since 1970."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Final, Literal, NamedTuple, Protocol, TypeAlias

from msgspec import Struct

from gamenight_protocol.terms import Outcome, Seat

TOURNAMENT: Final = ""
"""The game of the contest that holds a tournament's places."""

Period: TypeAlias = Literal["evening", "season"]


class Placing(Struct, frozen=True, array_like=True, gc=False):
    player: int
    place: int
    """From 1, among all the seats, bots' too. Equals share a place."""
    outcome: Outcome | None = None
    """A place in a tournament has none."""
    team: int | None = None
    gave_up: bool = False


class Contest(NamedTuple):
    """A match between people, or a tournament's final places. All else is counted from these."""

    id: int
    """The match's number, or the tournament's with a minus sign."""
    evening: int
    game: str
    seconds: int
    """The game's usual length, with the match's options."""
    placings: Sequence[Placing]
    """Of the people."""


class StoredEvening(NamedTuple):
    number: int
    season: int
    rule: int
    """Which rule its points follow: see `club/points.py`."""
    began_at: int
    """When its first contest ended. 0 if an earlier release did not say."""
    stale: bool = False
    """Whether its points are to be counted again."""


class Tally(NamedTuple):
    player: int
    name: str
    points: int
    wins: int
    draws: int
    losses: int


class Totals(Protocol):
    """The table of each evening, or of each season, by its number."""

    def leaders(self, number: int, limit: int, offset: int = 0) -> list[Tally]: ...
    def points_at(self, number: int, offset: int) -> int | None:
        """The points of the row that has so many above it, if there is one."""

    def last_with_points(self, before: int) -> int | None:
        """The latest before that one in which a match counted."""

    def count_above(self, number: int, points: int) -> int: ...
    def points(self, number: int, players: Iterable[int]) -> dict[int, int]:
        """Those who have no row are left out."""


class Evenings(Protocol):
    """The evenings, their contests, and what each contest has added to the totals."""

    @property
    def totals(self) -> Mapping[Period, Totals]: ...
    def current(self) -> tuple[int, int]:
        """Its number, and when a match was last played in it."""

    def set_current(self, evening: int, last_played: int) -> None: ...
    def season(self) -> int: ...
    def set_season(self, season: int) -> None: ...
    def save(self, evening: StoredEvening) -> None: ...
    def with_number(self, number: int) -> StoredEvening | None:
        """None until it has had a contest."""

    def with_results(self, season: int | None, limit: int, offset: int) -> list[StoredEvening]:
        """Those that have a table or a tournament, the latest first."""

    def spans(self) -> list[tuple[int, int, int, int]]:
        """Of each season that has such evenings: its number, how many, and the first and last's
        beginnings."""

    def stale(self) -> list[StoredEvening]: ...
    def set_stale(self, number: int, stale: bool) -> None: ...
    def add(self, contest: Contest, points: Mapping[int, int]) -> None: ...
    def correct(self, contest: Contest, points: Mapping[int, int]) -> None:
        """Make its stored points these."""

    def take_back(self, id: int) -> dict[int, Outcome]:
        """Remove a contest, which leaves its evening stale. Returns its outcomes, by player."""

    def contest(self, id: int) -> Contest | None: ...
    def next_in_evening(self, evening: int, after: int) -> tuple[int, Contest] | None:
        """The first contest after that position in the order of their ends, with its own."""

    def next_of_game(self, game: str, after: int) -> tuple[int, Contest] | None: ...
    def games(self) -> list[str]: ...
    def earned(self, id: int, player: int) -> int | None: ...


class Members(Protocol):
    """Where each person's name stands in the records, and changing it there."""

    def add_seats(self, match: int, people: Mapping[Seat, int]) -> None: ...
    def add_entrants(self, tournament: int, names: Mapping[int, str]) -> None: ...
    def seats(self, player: int, limit: int, offset: int) -> list[tuple[int, Seat]]:
        """The number of each match, the latest first, and where they sat."""

    def names(self, ids: Sequence[int]) -> dict[int, str]:
        """Those who were merged or forgotten are left out."""

    def rename(self, player: int, name: str) -> None: ...
    def merge(self, player: int, into: int) -> None: ...
    def forget(self, player: int) -> str:
        """Returns what stands for their name from now on."""

    def former_names(self, player: int) -> list[str]:
        """The key of each name that the host has taken from them, by a renaming or a merge."""

    def is_rewriting(self) -> bool: ...
    def rewrite(self) -> Iterator[None]:
        """Carry the three changes above through the history, in short steps.

        It can be dropped after any step, since the next call goes on from there.
        """

"""What Clues puts on the wire."""

from typing import Annotated, Final, Literal, TypeAlias

from msgspec import Meta, Struct

from gamenight_server.games import BaseAction, BaseOptions, BaseView, Seat, Spec

SIDE: Final = 5
MAX_CLUE_CHARACTERS: Final = 24
MAX_NUMBER: Final = 9
MOST_CLUES_SHOWN: Final = 6

Team: TypeAlias = Literal["red", "blue"]
Owner: TypeAlias = Literal["red", "blue", "neutral", "trap"]
Phase: TypeAlias = Literal["teams", "clue", "guess", "over"]
Ending: TypeAlias = Literal["found", "trap", "short", "idle"]
Happening: TypeAlias = Literal["swap", "captain", "clue", "point", "guess", "stop", "late"]

TEAMS: Final[tuple[Team, Team]] = ("red", "blue")


class Options(BaseOptions, frozen=True):
    seconds: Annotated[int, Meta(ge=1, le=900, description="Seconds for a clue or a guess.")] = 90
    pack: Annotated[str, Meta(description="The words to play with.")] = "standard"


class Action(BaseAction, frozen=True):
    move: Literal["ready", "swap", "captain", "clue", "point", "guess", "defer", "stop"]
    word: int | None = None
    """To point at or guess: its place, from 0, row by row."""
    clue: str = ""
    number: int = 0
    seat: Seat | None = None
    """To swap with. Without one, the player goes over to the smaller team."""


class Clue(Struct, frozen=True):
    team: Team
    captain: Seat
    text: str
    """Empty if it has been struck out."""
    number: int
    guesses: tuple[int, ...] = ()


class Event(Struct, frozen=True):
    number: int
    kind: Happening
    team: Team
    seat: Seat | None = None
    about: int = 0
    """The place of the word, or of the clue in `clues`."""


class View(BaseView, frozen=True):
    seat: Seat | None
    phase: Phase
    words: tuple[str, ...]
    """Empty while the teams are chosen, when nobody is shown the board."""
    owners: tuple[Owner | None, ...]
    """Whose each word is, as far as the viewer knows."""
    found: tuple[bool, ...]
    left: tuple[int, ...]
    """How many words red, and then blue, has still to find."""
    teams: tuple[Team, ...]
    captains: tuple[Seat, ...]
    gone: tuple[Seat, ...]
    team: Team
    """Whose turn it is."""
    waiting: tuple[Seat, ...]
    """Those who are not yet ready, or the guessers who have not left it to the others."""
    pointing: tuple[int | None, ...]
    clues: tuple[Clue, ...]
    events: tuple[Event, ...]
    winner: Team | None
    ending: Ending | None

    def members(self, team: Team) -> list[Seat]:
        return [s for s, each in enumerate(self.teams) if each == team and s not in self.gone]

    def is_guessing(self) -> bool:
        on_turn = self.seat in self.members(self.team) and self.seat not in self.captains
        return self.phase == "guess" and on_turn

    def is_giving_a_clue(self) -> bool:
        return self.phase == "clue" and self.seat == self.captains[TEAMS.index(self.team)]

    def swaps(self) -> list[Action]:
        """The changes that keep the teams as even as they can be."""
        if self.phase != "teams" or self.seat is None or self.seat in self.gone:
            return []
        own, leads = self.teams[self.seat], self.seat in self.captains
        mates, rivals = self.members(own), self.members(other(own))
        partners = [s for s in mates if s != self.seat and (leads or s in self.captains)]
        swaps = [Action("swap", seat=seat) for seat in (*partners, *rivals)]
        if len(mates) > len(rivals):
            swaps.append(Action("swap"))
        return swaps if leads else [*swaps, Action("captain")]


READY: Final = Action("ready")
DEFER: Final = Action("defer")
STOP: Final = Action("stop")


def other(team: Team) -> Team:
    return "blue" if team == "red" else "red"


RULES: Final = """\
Two teams share 25 words. Only the two captains see which are whose.
A captain gives a one-word clue, and the number of words that it fits. A word on the board is \
no clue.
The team points at words and talks, and any of them makes the guess. They may guess up to one \
more than the number. A wrong guess ends the turn, and the one trap loses at once.
The first team to have all its words found wins.
House bots know spelling but no meanings: they give and follow clues such as "starts-ba", and \
otherwise guess at random. They leave the guessing to any person on their team."""

SPEC: Final = Spec(
    name="clues",
    title="Clues",
    summary="Two teams race to find their words from their captain's one-word clues.",
    rules=RULES,
    min_seats=4,
    max_seats=20,
    options=Options,
    action=Action,
    view=View,
    bot_pause_seconds=1.5,
    minutes=15,
)

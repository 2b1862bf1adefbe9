"""What Werewolf puts on the wire."""

from typing import Annotated, Final, Literal, TypeAlias

from msgspec import Meta, Struct

from gamenight_server.games import BaseAction, BaseOptions, BaseView, Seat, Spec

Role: TypeAlias = Literal["wolf", "seer", "doctor", "villager"]
Phase: TypeAlias = Literal["roles", "night", "dawn", "day", "dusk", "over"]
Winner: TypeAlias = Literal["village", "wolves"]
Happening: TypeAlias = Literal["night", "killed", "quiet", "day", "vote", "out", "spared", "left"]


class Options(BaseOptions, frozen=True):
    seconds: Annotated[int, Meta(ge=1, le=1800, description="Seconds to talk and vote.")] = 180
    night_seconds: Annotated[int, Meta(ge=1, le=300, description="Seconds in a night.")] = 25


class Action(BaseAction, frozen=True):
    move: Literal["pick", "vote", "show", "hide"]
    target: Seat | None = None
    """A vote without one is a vote to put nobody out."""


class Event(Struct, frozen=True):
    """Something that the whole room knows."""

    number: int
    night: int
    kind: Happening
    seat: Seat | None = None
    target: Seat | None = None


class View(BaseView, frozen=True):
    seat: Seat | None
    role: Role | None
    phase: Phase
    night: int
    alive: tuple[bool, ...]
    roles: tuple[Role | None, ...]
    """Those of the dead, and at the end everyone's."""
    cast: tuple[Role, ...]
    """The roles that were dealt, in alphabetical order."""
    votes: tuple[Action | None, ...]
    """By seat, from the start of a day until night falls."""
    last_call: bool
    """Everyone has voted, and the day is about to end."""
    victim: Seat | None
    """At dawn, whom the wolves killed. At dusk, who was voted out."""
    events: tuple[Event, ...]
    winner: Winner | None
    hunches: tuple[int, ...]
    """At the end: on how many nights each player picked a wolf."""
    showing: bool = False
    """Whether the viewer's scene spells out their secret."""
    pick: Seat | None = None
    """The viewer's own, tonight."""
    pack: tuple[tuple[Seat, Seat | None], ...] = ()
    """For a wolf: each other living wolf, with its pick."""
    visions: tuple[tuple[Seat, bool], ...] = ()
    """For the seer: each player who was looked at, and whether they are a wolf."""


def is_playing(view: View) -> bool:
    return view.seat is not None and view.alive[view.seat] and view.phase != "over"


def moves(view: View) -> list[Action]:
    """They are the same for every role, so that no phone looks different from the next."""
    others = [seat for seat, alive in enumerate(view.alive) if alive and seat != view.seat]
    if is_playing(view) and view.phase == "night":
        return [Action("pick", seat) for seat in others]
    if is_playing(view) and view.phase == "day":
        return [Action("vote", seat) for seat in (*others, None)]
    return []


RULES: Final = """\
About a quarter of you are secretly wolves, who know each other. One is the seer, and from \
seven players one is the doctor. Keep your screen to yourself.
By night everyone picks a player: the wolves a victim, the seer someone to learn the truth \
about, the doctor someone to guard, and each villager a suspect.
By day, talk and vote. You can change your vote. Whoever has the most is out, and a tie puts \
nobody out. The dead show their role, and say no more.
The village wins when no wolf is left, and the wolves win when they equal the rest.
House bots do not talk or listen. They use what their role tells them, and otherwise play at \
random."""

SPEC: Final = Spec(
    name="werewolf",
    title="Werewolf",
    summary="Some of you are wolves. Talk, bluff and vote them out before they eat the rest.",
    rules=RULES,
    min_seats=5,
    max_seats=24,
    options=Options,
    action=Action,
    view=View,
    house_bots=6,
    bot_pause_seconds=3,
    private_turns=True,
    minutes=15,
)

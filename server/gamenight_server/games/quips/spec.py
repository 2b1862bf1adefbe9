"""What Quips puts on the wire."""

from typing import Annotated, Final, Literal, TypeAlias

from msgspec import Meta, Struct

from gamenight_server.games import BaseAction, BaseOptions, BaseView, Seat, Spec, Standing

MAX_ANSWER_CHARACTERS: Final = 80

Phase: TypeAlias = Literal["write", "unveil", "vote", "reveal", "leaders", "over"]


class Options(BaseOptions, frozen=True):
    rounds: Annotated[int, Meta(ge=1, le=10, description="How many answers each writes.")] = 3
    seconds: Annotated[int, Meta(ge=10, le=300, description="Seconds to write each one.")] = 60
    pack: Annotated[str, Meta(description="Where the prompts come from.")] = "standard"


class Action(BaseAction, frozen=True):
    """It has one field or the other."""

    answer: str | None = None
    vote: int | None = None


class Credit(Struct, frozen=True):
    author: Seat | None
    """None for an answer that was struck out."""
    votes: int
    points: int


class View(BaseView, frozen=True):
    phase: Phase
    round: int
    rounds: int
    heat: int
    heats: int
    prompt: str
    """While all write: the viewer's own. A spectator has one then only if there is one heat."""
    unveiled: tuple[str, ...]
    """The answers that have been shown so far, before the vote."""
    answers: tuple[str, ...]
    """Empty until the vote. An answer that was struck out is an empty text."""
    credits: tuple[Credit, ...]
    """For each answer. Empty until the reveal."""
    written: str | None
    safety_answers: tuple[str, ...]
    own: int | None
    """Which of the answers on show is the viewer's."""
    voted: int | None
    done: int | None
    """For spectators alone: at least this many have written, or voted."""
    playing: int
    scores: tuple[int, ...]
    leaders: tuple[Standing, ...]
    standing: Standing | None


SPEC: Final = Spec(
    name="quips",
    title="Quips",
    summary="Write a funny answer, then vote for the best of the others.",
    rules=(
        "Type a short, funny answer to your prompt. If you are stuck, take a safety answer.\n"
        "The answers are shown without names. Vote for one that is not your own.\n"
        "The more of the votes you get, the more points. The last round counts double."
    ),
    min_seats=3,
    max_seats=40,
    options=Options,
    action=Action,
    view=View,
    bot_pause_seconds=3,
    private_turns=True,
    minutes=10,
    usual_options={"rounds": 3},
)

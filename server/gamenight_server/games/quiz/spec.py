"""What Quiz puts on the wire."""

from typing import Annotated, Final, Literal, TypeAlias

from msgspec import Meta

from gamenight_server.games import BaseAction, BaseOptions, BaseView, Spec, Standing

Phase: TypeAlias = Literal["read", "answer", "reveal", "leaders", "over"]


class Options(BaseOptions, frozen=True):
    questions: Annotated[int, Meta(ge=1, le=50, description="How many questions are asked.")] = 10
    seconds: Annotated[int, Meta(ge=5, le=120, description="Seconds to answer each one.")] = 20
    pack: Annotated[str, Meta(description="Where the questions come from.")] = "standard"


class Action(BaseAction, frozen=True):
    choice: int


class View(BaseView, frozen=True):
    phase: Phase
    number: int
    """Of the question, from 0."""
    questions: int
    question: str
    choices: tuple[str, ...]
    """Empty while the question is being read."""
    picked: int | None
    right: int | None
    """None until the reveal, as `counts` is empty."""
    counts: tuple[int, ...]
    answered: int | None
    """For spectators alone: at least this many have answered."""
    playing: int
    scores: tuple[int, ...]
    leaders: tuple[Standing, ...]
    standing: Standing | None
    right_answers: int
    streak: int


SPEC: Final = Spec(
    name="quiz",
    title="Quiz",
    summary="Everyone answers at once, and the quickest right answers score most.",
    rules=(
        "Read the question, then pick one of the answers. Your first pick is final.\n"
        "A right answer earns 500 to 1,000 points: the sooner, the more.\n"
        "The most points wins. Alone, you win by getting at least half right."
    ),
    min_seats=1,
    max_seats=200,
    options=Options,
    action=Action,
    view=View,
    bot_pause_seconds=3,
    private_turns=True,
    minutes=5,
    usual_options={"questions": 10},
)

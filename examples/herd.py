"""Herd: a party game with typed answers, deadlines, private turns, places and a pack.

gamenight check examples/herd.py
gamenight host --plugin examples/herd.py
"""

from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import replace

from gamenight_server.games import (
    Answer,
    Answers,
    BaseAction,
    BaseOptions,
    BaseView,
    Choice,
    Deadline,
    Facts,
    Figure,
    Form,
    Illegal,
    Item,
    PackFormat,
    Prompt,
    Rules,
    Scene,
    Seat,
    Seed,
    Spec,
    TextInput,
    Verdict,
    typed_text,
)

MOST_CHARACTERS = 30
SHOWING_SECONDS = 6


class Options(BaseOptions, frozen=True):
    seconds: Annotated[int, Meta(ge=5, le=120, description="For typing an answer.")] = 20
    pack: str = "standard"


class Action(BaseAction, frozen=True):
    answer: str


PASS = Action("")


class State(Struct, frozen=True):
    seconds: int
    answers: tuple[str | None, ...]  # None until a seat has answered, and "" for a pass.
    banked: tuple[int, ...]
    prompts: tuple[str, ...] = ()  # The first is this round's. With none left, the match is over.
    showing: bool = False
    gone: tuple[Seat, ...] = ()


class View(BaseView, frozen=True):
    prompt: str
    typing: bool
    your_answer: str | None
    answers: tuple[str | None, ...]  # Empty until they are shown.
    scores: tuple[int, ...]


def scores(state: State) -> tuple[int, ...]:
    """Once they are shown, an answer earns a point for each other player who gave it."""
    if not state.showing:
        return state.banked
    given = [(answer or "").casefold() for answer in state.answers]
    earned = [given.count(answer) - 1 if answer else 0 for answer in given]
    return tuple(old + new for old, new in zip(state.banked, earned, strict=True))


def with_answer(state: State, seat: Seat, answer: str) -> State:
    return replace(state, answers=(*state.answers[:seat], answer, *state.answers[seat + 1 :]))


class Herd(Rules[Options, State, Action, View]):
    spec = Spec(
        name="herd",
        title="Herd",
        summary="Type the answer that the others will type.",
        rules="Everyone answers the same prompt in secret. You get a point for each other player "
        "who gave your answer. The most points after three prompts win. House bots only pass.",
        min_seats=2,
        max_seats=30,
        options=Options,
        action=Action,
        view=View,
        private_turns=True,
        minutes=2,
    )
    pack_format = PackFormat(standard=Path(__file__).with_name("herd.txt"))

    def start(self, options: Options, seats: int, seed: Seed, round: int) -> State:
        return State(options.seconds, (None,) * seats, (0,) * seats)

    def items_needed(self, options: Options, seats: int) -> int:
        return 3

    def add_items(self, state: State, items: Sequence[Item]) -> State:
        return replace(state, prompts=tuple(prompt for (prompt,) in items))

    def to_act(self, state: State) -> tuple[Seat, ...]:
        if state.showing or not state.prompts:
            return ()
        silent = (seat for seat, answer in enumerate(state.answers) if answer is None)
        return tuple(seat for seat in silent if seat not in state.gone)

    def legal_actions(self, view: View) -> Sequence[Action]:
        return (PASS,)

    def open_move(self, view: View, action: Action) -> Action:
        if not view.typing:
            raise Illegal("It is too late to answer.")
        return Action(typed_text(action.answer, MOST_CHARACTERS))

    def apply(self, state: State, seat: Seat, action: Action) -> State:
        state = with_answer(state, seat, action.answer)
        return state if self.to_act(state) else replace(state, showing=True)

    def deadline(self, state: State) -> Deadline | None:
        if not state.prompts:
            return None
        if state.showing:
            return Deadline(("show", len(state.prompts)), SHOWING_SECONDS, "Then play goes on.")
        return Deadline(("type", len(state.prompts)), state.seconds, "Then the answers are shown.")

    def time_up(self, state: State) -> State:
        if not state.showing:
            return replace(state, showing=True)
        blank = (None,) * len(state.answers)
        return State(state.seconds, blank, scores(state), state.prompts[1:], gone=state.gone)

    def strike(self, state: State, seat: Seat) -> State:
        return with_answer(state, seat, "") if state.answers[seat] else state

    def author(self, state: State, number: int) -> Seat | None:
        return number - 1 if state.showing and 1 <= number <= len(state.answers) else None

    def withdraw(self, state: State, seat: Seat) -> State:
        if seat in state.gone or not state.prompts:
            return state
        return replace(state, gone=(*state.gone, seat))

    def result(self, state: State) -> Verdict:
        return Verdict.by_score(state.banked)

    def result_without(self, state: State, resigners: Collection[Seat]) -> Verdict:
        return Verdict.by_score(state.banked, without=resigners)

    def view(self, state: State, viewer: Seat | None) -> View:
        return View(
            prompt=state.prompts[0] if state.prompts else "",
            typing=bool(state.prompts) and not state.showing and viewer not in (None, *state.gone),
            your_answer=None if viewer is None else state.answers[viewer],
            answers=state.answers if state.showing else (),
            scores=scores(state),
        )

    def redeal(self, state: State, viewer: Seat | None, seed: Seed) -> State:
        """The prompts to come are secret, and so is who else has answered, and what."""
        state = replace(state, prompts=(*state.prompts[:1], *("?" for _ in state.prompts[1:])))
        if state.showing:
            return state
        others = (seed.choice([None, "this", "that"], seat) for seat in range(len(state.answers)))
        answers = (state.answers[s] if s == viewer else other for s, other in enumerate(others))
        return replace(state, answers=tuple(answers))

    def scene(self, view: View, facts: Facts[Action]) -> Scene:
        shown = [
            Answer(answer or "No answer", note=facts.names[seat], chosen=seat == facts.seat)
            for seat, answer in enumerate(view.answers)
        ]
        prompt = [Prompt(view.prompt)] if view.prompt else []
        form = Form("Send", [TextInput("answer", "Your answer", MOST_CHARACTERS)])
        return Scene(
            table=[*prompt, Answers(shown)] if shown else prompt,
            aside=[Figure(facts.names[seat], score) for seat, score in enumerate(view.scores)],
            choices=[Choice(PASS, "Pass")] if facts.legal else [],
            form=form if view.typing else None,
            banner="The answers" if shown else "",
            hint=f"You said: {view.your_answer}" if view.your_answer else "",
        )

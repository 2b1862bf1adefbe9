"""Quiz: each question is read, answered by all at once, revealed, and followed by the leaders."""

from collections.abc import Collection, Sequence
from math import ceil
from pathlib import Path
from typing import Final

from msgspec import Struct
from msgspec.structs import replace

from gamenight_server.games import (
    Deadline,
    Facts,
    Illegal,
    Item,
    Leaderboard,
    PackFormat,
    Rules,
    Scene,
    Seat,
    Seed,
    Verdict,
    with_seat,
)
from gamenight_server.games.quiz.scene import COVER, scene
from gamenight_server.games.quiz.spec import SPEC, Action, Options, Phase, View

MOST_POINTS: Final = 1000
LEAST_POINTS: Final = 500
LOOK_UP_SECONDS: Final = 1.5
CHARACTERS_READ_PER_SECOND: Final = 20
REVEAL_SECONDS: Final = 5
LEADERS_SECONDS: Final = 4
PROGRESS_STEPS: Final = 10
"""Spectators' count of the answers changes at most this often in a question."""

_PICKS: Final = [tuple(map(Action, range(choices))) for choices in range(5)]


class Question(Struct, frozen=True):
    text: str
    choices: tuple[str, ...]
    right: int


class Pick(Struct, frozen=True):
    choice: int
    worth: int
    """Its points, if it turns out right."""


class State(Struct, frozen=True):
    seed: Seed
    seconds: int
    board: Leaderboard
    picks: tuple[Pick | None, ...]
    right_answers: tuple[int, ...]
    streaks: tuple[int, ...]
    questions: tuple[Question, ...] = ()
    number: int = 0
    phase: Phase = "read"
    counts: tuple[int, ...] = ()
    """How many chose each. It is empty until the reveal."""
    withdrawn: frozenset[Seat] = frozenset()

    @property
    def question(self) -> Question:
        return self.questions[self.number]

    @property
    def is_last_question(self) -> bool:
        return self.number == len(self.questions) - 1


def worth(seconds_taken: float, seconds_allowed: int) -> int:
    lateness = min(max(seconds_taken / seconds_allowed, 0), 1)
    return round(MOST_POINTS - (MOST_POINTS - LEAST_POINTS) * lateness)


class Quiz(Rules[Options, State, Action, View]):
    spec = SPEC
    cover = COVER
    pack_format = PackFormat(
        standard=Path(__file__).with_name("standard.csv"),
        columns=("question", "answer", "wrong1", "wrong2", "wrong3"),
        optional=("wrong2", "wrong3"),
    )

    def start(self, options: Options, seats: int, seed: Seed, round: int) -> State:
        zeros = (0,) * seats
        return State(seed, options.seconds, Leaderboard.of(seats), (None,) * seats, zeros, zeros)

    def items_needed(self, options: Options, seats: int) -> int:
        return options.questions

    def check_item(self, item: Item) -> None:
        choices = [text.casefold() for text in item[1:] if text]
        if len(set(choices)) < len(choices):
            raise Illegal("Two of its answers are the same.")

    def add_items(self, state: State, items: Sequence[Item]) -> State:
        questions = (_question(item, state.seed, number) for number, item in enumerate(items))
        return replace(state, questions=tuple(questions))

    def to_act(self, state: State) -> tuple[Seat, ...]:
        if state.phase != "answer":
            return ()
        waiting = (seat for seat, pick in enumerate(state.picks) if pick is None)
        return tuple(seat for seat in waiting if seat not in state.withdrawn)

    def legal_actions(self, view: View) -> Sequence[Action]:
        return _PICKS[len(view.choices)]

    def apply(self, state: State, seat: Seat, action: Action) -> State:
        return self.apply_timed(state, seat, action, state.seconds)

    def apply_timed(self, state: State, seat: Seat, action: Action, seconds: float) -> State:
        pick = Pick(action.choice, worth(seconds, state.seconds))
        return self._reveal_once_all_are_in(
            replace(state, picks=with_seat(state.picks, seat, pick))
        )

    def deadline(self, state: State) -> Deadline | None:
        phase = (state.number, state.phase)
        match state.phase:
            case "read":
                reading = len(state.question.text) / CHARACTERS_READ_PER_SECOND
                return Deadline(phase, ceil(LOOK_UP_SECONDS + reading), "Then the choices appear.")
            case "answer":
                return Deadline(phase, state.seconds, "Then the answer is shown.")
            case "reveal":
                return Deadline(phase, REVEAL_SECONDS)
            case "leaders":
                return Deadline(phase, LEADERS_SECONDS, "Then comes the next question.")
        return None

    def time_up(self, state: State) -> State:
        match state.phase:
            case "read":
                return replace(state, phase="answer")
            case "answer":
                return _reveal(state)
            case "reveal" if state.is_last_question:
                return replace(state, phase="over")
            case "reveal" if len(state.picks) > 1:
                return replace(state, phase="leaders")
        no_picks = (None,) * len(state.picks)
        return replace(state, number=state.number + 1, phase="read", picks=no_picks, counts=())

    def withdraw(self, state: State, seat: Seat) -> State:
        has_finished = state.is_last_question and (state.counts or state.picks[seat])
        if has_finished or state.phase == "over":
            return state
        state = replace(state, withdrawn=state.withdrawn | {seat})
        if len(state.withdrawn) == len(state.picks):
            board = state.board.after((0,) * len(state.picks), state.withdrawn)
            return replace(state, phase="over", board=board)
        return self._reveal_once_all_are_in(state)

    def result(self, state: State) -> Verdict:
        return self.result_without(state, ())

    def result_without(self, state: State, resigners: Collection[Seat]) -> Verdict:
        out = state.withdrawn.union(resigners)
        if len(state.picks) > 1:
            return Verdict.by_score(state.board.scores, without=out)
        passed = not out and 2 * state.right_answers[0] >= len(state.questions)
        return Verdict(["win" if passed else "loss"], state.board.scores, places=[1])

    def view(self, state: State, viewer: Seat | None) -> View:
        question, board = state.question, state.board
        pick = None if viewer is None else state.picks[viewer]
        return View(
            phase=state.phase,
            number=state.number,
            questions=len(state.questions),
            question=question.text,
            choices=question.choices if state.phase == "answer" or state.counts else (),
            picked=pick.choice if pick else None,
            right=question.right if state.counts else None,
            counts=state.counts,
            # Were the seats shown this count, each answer would be sent to all of them.
            answered=_answered(state) if viewer is None else None,
            playing=len(state.picks) - len(state.withdrawn),
            scores=board.scores,
            leaders=board.leaders,
            standing=None if viewer is None else board.standings[viewer],
            right_answers=0 if viewer is None else state.right_answers[viewer],
            streak=0 if viewer is None else state.streaks[viewer],
        )

    def scene(self, view: View, facts: Facts[Action]) -> Scene:
        return scene(view, facts)

    def redeal(self, state: State, viewer: Seat | None, seed: Seed) -> State:
        question, picks = state.question, state.picks
        if not state.counts:
            choices = len(question.choices)
            question = replace(question, right=seed.below(choices, "right"))
            picks = tuple(
                Pick(seed.below(choices, "pick", seat), worth(seed.below(100, "time", seat), 100))
                if pick and seat != viewer
                else pick
                for seat, pick in enumerate(picks)
            )
        if state.phase == "read":
            question = replace(_made_up(seed, state.number), text=question.text)
        to_come = [_made_up(seed, n) for n in range(state.number + 1, len(state.questions))]
        questions = (*state.questions[: state.number], question, *to_come)
        return replace(state, seed=seed, questions=questions, picks=picks)

    def _reveal_once_all_are_in(self, state: State) -> State:
        return _reveal(state) if state.phase == "answer" and not self.to_act(state) else state


def _question(item: Item, seed: Seed, number: int) -> Question:
    text, answer, *wrong = item
    choices = tuple(seed.shuffled([answer, *filter(None, wrong)], "choices", number))
    return Question(text, choices, choices.index(answer))


def _made_up(seed: Seed, number: int) -> Question:
    texts = [f"Unknown {seed.below(10**9, 'text', number, column)}" for column in range(5)]
    return _question(texts, seed, number)


def _reveal(state: State) -> State:
    question, chosen = state.question, [pick.choice for pick in state.picks if pick]
    gains = [pick.worth if pick and pick.choice == question.right else 0 for pick in state.picks]
    return replace(
        state,
        phase="reveal",
        counts=tuple(map(chosen.count, range(len(question.choices)))),
        board=state.board.after(gains, state.withdrawn),
        right_answers=tuple(n + bool(gains[seat]) for seat, n in enumerate(state.right_answers)),
        streaks=tuple(n + 1 if gains[seat] else 0 for seat, n in enumerate(state.streaks)),
    )


def _answered(state: State) -> int:
    answered = sum(pick is not None for pick in state.picks)
    return answered - answered % ceil(len(state.picks) / PROGRESS_STEPS)

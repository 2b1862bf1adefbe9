"""Quips: all write at once; then each heat's answers are unveiled, voted on and credited."""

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
    typed_text,
    with_seat,
)
from gamenight_server.games.quips.safety import SAFETY_ANSWERS
from gamenight_server.games.quips.scene import COVER, scene
from gamenight_server.games.quips.spec import (
    MAX_ANSWER_CHARACTERS,
    SPEC,
    Action,
    Credit,
    Options,
    Phase,
    View,
)

MOST_IN_A_HEAT: Final = 8
SAFETY_ANSWERS_EACH: Final = 3
POINTS_PER_ANSWER: Final = 250
"""Each answer adds this to its heat's pot, so that a small heat is no easier than a large one."""
LOOK_UP_SECONDS: Final = 1.5
CHARACTERS_READ_PER_SECOND: Final = 20
VOTE_SECONDS: Final = 20
REVEAL_SECONDS: Final = 4
REVEAL_SECONDS_PER_ANSWER: Final = 0.75
LEADERS_SECONDS: Final = 6
PROGRESS_STEPS: Final = 10
"""Spectators' count of those who are done changes at most this often in a phase."""
STRUCK: Final = ""


class Heat(Struct, frozen=True):
    prompt: str
    authors: tuple[Seat, ...]
    """In a secret order, which is that of their answers."""


class State(Struct, frozen=True):
    seed: Seed
    options: Options
    board: Leaderboard
    written: tuple[str | None, ...]
    votes: tuple[int | None, ...]
    prompts: tuple[str, ...] = ()
    """Those of the rounds to come."""
    safety_answers: tuple[tuple[str, ...], ...] = ()
    gains: tuple[int, ...] = ()
    """They reach the board when the round ends."""
    heats: tuple[Heat, ...] = ()
    round: int = 0
    heat: int = 0
    phase: Phase = "write"
    unveiled: int = 0
    credits: tuple[Credit, ...] = ()
    withdrawn: frozenset[Seat] = frozenset()

    @property
    def playing(self) -> list[Seat]:
        return [seat for seat in range(len(self.written)) if seat not in self.withdrawn]

    @property
    def on_show(self) -> tuple[Seat, ...]:
        """The authors of the answers that all can see."""
        showing = self.phase in ("unveil", "vote", "reveal")
        return self.heats[self.heat].authors[: self.unveiled] if showing else ()

    @property
    def answers(self) -> tuple[str, ...]:
        return tuple([self.written[seat] or STRUCK for seat in self.on_show])

    @property
    def is_last_round(self) -> bool:
        return self.round == self.options.rounds - 1


class Quips(Rules[Options, State, Action, View]):
    spec = SPEC
    cover = COVER
    pack_format = PackFormat(standard=Path(__file__).with_name("standard.txt"))

    def start(self, options: Options, seats: int, seed: Seed, round: int) -> State:
        return State(seed, options, Leaderboard.of(seats), (None,) * seats, (None,) * seats)

    def items_needed(self, options: Options, seats: int) -> int:
        return options.rounds * ceil(seats / MOST_IN_A_HEAT)

    def add_items(self, state: State, items: Sequence[Item]) -> State:
        # A pack that is too short goes round again.
        needed = range(self.items_needed(state.options, len(state.written)))
        return _begin_round(replace(state, prompts=tuple(items[n % len(items)][0] for n in needed)))

    def to_act(self, state: State) -> tuple[Seat, ...]:
        if state.phase == "write":
            return tuple(seat for seat in state.playing if state.written[seat] is None)
        if state.phase != "vote":
            return ()
        standing = {seat for seat in state.on_show if state.written[seat]}
        waiting = (seat for seat in state.playing if state.votes[seat] is None)
        return tuple(seat for seat in waiting if standing - {seat})

    def legal_actions(self, view: View) -> Sequence[Action]:
        if view.phase == "write":
            return [Action(answer=text) for text in view.safety_answers]
        return [Action(vote=n) for n, text in enumerate(view.answers) if text and n != view.own]

    def open_move(self, view: View, action: Action) -> Action:
        """A typed answer, or a change of mind."""
        if action.answer is not None and action.vote is None:
            if view.phase != "write":
                raise Illegal("The time for writing is over.")
            return Action(answer=typed_text(action.answer, MAX_ANSWER_CHARACTERS))
        if action.answer is not None or action.vote is None:
            raise Illegal("Send either an answer or a vote.")
        if view.phase != "vote":
            raise Illegal("There is no vote now.")
        if action.vote == view.own:
            raise Illegal("You cannot vote for your own answer.")
        if action not in self.legal_actions(view):
            raise Illegal("No answer on show has that number.")
        return action

    def apply(self, state: State, seat: Seat, action: Action) -> State:
        if state.phase == "write":
            state = replace(state, written=with_seat(state.written, seat, action.answer))
        else:
            state = replace(state, votes=with_seat(state.votes, seat, action.vote))
        return self._move_on_once_all_are_in(state)

    def deadline(self, state: State) -> Deadline | None:
        phase = (state.round, state.heat, state.phase, state.unveiled)
        match state.phase:
            case "write":
                return Deadline(phase, state.options.seconds, "Then the answers are shown.")
            case "unveil":
                latest = state.answers[-1] if state.unveiled else state.heats[state.heat].prompt
                return Deadline(phase, LOOK_UP_SECONDS + len(latest) / CHARACTERS_READ_PER_SECOND)
            case "vote":
                return Deadline(phase, VOTE_SECONDS, "Then the authors are shown.")
            case "reveal":
                return Deadline(phase, REVEAL_SECONDS + REVEAL_SECONDS_PER_ANSWER * state.unveiled)
            case "leaders":
                return Deadline(phase, LEADERS_SECONDS, "Then comes the next round.")
        return None

    def time_up(self, state: State) -> State:
        match state.phase:
            case "write":
                return _begin_heat(_without_blanks(state), 0)
            case "unveil" if state.unveiled < len(state.heats[state.heat].authors):
                return replace(state, unveiled=state.unveiled + 1)
            case "unveil":
                return self._move_on_once_all_are_in(replace(state, phase="vote"))
            case "vote":
                return _reveal(state)
            case "reveal":
                return _begin_heat(state, state.heat + 1)
        return _begin_round(replace(state, round=state.round + 1))

    def withdraw(self, state: State, seat: Seat) -> State:
        """The seat's answer stays in: were it to vanish, all would know whose it was."""
        is_last_heat = state.is_last_round and state.heat == len(state.heats) - 1
        if state.phase == "over" or (is_last_heat and state.phase == "reveal"):
            return state
        state = replace(state, withdrawn=state.withdrawn | {seat})
        if len(state.playing) < 2:
            return replace(_end_round(state), phase="over")
        return self._move_on_once_all_are_in(state)

    def strike(self, state: State, seat: Seat) -> State:
        text = state.written[seat]
        if not text or text in state.safety_answers[seat]:  # Nobody typed a safety answer.
            return state
        if state.phase == "write":
            return replace(state, written=with_seat(state.written, seat, None))
        state = replace(state, written=with_seat(state.written, seat, STRUCK))
        if seat not in state.on_show:
            return state
        number = state.on_show.index(seat)
        if state.phase == "reveal":
            credits = with_seat(state.credits, number, Credit(None, 0, 0))
            return replace(state, credits=credits, gains=with_seat(state.gains, seat, 0))
        # Whoever voted for it votes again.
        votes = tuple(None if vote == number else vote for vote in state.votes)
        return self._move_on_once_all_are_in(replace(state, votes=votes))

    def author(self, state: State, number: int) -> Seat | None:
        return state.on_show[number - 1] if 1 <= number <= len(state.on_show) else None

    def result(self, state: State) -> Verdict:
        return self.result_without(state, ())

    def result_without(self, state: State, resigners: Collection[Seat]) -> Verdict:
        return Verdict.by_score(state.board.scores, without=state.withdrawn.union(resigners))

    def view(self, state: State, viewer: Seat | None) -> View:
        board, on_show, writing = state.board, state.on_show, state.phase == "write"
        return View(
            phase=state.phase,
            round=state.round,
            rounds=state.options.rounds,
            heat=state.heat,
            heats=len(state.heats),
            prompt=_prompt_for(state, viewer),
            unveiled=state.answers if state.phase == "unveil" else (),
            answers=() if state.phase == "unveil" else state.answers,
            credits=state.credits,
            written=None if viewer is None else state.written[viewer],
            safety_answers=state.safety_answers[viewer] if writing and viewer is not None else (),
            own=on_show.index(viewer) if viewer in on_show else None,
            voted=None if viewer is None else state.votes[viewer],
            # Were the seats shown this count, each move would be sent to all of them.
            done=_done(state) if viewer is None else None,
            playing=len(state.written) - len(state.withdrawn),
            scores=board.scores,
            leaders=board.leaders,
            standing=None if viewer is None else board.standings[viewer],
        )

    def scene(self, view: View, facts: Facts[Action]) -> Scene:
        return scene(view, facts)

    def redeal(self, state: State, viewer: Seat | None, seed: Seed) -> State:
        def made_up(*labels: str | int) -> str:
            return f"Unknown {seed.below(10**9, *labels)}"

        prompts = tuple(made_up("to come", n) for n in range(len(state.prompts)))
        state = replace(state, seed=seed, prompts=prompts)
        if state.phase in ("leaders", "over"):
            return state
        # The answers that are not yet credited change hands, and those not yet seen change words.
        open_heats = state.heats[state.heat + (state.phase == "reveal") :]
        secret = [seat for heat in open_heats for seat in heat.authors if seat != viewer]
        secret = [seat for seat in secret if state.written[seat]]
        heir = dict(zip(secret, seed.shuffled(secret, "authors"), strict=True))
        written = list(state.written)
        for seat in secret:
            seen = seat in state.on_show
            written[heir[seat]] = state.written[seat] if seen else made_up("answer", seat)
        shown = _prompt_for(state, viewer)
        heats = tuple(
            Heat(
                heat.prompt if heat.prompt == shown or viewer in heat.authors else made_up(n),
                tuple(heir.get(seat, seat) for seat in heat.authors),
            )
            for n, heat in enumerate(state.heats)
        )
        state = replace(state, written=tuple(written), heats=heats)
        if state.phase != "vote":
            return state
        votes = list(state.votes)
        for seat, vote in enumerate(votes):
            if vote is not None and seat != viewer:
                others = self.legal_actions(self.view(state, seat))
                votes[seat] = seed.choice(others, "vote", seat).vote if others else vote
        return replace(state, votes=tuple(votes))

    def _move_on_once_all_are_in(self, state: State) -> State:
        is_done = state.phase in ("write", "vote") and not self.to_act(state)
        return self.time_up(state) if is_done else state


def _begin_round(state: State) -> State:
    seats, order = len(state.written), state.seed.shuffled(state.playing, "heats", state.round)
    count = ceil(len(order) / MOST_IN_A_HEAT)
    heats = tuple(Heat(state.prompts[n], tuple(order[n::count])) for n in range(count))
    safety_answers: list[tuple[str, ...]] = [()] * seats
    for number, heat in enumerate(heats):
        pile = state.seed.shuffled(SAFETY_ANSWERS, "safety", state.round, number)
        for seat in heat.authors:
            safety_answers[seat] = tuple(pile.pop() for _ in range(SAFETY_ANSWERS_EACH))
    return replace(
        state,
        phase="write",
        prompts=state.prompts[count:],
        heats=heats,
        heat=0,
        safety_answers=tuple(safety_answers),
        written=(None,) * seats,
        gains=(0,) * seats,
    )


def _without_blanks(state: State) -> State:
    """Whoever wrote nothing is left out of their heat, and a heat without answers is dropped."""
    heats = (
        Heat(heat.prompt, tuple(seat for seat in heat.authors if state.written[seat]))
        for heat in state.heats
    )
    return replace(state, heats=tuple(heat for heat in heats if heat.authors))


def _begin_heat(state: State, number: int) -> State:
    if number == len(state.heats):
        return _end_round(state)
    return replace(_cleared(state), phase="unveil", heat=number)


def _reveal(state: State) -> State:
    pot = POINTS_PER_ANSWER * len(state.on_show)
    if state.is_last_round and state.round:
        pot *= 2
    cast = sum(vote is not None for vote in state.votes)
    gains, credits = list(state.gains), []
    for number, seat in enumerate(state.on_show):
        votes = state.votes.count(number)
        gains[seat] = round(pot * votes / cast) if votes else 0
        credits.append(Credit(seat if state.written[seat] else None, votes, gains[seat]))
    return replace(state, phase="reveal", gains=tuple(gains), credits=tuple(credits))


def _end_round(state: State) -> State:
    return replace(
        _cleared(state),
        phase="over" if state.is_last_round else "leaders",
        board=state.board.after(state.gains, state.withdrawn),
        gains=(0,) * len(state.gains),
    )


def _cleared(state: State) -> State:
    return replace(state, unveiled=0, credits=(), votes=(None,) * len(state.votes))


def _prompt_for(state: State, viewer: Seat | None) -> str:
    if state.phase in ("leaders", "over"):
        return ""
    if state.phase != "write" or len(state.heats) == 1:
        return state.heats[state.heat].prompt
    return next((heat.prompt for heat in state.heats if viewer in heat.authors), "")


def _done(state: State) -> int:
    moves = state.written if state.phase == "write" else state.votes
    done = len(moves) - moves.count(None)
    return done - done % ceil(len(moves) / PROGRESS_STEPS)

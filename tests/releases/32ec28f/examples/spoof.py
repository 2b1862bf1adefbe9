"""Spoof, a pub game: everyone hides a few coins, and each guesses how many there are in all.

gamenight check examples/spoof.py
gamenight host --plugin examples/spoof.py
"""

from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import replace

from gamenight_server.games import (
    BaseAction,
    BaseOptions,
    BaseView,
    Choice,
    Facts,
    Figure,
    Group,
    News,
    Outcome,
    Rules,
    Scene,
    Seat,
    Seed,
    Spec,
    Text,
    Verdict,
)


class Options(BaseOptions, frozen=True):
    most_coins: Annotated[int, Meta(ge=1, le=5, description="The most that a hand holds.")] = 3


class Action(BaseAction, frozen=True):
    guess: int


class View(BaseView, frozen=True):
    your_coins: int | None
    highest_possible: int
    guesses: tuple[int | None, ...]
    all_coins: tuple[int, ...] | None


class State(Struct, frozen=True):
    most_coins: int
    coins: tuple[int, ...]
    guesses: tuple[int | None, ...]
    waiting: tuple[Seat, ...]
    """The seats that have yet to guess, in order."""


class Spoof(Rules[Options, State, Action, View]):
    spec = Spec(
        name="spoof",
        title="Spoof",
        summary="Guess how many coins the table is hiding.",
        rules=(
            "Everyone is dealt a few coins, perhaps none, and sees only their own.\n"
            "In turn, guess the total. No two guesses may be the same. The closest wins."
        ),
        min_seats=2,
        max_seats=6,
        options=Options,
        action=Action,
        view=View,
    )

    def start(self, options: Options, seats: int, seed: Seed, round: int) -> State:
        coins = tuple(seed.below(options.most_coins + 1, "coins", seat) for seat in range(seats))
        order = tuple((round + step) % seats for step in range(seats))
        return State(options.most_coins, coins, guesses=(None,) * seats, waiting=order)

    def to_act(self, state: State) -> tuple[Seat, ...]:
        return state.waiting[:1]

    def apply(self, state: State, seat: Seat, action: Action) -> State:
        guesses = (*state.guesses[:seat], action.guess, *state.guesses[seat + 1 :])
        return replace(state, guesses=guesses, waiting=state.waiting[1:])

    def withdraw(self, state: State, seat: Seat) -> State:
        return replace(state, waiting=tuple(other for other in state.waiting if other != seat))

    def result(self, state: State) -> Verdict:
        total = sum(state.coins)
        misses = [None if guess is None else abs(guess - total) for guess in state.guesses]
        least = min((miss for miss in misses if miss is not None), default=0)
        closest: Outcome = "win" if misses.count(least) == 1 else "draw"
        outcomes: list[Outcome] = [closest if miss == least else "loss" for miss in misses]
        return Verdict(outcomes, scores=[int(outcome == "win") for outcome in outcomes])

    def view(self, state: State, viewer: Seat | None) -> View:
        return View(
            your_coins=None if viewer is None else state.coins[viewer],
            highest_possible=state.most_coins * len(state.coins),
            guesses=state.guesses,
            all_coins=None if state.waiting else state.coins,
        )

    def legal_actions(self, view: View) -> list[Action]:
        totals = range(view.highest_possible + 1)
        return [Action(total) for total in totals if total not in view.guesses]

    def redeal(self, state: State, viewer: Seat | None, seed: Seed) -> State:
        coins = tuple(
            held if seat == viewer else seed.below(state.most_coins + 1, "coins", seat)
            for seat, held in enumerate(state.coins)
        )
        return replace(state, coins=coins)

    def scene(self, view: View, facts: Facts[Action]) -> Scene:
        seats = range(len(facts.names))
        coins = view.all_coins or [view.your_coins if n == facts.seat else None for n in seats]
        hands = [
            Figure(
                facts.names[seat],
                "hidden" if held is None else f"{'● ' * held}{held}",
                note="" if guess is None else f"guesses {guess}",
                active=seat in facts.to_act,
            )
            for seat, held, guess in zip(seats, coins, view.guesses, strict=True)
        ]
        total = f"There are {sum(view.all_coins)} coins in all." if view.all_coins else ""
        clue = f"There may be from 0 to {view.highest_possible} coins in all."
        return Scene(
            table=[Group("Coins", hands), Text(total or clue, "accent")],
            news=[
                News(seat, f"{facts.names[seat]} guesses {guess}.")
                for seat, guess in enumerate(view.guesses)
                if guess is not None
            ],
            choices=[Choice(each, "Guess", fields={"guess": each.guess}) for each in facts.legal],
            summary=[total],
        )

"""Working with values that a game keeps for each seat."""

from collections.abc import Sequence
from typing import TypeVar

from gamenight_protocol.terms import Outcome, Seat

T = TypeVar("T")


def with_seat(values: tuple[T, ...], seat: Seat, value: T) -> tuple[T, ...]:
    """The values, with one seat's replaced."""
    changed = list(values)
    changed[seat] = value
    return tuple(changed)


def outcomes_for(scores: Sequence[int], best: int | None) -> list[Outcome]:
    """The seat with the best score wins, seats that share it draw, and the others lose."""
    at_best: Outcome = "win" if scores.count(best) == 1 else "draw"
    return [at_best if score == best else "loss" for score in scores]

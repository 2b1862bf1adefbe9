"""Working with values that a game keeps for each seat."""

from collections.abc import Collection, Sequence
from math import inf
from typing import TypeVar

from gamenight_protocol.terms import Outcome, Seat

T = TypeVar("T")


def with_seat(values: tuple[T, ...], seat: Seat, value: T) -> tuple[T, ...]:
    """The values, with one seat's replaced."""
    changed = list(values)
    changed[seat] = value
    return tuple(changed)


def outcomes_for(
    scores: Sequence[int], *, limit: float = inf, without: Collection[Seat] = ()
) -> list[Outcome]:
    """The highest score up to `limit` wins, seats that share it draw, and the others lose."""
    standing: list[float | None] = [None if score > limit else score for score in scores]
    for seat in without:
        standing[seat] = None
    best = max([score for score in standing if score is not None], default=inf)
    at_best: Outcome = "win" if standing.count(best) == 1 else "draw"
    return [at_best if score == best else "loss" for score in standing]

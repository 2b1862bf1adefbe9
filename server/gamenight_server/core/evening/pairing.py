"""Who meets whom in a knock-out or a round robin. An entrant is their seed, from 0."""

from collections.abc import Sequence
from typing import TypeAlias

Pair: TypeAlias = tuple[int, ...]
"""Two entrants, or one who has a bye. In a knock-out, none where nobody has come through."""


def halvings(entrants: int) -> int:
    """How many rounds it takes to leave one unbeaten."""
    return (entrants - 1).bit_length()


def knockout(entrants: int) -> list[Pair]:
    """The first round. The highest seeds have the byes, and meet each other as late as can be."""
    bracket = [0]
    for _ in range(halvings(entrants)):
        bracket = [each for seed in bracket for each in (seed, 2 * len(bracket) - 1 - seed)]
    return neighbours([seed if seed < entrants else None for seed in bracket])


def neighbours(bracket: Sequence[int | None]) -> list[Pair]:
    """A knock-out's round, from the winners of the one before."""
    pairs = zip(bracket[::2], bracket[1::2], strict=True)
    return [tuple(seed for seed in pair if seed is not None) for pair in pairs]


def round_robin_rounds(entrants: int) -> int:
    return entrants - 1 + entrants % 2


def round_robin(entrants: int, round: int) -> list[Pair]:
    """By the circle method. The first of a pair moves first: each does so half of the time."""
    circle = round_robin_rounds(entrants)
    pairs: list[Pair] = []
    for step in range(1, circle // 2 + 1):
        pair = (round + step) % circle, (round - step) % circle
        pairs.append(pair if step % 2 else pair[::-1])
    if circle == entrants:
        return [*pairs, (round,)]
    return [(circle, round) if round % 2 else (round, circle), *pairs]

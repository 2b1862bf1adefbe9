"""Who meets whom in a round. It is all pure. An entrant is their seed, and 0 is the highest."""

from collections.abc import Collection, Iterator, Sequence
from itertools import groupby
from typing import TypeAlias

from gamenight_server.core.evening.matching import Partners, find_partner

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


def swiss(
    ranked: Sequence[int],
    points: Sequence[int],
    met: Sequence[Collection[int]],
    byes: Sequence[int],
) -> list[Pair]:
    """Pair those in `ranked`, who are best first. The other arguments are by seed.

    As few as possible meet again. Within that, the bye goes to the lowest who has had the fewest.
    """
    if len(ranked) % 2 == 0:
        return _pair_off(ranked, points, met)
    attempts: list[tuple[int, list[Pair]]] = []
    lowest_first = ranked[::-1]
    for resting in sorted(lowest_first, key=byes.__getitem__):
        pairs = _pair_off([seed for seed in ranked if seed != resting], points, met)
        repeats = sum(other in met[one] for one, other in pairs)
        attempts.append((repeats, [*pairs, (resting,)]))
        if not repeats:
            break
    return min(attempts, key=lambda attempt: attempt[0])[1]


def _pair_off(
    ranked: Sequence[int], points: Sequence[int], met: Sequence[Collection[int]]
) -> list[Pair]:
    order = list(_halves_side_by_side(ranked, points))
    place = {seed: place for place, seed in enumerate(order)}

    def nearest_strangers(seed: int) -> list[int]:
        strangers = (other for other in order if other != seed and other not in met[seed])
        return sorted(strangers, key=lambda other: abs(place[other] - place[seed]))

    partners: Partners = {}
    waiting = order.copy()
    while waiting:
        seed = waiting.pop(0)
        if (other := next((each for each in waiting if each not in met[seed]), None)) is not None:
            waiting.remove(other)
            partners[seed], partners[other] = other, seed
    for seed in reversed(order):
        if seed not in partners:
            find_partner(seed, partners, nearest_strangers)
    pairs: list[Pair] = [(s, partners[s]) for s in order if place[partners.get(s, s)] > place[s]]
    return pairs + neighbours([seed for seed in order if seed not in partners])


def _halves_side_by_side(ranked: Sequence[int], points: Sequence[int]) -> Iterator[int]:
    """Among equal points the top half meets the bottom half. An odd one out moves down."""
    group: list[int] = []
    for _, equals in groupby(ranked, key=points.__getitem__):
        group += equals
        half = len(group) // 2
        for pair in zip(group[:half], group[half : 2 * half], strict=True):
            yield from pair
        group = group[2 * half :]

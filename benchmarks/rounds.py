"""Figures that are taken in interleaved rounds, since a shared machine's speed drifts."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from statistics import median

Figures = Mapping[str, float]


def tell_medians(rounds: int, measure: Callable[[], Figures]) -> None:
    """Any ratio belongs among a round's figures, so that the drift weighs on both sides alike."""
    taken: dict[str, list[float]] = defaultdict(list)
    for _ in range(rounds):
        for name, value in measure().items():
            taken[name].append(value)
    for name, values in taken.items():
        print(f"{name:52} {median(values):9.2f}   ({min(values):.2f} to {max(values):.2f})")

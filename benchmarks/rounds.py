"""Figures that are taken in interleaved rounds, since a shared machine's speed drifts."""

import json
import sys
from collections import defaultdict
from collections.abc import Callable, Mapping
from statistics import median

Figures = Mapping[str, float]


def tell_medians(rounds: int, measure: Callable[[], Figures]) -> None:
    """Any ratio belongs among a round's figures, so that the drift weighs on both sides alike."""
    taken: dict[str, list[float]] = defaultdict(list)
    for number in range(1, rounds + 1):
        figures = measure()
        for name, value in figures.items():
            taken[name].append(value)
        # A run that is cut short still leaves the rounds that it has finished.
        rounded = {name: round(value, 2) for name, value in figures.items()}
        print(f"round {number}: {json.dumps(rounded)}", file=sys.stderr)
    for name, values in taken.items():
        print(f"{name:60} {median(values):9.2f}   ({min(values):.2f} to {max(values):.2f})")

"""Judging an unfinished match by the game's own `estimate_for_bot`."""

from math import fsum, isfinite
from typing import Any, Final

from gamenight_server.bots.strategy import Situation
from gamenight_server.games.rules import AnyRules

EVEN: Final = 0.5
WIDEST_SWING: Final = 0.4
"""An estimate stays this close to even, so that none is as good as a win or as bad as a loss."""


class Estimator:
    """A game's scale is unknown, so a gain is measured against the greatest seen in this search."""

    def __init__(self, rules: AnyRules, situation: Situation[Any, Any, Any]) -> None:
        self._rules = rules
        self._seats = situation.seats
        self._at_first = self._estimate(situation.guess)
        self._greatest_gain = 0.0

    def worth(self, state: Any) -> list[float] | None:
        """Return None while no seat has gained on the others since the search began."""
        if (estimate := self._estimate(state)) == self._at_first:
            return None
        changes = [now - first for now, first in zip(estimate, self._at_first, strict=True)]
        common = fsum(changes) / self._seats if self._seats > 1 else 0
        gains = [change - common for change in changes]
        if not any(gains):
            return None
        self._greatest_gain = max(self._greatest_gain, *map(abs, gains))
        return [EVEN + WIDEST_SWING * gain / self._greatest_gain for gain in gains]

    def _estimate(self, state: Any) -> list[float]:
        estimate = list(self._rules.estimate_for_bot(state))
        if len(estimate) != self._seats or not all(map(isfinite, estimate)):
            raise ValueError("`estimate_for_bot` must give a finite number for each seat")
        return estimate

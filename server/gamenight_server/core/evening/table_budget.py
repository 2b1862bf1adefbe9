"""How many tables the tournaments, all together, may open or close before a flush.

No player pays for that out of a budget, and every table waits while a deal is made. So it is done
in short spells, each followed by a rest as long.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from math import inf
from typing import TypeVar

from gamenight_server.core.world.limits import TABLES_AT_ONCE, TABLES_SPELL_SECONDS

T = TypeVar("T")


class TableBudget:
    def __init__(self, clock: Callable[[], float]) -> None:
        self._clock = clock
        self._spells = self._left = 0
        self._seconds = 0.0
        self._rests_until = -inf

    def share_out(self, askers: Sequence[T]) -> list[T]:
        """Begin a spell if the rest is over. Returns the askers, with another first each spell."""
        rested = self._clock() >= self._rests_until
        self._spells += rested
        self._left, self._seconds = TABLES_AT_ONCE if rested else 0, 0.0
        first = self._spells % len(askers)
        return [*askers[first:], *askers[:first]]

    @property
    def allowed(self) -> bool:
        return self._left > 0 and self._seconds < TABLES_SPELL_SECONDS

    @contextmanager
    def running_one(self) -> Iterator[None]:
        began = self._clock()
        yield
        self._left -= 1
        self._seconds += (ended := self._clock()) - began
        self._rests_until = ended + self._seconds

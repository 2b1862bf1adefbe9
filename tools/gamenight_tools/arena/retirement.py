"""When a strategy has cost so much waiting that it plays no more."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Final

from gamenight_tools.arena.scoresheet import Finish

STRIKES_TO_RETIRE: Final = 5
REMEMBERED_MATCHES: Final = 20
_STRIKES: Final = ("timeout", "exit", "memory", "load")
"""These cost a new process. An exception or an illegal move costs nothing."""


@dataclass(frozen=True)
class Conduct:
    strikes: int = 0
    """A bit for each of its latest matches."""

    @property
    def retired(self) -> bool:
        return self.strikes.bit_count() >= STRIKES_TO_RETIRE

    def after(self, finish: Finish) -> "Conduct":
        if self.retired:
            return self
        return Conduct((self.strikes << 1 | (finish.forfeit in _STRIKES)) % 2**REMEMBERED_MATCHES)

    def through(self, finishes: Iterable[Finish]) -> "Conduct | None":
        """None if it played when it should have been retired, or the other way round."""
        conduct = self
        for finish in finishes:
            if conduct.retired != (finish.forfeit == "retired"):
                return None
            conduct = conduct.after(finish)
        return conduct

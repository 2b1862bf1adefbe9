"""When a strategy has cost so much waiting that it plays no more."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Final

from gamenight_tools.arena.scoresheet import Finish

STRIKES_TO_RETIRE: Final = 5
REMEMBERED_MATCHES: Final = 20
_STRIKES: Final = ("timeout", "exit", "memory", "disk", "load")
"""These forfeits cost a new process. An exception or an illegal move costs nothing."""


@dataclass(frozen=True)
class Strikes:
    recent: tuple[bool, ...] = ()
    """For each of the strategy's latest matches, this says whether it was a strike."""

    @property
    def retired(self) -> bool:
        return sum(self.recent) >= STRIKES_TO_RETIRE

    def after(self, finish: Finish) -> "Strikes":
        if self.retired:
            return self
        return Strikes((*self.recent, finish.forfeit in _STRIKES)[-REMEMBERED_MATCHES:])

    def after_all(self, finishes: Iterable[Finish]) -> "Strikes | None":
        """Return None if the strategy played while retired, or sat out while it was not."""
        strikes = self
        for finish in finishes:
            sat_out = finish.forfeit == "retired"
            if sat_out != strikes.retired:
                return None
            strikes = strikes.after(finish)
        return strikes

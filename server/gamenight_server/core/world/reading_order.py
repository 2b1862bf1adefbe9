"""Who is read next: all who are within their budget, and then a few of the others."""

from collections.abc import Callable
from heapq import heappop, heappush
from itertools import count
from typing import Final, Protocol

from gamenight_server.core.world.budgets import Budget, spend

SLICE_SECONDS: Final = 0.001
"""How long debtors are read before the server looks whether anyone else has spoken."""


class Reader(Protocol):
    budget: Budget

    def take_turn(self, now: float) -> None:
        """Carry out at most one command, and ask for another turn if there are more."""

    def fail(self) -> None:
        """That is raising an exception."""


class ReadingOrder:
    """Debt delays a reader only while others want the server, which never idles because of it."""

    def __init__(
        self, stopwatch: Callable[[], float], read_soon: Callable[[], None] = lambda: None
    ) -> None:
        self.debtors: dict[Reader, None] = {}
        """Those who wait in line."""
        self._stopwatch, self._read_soon = stopwatch, read_soon
        self._asking: dict[Reader, None] = {}
        self._line: list[tuple[float, int, Reader]] = []
        self._tickets = count()
        self._overrun = 0.0
        """How much longer debtors have been read than was their due."""
        self._began = 0.0
        self._turns: list[tuple[Budget, float]] = []
        """With the time at which each ended."""

    def ask(self, reader: Reader) -> None:
        if not self._asking:
            self._read_soon()
        self._asking[reader] = None

    def read(self, now: float) -> int:
        """Give one round of turns, and return how many. Call `charge` once they are answered."""
        self._turns = []
        if not (self._asking or self._line):
            return 0
        asking, self._asking = self._asking, {}
        while self._line and self._line[0][2].budget.even_at <= now:  # it has paid off meanwhile
            asking[self._next_in_line()] = None
        turns, stopwatch = self._turns, self._stopwatch
        self._began = stopwatch()
        alone = len(asking) == 1 and not self._line
        for reader in asking:
            if reader.budget.even_at <= now or alone:
                try:
                    reader.take_turn(now)
                except Exception:
                    reader.fail()
                turns.append((reader.budget, stopwatch()))
            elif reader not in self.debtors:
                self.debtors[reader] = None
                heappush(self._line, (reader.budget.even_at, next(self._tickets), reader))
        if self._line:
            self._read_debtors(now, others_wait=bool(turns))
        return len(turns)

    def charge(self, now: float) -> None:
        """Committing and writing are shared out in proportion to the commands' own times."""
        start = self._began
        if self._turns and (own_seconds := self._turns[-1][1] - start) > 0:
            spend(self._turns, start, (self._stopwatch() - start) / own_seconds, now)

    def _read_debtors(self, now: float, *, others_wait: bool) -> None:
        """The least in debt first. Beside others, debtors together get as much time as they."""
        time = self._stopwatch()
        until = time + (time - self._began - self._overrun if others_wait else SLICE_SECONDS)
        while self._line and time <= until:
            reader = self._next_in_line()
            try:
                reader.take_turn(now)
            except Exception:
                reader.fail()
            time = self._stopwatch()
            self._turns.append((reader.budget, time))
        self._overrun = max(time - until, 0)

    def _next_in_line(self) -> Reader:
        reader = heappop(self._line)[2]
        del self.debtors[reader]
        return reader

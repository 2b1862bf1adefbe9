"""Who is read next: all who are within their budget, and then a few of the others."""

from collections.abc import Callable
from heapq import heappop, heappush
from itertools import count
from typing import Final, Protocol

from gamenight_server.core.world.budgets import Budget

SLICE_SECONDS: Final = 0.001
"""How long debtors are read before the server looks whether anyone else has spoken."""


class Reader(Protocol):
    budget: Budget

    def parse(self, now: float) -> None: ...

    def dispatch(self) -> None:
        """Carry out at most one command, and ask for another turn if there are more."""

    def fail(self) -> None:
        """One of those two is raising an exception."""


class ReadingOrder:
    """Debt delays a reader only while others want the server, which never idles because of it."""

    def __init__(self, stopwatch: Callable[[], float]) -> None:
        self.debtors: dict[Reader, None] = {}
        """Those who wait in line."""
        self._stopwatch = stopwatch
        self._asking: dict[Reader, None] = {}
        self._line: list[tuple[float, int, Reader]] = []
        self._tickets = count()
        self._overrun = 0.0
        """How much longer debtors have been read than was their due."""
        self._began = self._parsed = 0.0
        self._turns: list[tuple[Budget, float]] = []
        """With the time at which each ended."""

    def ask(self, reader: Reader) -> None:
        self._asking[reader] = None

    def read(self, now: float) -> int:
        """Give one round of turns, and return how many. Call `charge` once they are answered."""
        self._turns = []
        if not (self._asking or self._line):
            return 0
        asking, self._asking = self._asking, {}
        self._began = self._stopwatch()
        alone, ahead = len(asking) == 1 and not self._line, []
        # One step for everybody, then the next: the processor's caches stay warm for each step,
        # which they do not when system calls, framing and rules take turns.
        for reader in asking:
            if alone or reader.budget.even_at <= now:
                ahead.append(reader)
                try:
                    reader.parse(now)
                except Exception:
                    reader.fail()
            elif reader not in self.debtors:
                self.debtors[reader] = None
                heappush(self._line, (reader.budget.even_at, next(self._tickets), reader))
        self._parsed = self._stopwatch()
        for reader in ahead:
            try:
                reader.dispatch()
            except Exception:
                reader.fail()
            self._turns.append((reader.budget, self._stopwatch()))
        if self._line:
            self._read_debtors(now, others_wait=bool(ahead))
        return len(self._turns)

    def charge(self, now: float) -> None:
        """Parsing, committing and writing are shared out in proportion to the commands' times."""
        start = self._parsed
        if self._turns and (own_seconds := self._turns[-1][1] - start) > 0:
            scale = (self._stopwatch() - self._began) / own_seconds
            for budget, end in self._turns:
                budget.spend((end - start) * scale, now)
                start = end

    def _read_debtors(self, now: float, *, others_wait: bool) -> None:
        """The least in debt first. Beside others, debtors together get as much time as they."""
        time = self._stopwatch()
        until = time + (time - self._began - self._overrun if others_wait else SLICE_SECONDS)
        while self._line and time <= until:
            reader = heappop(self._line)[2]
            del self.debtors[reader]
            try:
                reader.parse(now)
                reader.dispatch()
            except Exception:
                reader.fail()
            time = self._stopwatch()
            self._turns.append((reader.budget, time))
        self._overrun = max(time - until, 0)

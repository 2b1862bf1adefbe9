"""Who is read next: all who are within their budget, and then a few of the others."""

from collections.abc import Callable, Sequence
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
        asking, self._asking, self._turns = self._asking, {}, []
        self._began = self._stopwatch()
        solvent = [reader for reader in asking if reader.budget.even_at <= now]
        if len(solvent) < len(asking):
            self._line_up([reader for reader in asking if reader.budget.even_at > now])
        # One step for everybody, then the next: the processor's caches stay warm for each step,
        # which they do not when system calls, framing and rules take turns.
        self._parse(solvent, now)
        self._parsed = self._stopwatch()
        self._dispatch(solvent)
        if self._line:
            self._read_debtors(now, others_wait=bool(solvent))
        return len(self._turns)

    def charge(self, now: float) -> None:
        """Parsing, committing and writing are shared out in proportion to the commands' times."""
        start = self._parsed
        if self._turns and (own_seconds := self._turns[-1][1] - start) > 0:
            scale = (self._stopwatch() - self._began) / own_seconds
            for budget, end in self._turns:
                budget.spend((end - start) * scale, now)
                start = end

    def _line_up(self, debtors: Sequence[Reader]) -> None:
        for reader in debtors:
            if reader not in self.debtors:
                self.debtors[reader] = None
                heappush(self._line, (reader.budget.even_at, next(self._tickets), reader))

    def _read_debtors(self, now: float, *, others_wait: bool) -> None:
        """The least in debt first. Beside others, debtors together get as much time as they."""
        time = self._stopwatch()
        until = time + (time - self._began - self._overrun if others_wait else SLICE_SECONDS)
        while self._line and time <= until:
            turn = heappop(self._line)[2:]
            del self.debtors[turn[0]]
            self._parse(turn, now)
            self._dispatch(turn)
            time = self._turns[-1][1]
        self._overrun = max(time - until, 0)

    def _parse(self, readers: Sequence[Reader], now: float) -> None:
        for reader in readers:
            try:
                reader.parse(now)
            except Exception:
                reader.fail()

    def _dispatch(self, readers: Sequence[Reader]) -> None:
        turns, stopwatch = self._turns, self._stopwatch
        for reader in readers:
            try:
                reader.dispatch()
            except Exception:
                reader.fail()
            turns.append((reader.budget, stopwatch()))

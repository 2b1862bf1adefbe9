"""Who is read next: all who are within their budget, and then a few of the others."""

from collections.abc import Callable, Container
from heapq import heappop, heappush
from itertools import count
from typing import Final, Literal, Protocol, TypeAlias

from gamenight_server.core.world.budgets import Budget, Turn, spend

SLICE_SECONDS: Final = 0.001
"""How long debtors are read before the server looks whether anyone else has spoken."""

DiskState: TypeAlias = Literal["free", "syncing", "checkpointing"]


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
        self._uncommitted: list[Turn] = []
        self._unanswered: list[Turn] = []
        """The turns of the last commit."""
        self._commit_seconds = 0.0

    def ask(self, reader: Reader) -> None:
        if not self._asking:
            self._read_soon()
        self._asking[reader] = None

    def read(
        self, now: float, *, disk: DiskState = "free", plain_http: Container[object] = ()
    ) -> int:
        """Give one round of turns, and return how many.

        Until the disk is free no answer can leave, so debtors wait, lest theirs pile up. During a
        checkpoint every command waits, since it may need the tables. Plain HTTP needs neither.
        """
        if not (self._asking or self._line):
            return 0
        asking, self._asking = self._asking, {}
        while self._line and self._line[0][2].budget.even_at <= now:  # it has paid off meanwhile
            asking[self._next_in_line()] = None
        if disk == "checkpointing":
            self._asking = {reader: None for reader in asking if reader not in plain_http}
            asking = {reader: None for reader in asking if reader in plain_http}
        alone = len(asking) == 1 and not self._line
        alone = alone and (disk == "free" or next(iter(asking)) in plain_http)
        turns: list[Turn] = []
        stopwatch = self._stopwatch
        began = time = stopwatch()
        for reader in asking:
            if reader.budget.even_at <= now or alone:
                try:
                    reader.take_turn(now)
                except Exception:
                    reader.fail()
                start, time = time, stopwatch()
                turns.append((reader.budget, time - start))
            elif reader not in self.debtors:
                self.debtors[reader] = None
                heappush(self._line, (reader.budget.even_at, next(self._tickets), reader))
        if self._line and disk == "free":
            # Beside others, debtors together get as much time as they.
            turns += self._read_debtors(
                now, time - began - self._overrun if turns else SLICE_SECONDS
            )
        spend(turns, 1, now)
        self._uncommitted += turns
        return len(turns)

    def commit(self, commit: Callable[[], object]) -> None:
        """Make and time the commit of the turns so far."""
        self._unanswered, self._uncommitted = self._uncommitted, []
        began = self._stopwatch()
        commit()
        self._commit_seconds = self._stopwatch() - began

    def answer(self, deliver: Callable[[], object], now: float) -> None:
        """Send that commit's answers. Its turns share the time of both, by their own times."""
        began = self._stopwatch()
        deliver()
        turns, self._unanswered = self._unanswered, []
        if own_seconds := sum([seconds for _, seconds in turns]):
            spend(turns, (self._commit_seconds + self._stopwatch() - began) / own_seconds, now)

    def _read_debtors(self, now: float, seconds: float) -> list[Turn]:
        """The least in debt go first."""
        turns, time = [], self._stopwatch()
        until = time + seconds
        while self._line and time <= until:
            reader = self._next_in_line()
            try:
                reader.take_turn(now)
            except Exception:
                reader.fail()
            start, time = time, self._stopwatch()
            turns.append((reader.budget, time - start))
        self._overrun = max(time - until, 0)
        return turns

    def _next_in_line(self) -> Reader:
        reader = heappop(self._line)[2]
        del self.debtors[reader]
        return reader

"""Playing several legs at once, with the result of playing them one by one.

A leg depends on those before it only through who has retired. So it starts on what is known at
the time, and is accepted in its turn. If a retirement has since proved it wrong, it is replayed.
"""

import threading
from collections import defaultdict, deque
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import closing
from dataclasses import replace
from functools import partial
from typing import Any, Final, NamedTuple, TypeVar

from gamenight_tools.arena.contest import Contest, Leg
from gamenight_tools.arena.entrants import Entrant
from gamenight_tools.arena.isolation.scratch import Program
from gamenight_tools.arena.isolation.supervisor import Supervisor
from gamenight_tools.arena.players import FilePlayer
from gamenight_tools.arena.referee import Referee
from gamenight_tools.arena.retirement import Strikes
from gamenight_tools.arena.scoresheet import Scoresheet

T = TypeVar("T")

TICK_SECONDS: Final = 0.1


class _Attempt(NamedTuple):
    referee: Referee
    future: Future[None]


class Workers:
    """Runs jobs on threads, which mostly wait for strategies, until `stop()` is true."""

    def __init__(self, count: int, supervisor: Supervisor, stop: Callable[[], bool]) -> None:
        self._count = count
        self._supervisor = supervisor
        self._stop = stop
        self._running: set[Future[Any]] = set()
        self._strikes: defaultdict[Entrant, Strikes] = defaultdict(Strikes)

    def check_loading(self, contest: Contest, show: Callable[[int], None]) -> Contest:
        """Return the contest with a `load_failure` on each entrant whose file does not load."""
        waiting, checks = deque(contest.entrants), list[Future[Entrant]]()
        while (waiting or self._running) and not self._stop():
            while waiting and len(self._running) < self._count:
                checks.append(self._start(partial(self._checked, waiting.popleft(), contest)))
            self._wait()
            show(len(checks) - len(self._running))
        if self._stop():
            return contest
        return replace(contest, entrants=[check.result() for check in checks])

    def play(self, contest: Contest, show: Callable[[int], None]) -> list[Scoresheet]:
        """Return every leg's scoresheet in order or, after a stop, as much as was played."""
        legs, accepted, played = contest.legs(), list[Scoresheet](), 0
        ahead = deque[_Attempt]()
        try:
            while not self._stop():
                for sheet in self._take_finished(ahead, contest):
                    accepted.append(sheet)
                    played += len(sheet.finishes)
                while len(self._running) < self._count and (leg := next(legs, None)):
                    ahead.append(self._attempt(contest, leg))
                show(played + sum(len(referee.sheet.finishes) for referee, _ in ahead))
                if not ahead:
                    break
                self._wait()
        finally:
            for referee, _ in ahead:
                referee.stop()
        unfinished = [referee.sheet.snapshot() for referee, _ in ahead]
        return accepted + [sheet for sheet in unfinished if self._accept(sheet)]

    def _take_finished(self, ahead: deque[_Attempt], contest: Contest) -> Iterator[Scoresheet]:
        while ahead and ahead[0].future not in self._running:
            sheet = ahead.popleft().referee.sheet
            if self._accept(sheet):
                yield sheet
            else:
                ahead.appendleft(self._attempt(contest, sheet.leg))

    def _checked(self, entrant: Entrant, contest: Contest) -> Entrant:
        if not isinstance(entrant.source, Program):
            return entrant
        with closing(FilePlayer(entrant.source, contest, self._supervisor)) as player:
            return replace(entrant, load_failure=player.load())

    def _attempt(self, contest: Contest, leg: Leg) -> _Attempt:
        strikes = [self._strikes[entrant] for entrant in leg.seats]
        referee = Referee(contest, self._supervisor, leg, strikes)
        return _Attempt(referee, self._start(referee.play))

    def _accept(self, sheet: Scoresheet) -> bool:
        after = {}
        for seat, entrant in enumerate(sheet.leg.seats):
            strikes = self._strikes[entrant].after_all(each[seat] for each in sheet.finishes)
            if strikes is None:
                return False
            after[entrant] = strikes
        self._strikes.update(after)
        return True

    def _start(self, job: Callable[[], T]) -> Future[T]:
        """An executor would wait at exit, even for a plug-in's endless loop."""
        future = Future[T]()

        def work() -> None:
            try:
                future.set_result(job())
            except BaseException as error:
                future.set_exception(error)

        threading.Thread(target=work, daemon=True).start()
        self._running.add(future)
        return future

    def _wait(self) -> None:
        done, self._running = wait(self._running, TICK_SECONDS, FIRST_COMPLETED)
        for future in done:
            future.result()

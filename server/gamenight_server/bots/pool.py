"""Where house bots think: quick ones on the event loop, slow ones in other processes."""

import asyncio
import time
from collections import OrderedDict, deque
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Final

from gamenight_protocol.processes import usable_cores
from gamenight_server.bots.strategy import Situation, Strategy
from gamenight_server.bots.thinker import Answer
from gamenight_server.bots.worker import Worker, decide

QUICK_SLICE_SECONDS: Final = 0.001
"""How long quick bots have the event loop before it looks at the sockets again."""
DROPPED_SEARCH_SECONDS: Final = 1.0
"""How long one may go on. Most end sooner than a new process would start."""


@dataclass(frozen=True, slots=True, eq=False)
class _Job:
    strategy: Strategy
    situation: Situation[Any, Any, Any]
    answer: Answer
    match: int


class _Waiting(OrderedDict[int, deque[_Job]]):
    """Jobs by match. The matches take turns, however many bots each has."""

    def add(self, job: _Job) -> None:
        self.setdefault(job.match, deque()).append(job)

    def take(self) -> _Job:
        match, jobs = self.popitem(last=False)
        if len(jobs) > 1:
            self[match] = jobs
        return jobs.popleft()


class BotPool:
    """A `Thinker` for a running event loop. No process is started until a slow move needs it.

    `ProcessPoolExecutor` will not do: one dead worker breaks it for good, it waits for running
    searches at exit, and its workers outlive a parent that is killed.
    """

    def __init__(self, workers: int | None = None) -> None:
        if workers is None:
            workers = max(1, usable_cores() - 1)
        # A thread only waits on a worker's pipes, which not every event loop can do itself.
        self._threads = ThreadPoolExecutor(workers, thread_name_prefix="bots")
        # Last in, first out, so that a second process starts only while the first is busy.
        self._idle = [Worker() for _ in range(workers)]
        self._busy: dict[_Job, Worker] = {}
        self._dropped: dict[_Job, asyncio.TimerHandle] = {}
        self._quick, self._slow = _Waiting(), _Waiting()
        self._quick_due = False
        self._closed = False
        self._dismissed_cpu_seconds = 0.0

    def think(
        self,
        strategy: Strategy,
        situation: Situation[Any, Any, Any],
        answer: Answer,
        match: int = 0,
    ) -> None:
        if not self._closed:
            (self._slow if strategy.slow else self._quick).add(
                _Job(strategy, situation, answer, match)
            )
            self._start_jobs()

    def drop(self, match: int) -> None:
        self._quick.pop(match, None)
        self._slow.pop(match, None)
        for job, worker in self._busy.items():
            if job.match == match and job not in self._dropped:
                loop = asyncio.get_running_loop()
                self._dropped[job] = loop.call_later(DROPPED_SEARCH_SECONDS, worker.dismiss)

    def cpu_seconds(self) -> float:
        """What all the searching processes have used so far."""
        workers = (*self._idle, *self._busy.values())
        return self._dismissed_cpu_seconds + sum(worker.cpu_seconds() for worker in workers)

    def close(self) -> None:
        """Stop every search at once. Moves that are still owed are never answered."""
        self._closed = True
        self._quick.clear()
        self._threads.shutdown(wait=False, cancel_futures=True)
        for worker in (*self._idle, *self._busy.values()):
            worker.dismiss()

    def _start_jobs(self) -> None:
        loop = asyncio.get_running_loop()
        while self._slow and self._idle:
            job = self._slow.take()
            worker = self._busy[job] = self._idle.pop()
            self._threads.submit(self._search, loop, worker, job)
        if self._quick and not self._quick_due:
            self._quick_due = True
            loop.call_soon(self._think_quickly)

    def _think_quickly(self) -> None:
        until = time.perf_counter() + QUICK_SLICE_SECONDS
        try:
            while self._quick and time.perf_counter() < until:
                job = self._quick.take()
                job.answer(decide(job.strategy, job.situation))
        finally:
            self._quick_due = False
            if self._quick:
                self._start_jobs()

    def _search(self, loop: asyncio.AbstractEventLoop, worker: Worker, job: _Job) -> None:
        decision = worker.decide(job.strategy, job.situation)
        with suppress(RuntimeError):  # the loop has closed, so nobody wants the move
            loop.call_soon_threadsafe(self._finish, job, decision)

    def _finish(self, job: _Job, decision: object) -> None:
        if self._closed:
            return
        worker = self._busy.pop(job)
        if worker.dismissed:
            self._dismissed_cpu_seconds += worker.cpu_seconds()
            worker = Worker()
        self._idle.append(worker)
        self._start_jobs()
        if dismissal := self._dropped.pop(job, None):
            dismissal.cancel()
        else:
            job.answer(decision)

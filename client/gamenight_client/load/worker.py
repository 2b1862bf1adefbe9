"""One process of the generator: it seats its share of the tables, plays, and leaves."""

import asyncio
import gc
import random
import signal
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from math import inf
from time import perf_counter
from typing import Any, Literal, Protocol, TypeAlias

from gamenight_client.load.gauge import TICK_SECONDS, Effort, Gauge
from gamenight_client.load.plan import SLOWEST_CONNECTS_PER_SECOND, Plan
from gamenight_client.load.stage import Stage
from gamenight_client.load.table import Table
from gamenight_client.load.tally import Tally
from gamenight_client.process import fastest_loop, on_stop_signals

UPDATE_SECONDS = 0.25
TABLES_AT_ONCE = 32  # more would time our own queue of handshakes, not the server's
SEATING_SECONDS = 30.0
ANSWER_SECONDS = 5.0
LEAVING_SECONDS = 4.0

Order: TypeAlias = Literal["start", "stop"]
Step: TypeAlias = Literal["connecting", "seated", "playing", "leaving", "done"]


class Pipe(Protocol):
    """One end of a `multiprocessing.Pipe`, whose class differs on Windows."""

    def send(self, obj: Any) -> None: ...
    def recv(self) -> Any: ...
    def poll(self) -> bool: ...
    def close(self) -> None: ...


@dataclass(frozen=True)
class Update:
    step: Step
    tally: Tally
    """What has happened since the last update."""
    at_seconds: float | None
    """When that stretch began, counted from the start of the measured window."""
    seconds: float
    """The length of the measured window so far."""
    effort: Effort


def work(plan: Plan, index: int, workers: int, pipe: Pipe) -> None:
    gc.disable()  # see Gauge
    # A terminal signals all of its processes, but only the coordinator says when to stop.
    with on_stop_signals(signal.SIG_IGN), asyncio.Runner(loop_factory=fastest_loop) as runner:
        runner.run(Worker(plan, index, workers, pipe).run())


class Worker:
    def __init__(self, plan: Plan, index: int, workers: int, pipe: Pipe) -> None:
        self._pipe = pipe
        self._stage = Stage(plan)
        self._gauge = Gauge(self._stage)
        self._tables = [Table(table, self._stage) for table in plan.tables[index::workers]]
        self._drops_per_second = plan.workload.churn / workers
        self._first_drop_share = (index + 0.5) / workers
        self._spare_seconds = plan.workload.connections / workers / SLOWEST_CONNECTS_PER_SECOND
        self._step: Step = "connecting"
        self._updated_at = perf_counter()

    async def run(self) -> None:
        stage = self._stage
        async with asyncio.TaskGroup() as group:
            watch = group.create_task(self._keep_watch())
            seating = group.create_task(self._seat_everyone())
            await _until(lambda: stage.starts_at < inf or stage.over)
            churn = group.create_task(self._churn())
            await _until(lambda: stage.over)
            seating.cancel()
            churn.cancel()
            await self._finish()
            await self._leave()
            watch.cancel()
        self._report("done")

    async def _seat_everyone(self) -> None:
        stage, began = self._stage, perf_counter()
        ramp = stage.plan.workload.ramp

        async def seat(table: Table) -> None:
            share = table.plan.number / max(1, len(stage.plan.tables) - 1)
            await asyncio.sleep(max(0, began + ramp * share - perf_counter()))
            await table.sit_down()
            if ramp:
                table.start(perf_counter())

        if not await _each(self._tables, seat, ramp + SEATING_SECONDS + self._spare_seconds):
            stage.tally.error("seating:too_slow", "The clients took too long to get their seats.")
        self._report("seated")

    def _start(self) -> None:
        self._report("playing")
        self._gauge.start()
        self._stage.start()
        self._updated_at = self._stage.starts_at
        for table in self._tables:
            table.start(self._stage.starts_at)

    async def _churn(self) -> None:
        players = [player for table in self._tables for player in table.players]
        if not players or not self._drops_per_second:
            return
        due = self._stage.starts_at + self._first_drop_share / self._drops_per_second
        while True:
            await asyncio.sleep(max(0, due - perf_counter()))
            random.choice(players).drop()
            due += 1 / self._drops_per_second

    async def _finish(self) -> None:
        stage, deadline = self._stage, perf_counter() + ANSWER_SECONDS
        players = [player for table in self._tables for player in table.everyone]

        def settled() -> bool:
            return not stage.unanswered and not any(p.resuming or p.left_out for p in players)

        await _until(lambda: settled() or perf_counter() > deadline)
        if stage.unanswered:
            problem = f"Commands were still unanswered {ANSWER_SECONDS:g} s after the end."
            stage.tally.error("unanswered", problem, stage.unanswered)
        elif left_out := sum(player.left_out and player.client.connected for player in players):
            stage.tally.error("check:not_delivered", "A client was never told of a move.", left_out)
        stage.tally.counts["offline"] = sum(not player.client.connected for player in players)
        for table in self._tables:
            table.stop()
        stage.leaving = True
        self._report("leaving")

    async def _leave(self) -> None:
        if not await _each(self._tables, Table.leave, LEAVING_SECONDS + self._spare_seconds):
            problem = "Some clients could not leave. The server closes abandoned rooms by itself."
            self._stage.tally.error("not_left", problem)

    async def _keep_watch(self) -> None:
        while True:
            await self._gauge.tick()
            self._obey()
            if self._stretch(perf_counter()) > self._stretch(self._updated_at):
                self._report(self._step)

    def _obey(self) -> None:
        try:
            order: Order | None = self._pipe.recv() if self._pipe.poll() else None
        except (EOFError, OSError):  # the coordinator was killed
            order = "stop"
        if order == "stop":
            self._stage.stop()
        elif order == "start" and not self._stage.over:
            self._start()

    def _stretch(self, moment: float) -> int:
        origin = self._stage.starts_at if self._stage.starts_at < inf else 0
        return int((moment - origin) / UPDATE_SECONDS)

    def _report(self, step: Step) -> None:
        stage, now = self._stage, perf_counter()
        at = self._updated_at - stage.starts_at if stage.starts_at < inf else None
        seconds = max(0, max(min(now, stage.ends_at), stage.last_answer_at) - stage.starts_at)
        with suppress(OSError):
            self._pipe.send(Update(step, stage.tally, at, seconds, self._gauge.effort))
        stage.tally.clear()
        self._step, self._updated_at = step, now


async def _until(condition: Callable[[], bool]) -> None:
    while not condition():
        await asyncio.sleep(TICK_SECONDS)


async def _each(
    tables: Sequence[Table], job: Callable[[Table], Awaitable[None]], seconds: float
) -> bool:
    """Do a job for each table, a few at a time. Whether all were done in time."""
    waiting = iter(tables)

    async def take_turns() -> None:
        for table in waiting:
            await job(table)

    try:
        async with asyncio.timeout(seconds), asyncio.TaskGroup() as group:
            for _ in range(TABLES_AT_ONCE):
                group.create_task(take_turns())
    except TimeoutError:
        return False
    return True

"""One process of the generator: it seats its share of the rooms, plays, and leaves."""

import asyncio
import gc
import signal
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from math import inf
from queue import SimpleQueue
from time import perf_counter
from typing import Any, Literal, TypeAlias

from gamenight_client.process import fastest_loop, on_stop_signals
from gamenight_protocol.processes import claim_pipes
from gamenight_tools.load import channel
from gamenight_tools.load.clients.tables import Tables
from gamenight_tools.load.clients.waiting import until
from gamenight_tools.load.clients.worker_state import WorkerState
from gamenight_tools.load.guests.crowd import Crowd
from gamenight_tools.load.self_monitor import SelfMonitor, Utilisation
from gamenight_tools.load.stats import Stats
from gamenight_tools.load.workload import SLOWEST_CONNECTS_PER_SECOND, RunPlan

UPDATE_SECONDS = 0.25
SEATING_SECONDS = 30.0
SLOWEST_GUESTS_PER_SECOND = 25  # They share one address, and so one budget for their hellos.
ANSWER_SECONDS = 5.0
LEAVING_SECONDS = 4.0

Order: TypeAlias = Literal["start", "stop"]
Phase: TypeAlias = Literal["connecting", "seated", "playing", "leaving", "done"]


@dataclass(frozen=True)
class Update:
    phase: Phase
    stats: Stats
    """The stats cover the time since the last update."""
    at_seconds: float | None
    """That time began this long after the measured window opened."""
    seconds: float
    """The measured window has lasted this long so far."""
    utilisation: Utilisation


def work() -> None:
    """Run a worker process. The coordinator sends its assignment first, and then orders."""
    gc.disable()  # SelfMonitor collects instead.
    from_coordinator, to_coordinator = claim_pipes()
    # A service manager may signal every process, but only the coordinator says when to stop.
    with on_stop_signals(signal.SIG_IGN), asyncio.Runner(loop_factory=fastest_loop) as runner:
        inbox = SimpleQueue[Any]()
        channel.receive_in_thread(from_coordinator, inbox.put)
        if assignment := inbox.get():
            plan, index, workers = assignment
            report = partial(channel.send, to_coordinator)
            runner.run(Worker(plan, index, workers, inbox, report).run())
    with suppress(OSError):
        to_coordinator.close()


class Worker:
    def __init__(
        self,
        plan: RunPlan,
        index: int,
        workers: int,
        orders: SimpleQueue[Order | None],
        send: Callable[[Update], None],
    ) -> None:
        self._orders = orders
        self._send = send
        self._shared = WorkerState(plan)
        self._monitor = SelfMonitor(self._shared)
        self._clients = (Crowd if plan.workload.guests else Tables)(self._shared, index, workers)
        slowest = SLOWEST_GUESTS_PER_SECOND if plan.workload.guests else SLOWEST_CONNECTS_PER_SECOND
        self._spare_seconds = plan.workload.connections / workers / slowest
        self._phase: Phase = "connecting"
        self._updated_at = perf_counter()

    async def run(self) -> None:
        shared = self._shared
        async with asyncio.TaskGroup() as group:
            watch = group.create_task(self._monitor_and_report())
            seating = group.create_task(self._seat_everyone())
            await until(lambda: shared.starts_at < inf or shared.over)
            play = group.create_task(self._clients.play())
            await until(lambda: shared.over)
            seating.cancel()
            play.cancel()
            await self._clients.finish(ANSWER_SECONDS)
            shared.leaving = True
            self._report("leaving")
            await self._leave()
            watch.cancel()
        self._report("done")

    async def _seat_everyone(self) -> None:
        shared = self._shared
        seconds = shared.plan.workload.ramp + SEATING_SECONDS + self._spare_seconds
        if not await _in_time(self._clients.seat(), seconds):
            shared.stats.error("seating:too_slow", "The clients took too long to get their seats.")
        self._report("seated")

    def _start(self) -> None:
        self._report("playing")
        self._monitor.start()
        self._shared.start()
        self._updated_at = self._shared.starts_at
        self._clients.start()

    async def _leave(self) -> None:
        if not await _in_time(self._clients.leave(), LEAVING_SECONDS + self._spare_seconds):
            problem = "Some clients could not leave. The server closes abandoned rooms by itself."
            self._shared.stats.error("not_left", problem)

    async def _monitor_and_report(self) -> None:
        while True:
            await self._monitor.tick()
            self._handle_order()
            if self._interval(perf_counter()) > self._interval(self._updated_at):
                self._report(self._phase)

    def _handle_order(self) -> None:
        if self._orders.empty():
            return
        # None means that the coordinator was killed.
        if self._orders.get() in ("stop", None):
            self._shared.stop()
        elif not self._shared.over:
            self._start()

    def _interval(self, moment: float) -> int:
        origin = self._shared.starts_at if self._shared.starts_at < inf else 0
        return int((moment - origin) / UPDATE_SECONDS)

    def _report(self, phase: Phase) -> None:
        shared, now = self._shared, perf_counter()
        at = self._updated_at - shared.starts_at if shared.starts_at < inf else None
        seconds = max(0, max(min(now, shared.ends_at), shared.last_answer_at) - shared.starts_at)
        self._send(Update(phase, shared.stats, at, seconds, self._monitor.utilisation))
        shared.stats.clear()
        self._phase, self._updated_at = phase, now


async def _in_time(job: Awaitable[None], seconds: float) -> bool:
    try:
        await asyncio.wait_for(job, seconds)
    except TimeoutError:
        return False
    return True

"""One process of the generator: it seats its share of the rooms, plays, and leaves."""

import asyncio
import gc
import random
import signal
from collections.abc import Awaitable, Callable, Sequence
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
from gamenight_tools.load.clients.room import LoadRoom
from gamenight_tools.load.clients.worker_state import WorkerState
from gamenight_tools.load.self_monitor import TICK_SECONDS, SelfMonitor, Utilisation
from gamenight_tools.load.stats import Stats
from gamenight_tools.load.workload import SLOWEST_CONNECTS_PER_SECOND, RunPlan

UPDATE_SECONDS = 0.25
ROOMS_AT_ONCE = 32  # With more, we would time our own queue of handshakes.
SEATING_SECONDS = 30.0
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
        self._rooms = [LoadRoom(room, self._shared) for room in plan.rooms[index::workers]]
        self._drops_per_second = plan.workload.churn / workers
        self._first_drop_share = (index + 0.5) / workers
        self._spare_seconds = plan.workload.connections / workers / SLOWEST_CONNECTS_PER_SECOND
        self._phase: Phase = "connecting"
        self._updated_at = perf_counter()

    async def run(self) -> None:
        shared = self._shared
        async with asyncio.TaskGroup() as group:
            watch = group.create_task(self._monitor_and_report())
            seating = group.create_task(self._seat_everyone())
            await _until(lambda: shared.starts_at < inf or shared.over)
            churn = group.create_task(self._churn())
            await _until(lambda: shared.over)
            seating.cancel()
            churn.cancel()
            await self._finish()
            await self._leave()
            watch.cancel()
        self._report("done")

    async def _seat_everyone(self) -> None:
        shared, began = self._shared, perf_counter()
        ramp = shared.plan.workload.ramp

        async def seat(room: LoadRoom) -> None:
            share = room.plan.number / max(1, len(shared.plan.rooms) - 1)
            await asyncio.sleep(max(0, began + ramp * share - perf_counter()))
            await room.seat_clients()
            if ramp:
                room.start(perf_counter())

        if not await _each(self._rooms, seat, ramp + SEATING_SECONDS + self._spare_seconds):
            shared.stats.error("seating:too_slow", "The clients took too long to get their seats.")
        self._report("seated")

    def _start(self) -> None:
        self._report("playing")
        self._monitor.start()
        self._shared.start()
        self._updated_at = self._shared.starts_at
        for room in self._rooms:
            room.start(self._shared.starts_at)

    async def _churn(self) -> None:
        players = [player for room in self._rooms for player in room.players]
        if not players or not self._drops_per_second:
            return
        due = self._shared.starts_at + self._first_drop_share / self._drops_per_second
        while True:
            await asyncio.sleep(max(0, due - perf_counter()))
            random.choice(players).drop()
            due += 1 / self._drops_per_second

    async def _finish(self) -> None:
        shared, began = self._shared, perf_counter()
        players = [player for room in self._rooms for player in room.everyone]

        def settled() -> bool:
            return not any(
                each.unanswered or each.stopwatch.resuming or each.stopwatch.left_out
                for each in players
            )

        await _until(lambda: settled() or perf_counter() > began + ANSWER_SECONDS / 2)
        for player in players:
            player.ask_again()
        await _until(lambda: settled() or perf_counter() > began + ANSWER_SECONDS)
        online = [player for player in players if player.link.connected]
        if unanswered := sum(player.unanswered for player in players):
            problem = f"Commands were still unanswered {ANSWER_SECONDS:g} s after the end."
            shared.stats.error("unanswered", problem, unanswered)
        elif left_out := sum(player.stopwatch.left_out for player in online):
            problem = "A client was never told of a move."
            shared.stats.error("check:not_delivered", problem, left_out)
        shared.stats.counts["offline"] = len(players) - len(online)
        for room in self._rooms:
            room.stop()
        shared.leaving = True
        self._report("leaving")

    async def _leave(self) -> None:
        if not await _each(self._rooms, LoadRoom.leave, LEAVING_SECONDS + self._spare_seconds):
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


async def _until(condition: Callable[[], bool]) -> None:
    while not condition():
        await asyncio.sleep(TICK_SECONDS)


async def _each(
    rooms: Sequence[LoadRoom], job: Callable[[LoadRoom], Awaitable[None]], seconds: float
) -> bool:
    """Do a job for each room, a few at a time. Return whether all were done in time."""
    waiting = iter(rooms)

    async def take_turns() -> None:
        for room in waiting:
            await job(room)

    try:
        async with asyncio.timeout(seconds), asyncio.TaskGroup() as group:
            for _ in range(ROOMS_AT_ONCE):
                group.create_task(take_turns())
    except TimeoutError:
        return False
    return True

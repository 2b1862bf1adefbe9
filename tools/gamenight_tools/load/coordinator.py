"""The worker processes of a run, and the sum of what they report."""

import math
import subprocess
import time
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from queue import Empty, SimpleQueue
from typing import IO

from gamenight_client.process import on_stop_signals
from gamenight_protocol.processes import spawn_python
from gamenight_tools.load import channel
from gamenight_tools.load.self_monitor import Utilisation
from gamenight_tools.load.server_metrics import MetricsScraper, ServerFigures
from gamenight_tools.load.stats import Stats, Timings
from gamenight_tools.load.worker import UPDATE_SECONDS, Order, Phase, Update, work
from gamenight_tools.load.workload import RunPlan

MAX_INTERVALS = 120
SILENCE_AFTER_STOP_SECONDS = 10.0


@dataclass
class Interval:
    """An interval of the measured window."""

    moves: int = 0
    errors: int = 0
    latency: Timings = field(default_factory=Timings)


@dataclass
class Run:
    """All that is known of a run so far."""

    interval_seconds: float = UPDATE_SECONDS
    intervals: defaultdict[int, Interval] = field(default_factory=lambda: defaultdict(Interval))
    stats: Stats = field(default_factory=Stats)
    utilisation: dict[int, Utilisation] = field(default_factory=dict)
    """The keys are the workers' indexes."""
    phase: Phase = "connecting"
    started_at: float | None = None
    seconds: float = 0
    interrupted: bool = False
    server: ServerFigures | None = None
    server_note: str | None = None
    """This says why some or all of the server's figures are missing."""

    @property
    def bytes_per_second(self) -> float:
        return self.stats.counts["bytes"] / self.seconds if self.seconds else 0

    def add(self, worker: int, update: Update) -> None:
        self.stats.add(update.stats)
        self.utilisation[worker] = update.utilisation
        self.seconds = max(self.seconds, update.seconds)
        if update.at_seconds is not None:
            # What trails in after the end belongs to the last interval.
            at = min(update.at_seconds, max(0, update.seconds - UPDATE_SECONDS / 2))
            part = self.intervals[int(at / self.interval_seconds)]
            part.moves += update.stats.moves.total()
            part.errors += update.stats.errors.total()
            part.latency.update(update.stats.latency)


@dataclass
class _WorkerProcess:
    index: int
    process: subprocess.Popen[bytes]
    pipe: IO[bytes]
    phase: Phase = "connecting"


class Coordinator:
    """Fills in `run` as the workers report. Ctrl-C ends the run early, and in good order."""

    def __init__(self, plan: RunPlan, run: Run, on_progress: Callable[[], None]) -> None:
        self._plan = plan
        self._run = run
        self._on_progress = on_progress
        self._workers: list[_WorkerProcess] = []
        self._inbox = SimpleQueue[tuple[_WorkerProcess, Update | None]]()
        self._scraper = MetricsScraper(plan.target)
        self._heard_at = time.monotonic()
        updates = plan.workload.seconds / UPDATE_SECONDS
        run.interval_seconds = UPDATE_SECONDS * math.ceil(updates / MAX_INTERVALS)

    def run(self) -> None:
        try:
            with on_stop_signals(self._interrupt):
                self._start_workers()
                while busy := [worker for worker in self._workers if worker.phase != "done"]:
                    self._listen()
                    self._advance(busy)
                    self._on_progress()
                self._run.server, self._run.server_note = self._scraper.result()
        finally:
            self._end_workers()

    def _start_workers(self) -> None:
        count = self._plan.workers
        for index in range(count):
            process = spawn_python(work)
            assert process.stdin
            assert process.stdout
            worker = _WorkerProcess(index, process, process.stdin)
            self._workers.append(worker)
            channel.receive_in_thread(process.stdout, partial(self._enqueue, worker))
        # A large plan fills the pipe until its worker has started, so all are started first.
        for worker in self._workers:
            channel.send(worker.pipe, (self._plan, worker.index, count))

    def _enqueue(self, worker: _WorkerProcess, update: Update | None) -> None:
        self._inbox.put((worker, update))

    def _listen(self) -> None:
        """Wait a moment for an update, and take all those that have arrived."""
        with suppress(Empty):
            self._record(*self._inbox.get(timeout=UPDATE_SECONDS))
        for _ in range(self._inbox.qsize()):
            self._record(*self._inbox.get())

    def _record(self, worker: _WorkerProcess, update: Update | None) -> None:
        if worker.phase == "done":
            return
        self._heard_at = time.monotonic()
        if update is None:
            self._lose(worker, "A worker process of the generator died.")
        else:
            worker.phase = update.phase
            self._run.add(worker.index, update)

    def _advance(self, workers: list[_WorkerProcess]) -> None:
        run = self._run
        fatal = run.stats.errors["strategy"] or run.stats.errors["worker_lost"]
        nobody_got_a_seat = self._all_at("seated") and not run.stats.counts["seated"]
        if run.phase == "leaving":
            if time.monotonic() - self._heard_at > SILENCE_AFTER_STOP_SECONDS:
                for worker in workers:
                    self._lose(worker, "A worker process of the generator did not stop.")
        elif run.interrupted or fatal or nobody_got_a_seat:
            self._heard_at, run.phase = time.monotonic(), "leaving"
            self._scraper.stop()
            self._broadcast("stop")
        elif run.phase == "connecting" and self._all_at("seated"):
            run.phase, run.started_at = "playing", time.time() + self._plan.lead_seconds
            self._scraper.start(self._plan.lead_seconds, self._plan.workload.seconds)
            self._broadcast("start")
        elif run.started_at and time.time() > run.started_at + self._plan.workload.seconds:
            self._heard_at, run.phase = time.monotonic(), "leaving"

    def _all_at(self, phase: Phase) -> bool:
        return all(worker.phase == phase for worker in self._workers)

    def _broadcast(self, order: Order) -> None:
        for worker in self._workers:
            channel.send(worker.pipe, order)

    def _lose(self, worker: _WorkerProcess, why: str) -> None:
        worker.phase = "done"
        worker.process.kill()
        self._run.stats.error("worker_lost", why)

    def _interrupt(self, *_: object) -> None:
        self._run.interrupted = True

    def _end_workers(self) -> None:
        for worker in self._workers:
            with suppress(OSError):
                worker.pipe.close()  # A worker that is still playing then leaves its rooms.
        for worker in self._workers:
            with suppress(subprocess.TimeoutExpired):
                worker.process.wait(SILENCE_AFTER_STOP_SECONDS)
            worker.process.kill()
            worker.process.wait()

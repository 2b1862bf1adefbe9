"""The worker processes of a run, and the sum of what they report."""

import math
import multiprocessing
import signal
import time
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from multiprocessing.connection import wait
from multiprocessing.process import BaseProcess
from typing import Any

from gamenight_client.load.gauge import Effort
from gamenight_client.load.plan import Plan
from gamenight_client.load.tally import Tally, Timings
from gamenight_client.load.worker import UPDATE_SECONDS, Order, Step, Update, work
from gamenight_client.process import on_stop_signals

MOST_SLICES = 120
SILENCE_AFTER_STOP_SECONDS = 10.0


@dataclass
class Slice:
    """A stretch of the measured window."""

    moves: int = 0
    latency: Timings = field(default_factory=Timings)


@dataclass
class Run:
    """All that is known of a run so far."""

    slice_seconds: float = UPDATE_SECONDS
    slices: defaultdict[int, Slice] = field(default_factory=lambda: defaultdict(Slice))
    tally: Tally = field(default_factory=Tally)
    efforts: dict[int, Effort] = field(default_factory=dict)
    """By worker."""
    step: Step = "connecting"
    started_at: float | None = None
    seconds: float = 0
    interrupted: bool = False

    def add(self, worker: int, update: Update) -> None:
        self.tally.add(update.tally)
        self.efforts[worker] = update.effort
        self.seconds = max(self.seconds, update.seconds)
        if update.at_seconds is not None:
            # What trails in after the end belongs to the last slice.
            at = min(update.at_seconds, max(0, update.seconds - UPDATE_SECONDS / 2))
            part = self.slices[int(at / self.slice_seconds)]
            part.moves += update.tally.moves.total()
            part.latency.update(update.tally.latency)


@dataclass
class _Member:
    index: int
    process: BaseProcess
    pipe: Any
    step: Step = "connecting"


class Crew:
    """Fills in `run` as the workers report. Ctrl-C ends the run early, and in good order."""

    def __init__(self, plan: Plan, run: Run, on_progress: Callable[[Run], None]) -> None:
        self._plan = plan
        self._run = run
        self._on_progress = on_progress
        self._members: list[_Member] = []
        self._heard_at = time.monotonic()
        updates = plan.workload.seconds / UPDATE_SECONDS
        run.slice_seconds = UPDATE_SECONDS * math.ceil(updates / MOST_SLICES)

    def work(self) -> None:
        try:
            with on_stop_signals(self._interrupt):
                self._hire()
                while busy := [member for member in self._members if member.step != "done"]:
                    self._listen(busy)
                    self._direct(busy)
                    self._on_progress(self._run)
        finally:
            self._dismiss()

    def _hire(self) -> None:
        context = multiprocessing.get_context("spawn")
        workers = min(self._plan.workload.workers, len(self._plan.tables))
        for index in range(workers):
            ours, theirs = context.Pipe()
            process = context.Process(target=work, args=(self._plan, index, workers, theirs))
            # Inherited, so that a Ctrl-C cannot catch a worker before it has set this itself.
            with on_stop_signals(signal.SIG_IGN):
                process.start()
            theirs.close()
            self._members.append(_Member(index, process, ours))

    def _listen(self, members: list[_Member]) -> None:
        ready = wait([member.pipe for member in members], UPDATE_SECONDS)
        for member in (member for member in members if member.pipe in ready):
            self._heard_at = time.monotonic()
            try:
                update: Update = member.pipe.recv()
            except (EOFError, OSError):
                self._lose(member, "A worker process of the generator died.")
            else:
                member.step = update.step
                self._run.add(member.index, update)

    def _direct(self, members: list[_Member]) -> None:
        run = self._run
        doomed = run.tally.errors["strategy"] or run.tally.errors["worker_lost"]
        nobody_got_a_seat = self._all_at("seated") and not run.tally.counts["seated"]
        if run.step == "leaving":
            if time.monotonic() - self._heard_at > SILENCE_AFTER_STOP_SECONDS:
                for member in members:
                    self._lose(member, "A worker process of the generator did not stop.")
        elif run.interrupted or doomed or nobody_got_a_seat:
            self._heard_at, run.step = time.monotonic(), "leaving"
            self._order("stop")
        elif run.step == "connecting" and self._all_at("seated"):
            run.step, run.started_at = "playing", time.time() + self._plan.lead_seconds
            self._order("start")
        elif run.started_at and time.time() > run.started_at + self._plan.workload.seconds:
            self._heard_at, run.step = time.monotonic(), "leaving"

    def _all_at(self, step: Step) -> bool:
        return all(member.step == step for member in self._members)

    def _order(self, order: Order) -> None:
        for member in self._members:
            with suppress(OSError):
                member.pipe.send(order)

    def _lose(self, member: _Member, why: str) -> None:
        member.step = "done"
        member.process.kill()
        self._run.tally.error("worker_lost", why)

    def _interrupt(self, *_: object) -> None:
        self._run.interrupted = True

    def _dismiss(self) -> None:
        for member in self._members:
            member.pipe.close()  # which tells a worker that is still at it to leave its rooms
        for member in self._members:
            member.process.join(SILENCE_AFTER_STOP_SECONDS)
            member.process.kill()

"""Where house bots think: quick ones on the event loop, slow ones in other processes."""

import asyncio
import os
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from queue import LifoQueue
from typing import Any, Final

from gamenight_server.bots.strategy import Situation, Strategy
from gamenight_server.bots.thinker import Answer
from gamenight_server.bots.worker import Worker, decide

MOST_WORKERS_BY_DEFAULT: Final = 4


class BotPool:
    """A `Thinker` for a running event loop. No process is started until a slow move needs it.

    `ProcessPoolExecutor` will not do: one dead worker breaks it for good, it waits for running
    searches at exit, and its workers outlive a parent that is killed.
    """

    def __init__(self, workers: int | None = None) -> None:
        if workers is None:
            spare_cores = (os.cpu_count() or 1) - 1
            workers = max(1, min(spare_cores, MOST_WORKERS_BY_DEFAULT))
        # A thread only waits on a worker's pipes, which not every event loop can do itself.
        self._threads = ThreadPoolExecutor(workers, thread_name_prefix="bots")
        self._workers = [Worker() for _ in range(workers)]
        # Last in, first out, so that a second process starts only while the first is busy.
        self._idle: LifoQueue[Worker] = LifoQueue()
        for worker in self._workers:
            self._idle.put(worker)
        self._closed = False

    def think(
        self, strategy: Strategy, situation: Situation[Any, Any, Any], answer: Answer
    ) -> None:
        if self._closed:
            return
        loop = asyncio.get_running_loop()
        if strategy.slow:
            self._threads.submit(self._ask_a_worker, loop, strategy, situation, answer)
        else:
            loop.call_soon(self._deliver, answer, decide(strategy, situation))

    def close(self) -> None:
        """Stop every search at once. Moves that are still owed are never answered."""
        self._closed = True
        self._threads.shutdown(wait=False, cancel_futures=True)
        for worker in self._workers:
            worker.dismiss()

    def _ask_a_worker(
        self,
        loop: asyncio.AbstractEventLoop,
        strategy: Strategy,
        situation: Situation[Any, Any, Any],
        answer: Answer,
    ) -> None:
        worker = self._idle.get()
        decision = worker.decide(strategy, situation)
        self._idle.put(worker)
        with suppress(RuntimeError):  # the loop has closed, so nobody wants the move
            loop.call_soon_threadsafe(self._deliver, answer, decision)

    def _deliver(self, answer: Answer, decision: object) -> None:
        if not self._closed:
            answer(decision)

"""One worker's rooms of programs: it seats them, cuts their lines, and checks how they ended."""

import asyncio
import random
from time import perf_counter

from gamenight_tools.load.clients.room import LoadRoom
from gamenight_tools.load.clients.waiting import each_in_turn, until
from gamenight_tools.load.clients.worker_state import WorkerState


class Tables:
    def __init__(self, shared: WorkerState, index: int, workers: int) -> None:
        self._shared = shared
        self._rooms = [LoadRoom(room, shared) for room in shared.plan.rooms[index::workers]]
        self._drops_per_second = shared.plan.workload.churn / workers
        self._first_drop_share = (index + 0.5) / workers

    async def seat(self) -> None:
        shared, began = self._shared, perf_counter()
        ramp = shared.plan.workload.ramp

        async def seat(room: LoadRoom) -> None:
            share = room.plan.number / max(1, len(shared.plan.rooms) - 1)
            await asyncio.sleep(max(0, began + ramp * share - perf_counter()))
            await room.seat_clients()
            if ramp:
                room.start(perf_counter())

        await each_in_turn(self._rooms, seat)

    def start(self) -> None:
        for room in self._rooms:
            room.start(self._shared.starts_at)

    async def play(self) -> None:
        """The rooms play by themselves, so all that is left to do is `--churn`."""
        players = [player for room in self._rooms for player in room.players]
        if not players or not self._drops_per_second:
            return
        due = self._shared.starts_at + self._first_drop_share / self._drops_per_second
        while True:
            await asyncio.sleep(max(0, due - perf_counter()))
            random.choice(players).drop()
            due += 1 / self._drops_per_second

    async def finish(self, patience_seconds: float) -> None:
        shared, began = self._shared, perf_counter()
        players = [player for room in self._rooms for player in room.everyone]

        def settled() -> bool:
            return not any(
                each.unanswered or each.stopwatch.resuming or each.stopwatch.left_out
                for each in players
            )

        await until(lambda: settled() or perf_counter() > began + patience_seconds / 2)
        for player in players:
            player.ask_again()
        await until(lambda: settled() or perf_counter() > began + patience_seconds)
        online = [player for player in players if player.link.connected]
        if unanswered := sum(player.unanswered for player in players):
            problem = f"Commands were still unanswered {patience_seconds:g} s after the end."
            shared.stats.error("unanswered", problem, unanswered)
        elif left_out := sum(player.stopwatch.left_out for player in online):
            problem = "A client was never told of a move."
            shared.stats.error("check:not_delivered", problem, left_out)
        shared.stats.counts["offline"] = len(players) - len(online)
        for room in self._rooms:
            room.stop()

    async def leave(self) -> None:
        await each_in_turn(self._rooms, LoadRoom.leave)

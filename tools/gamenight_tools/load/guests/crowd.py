"""One worker's guests: they arrive, play, do what else guests do, and go home."""

import asyncio
import random
from collections.abc import Callable, Mapping
from functools import partial
from time import perf_counter

from gamenight_protocol.errors import GamenightError
from gamenight_protocol.limits import REHEARSAL_KEY
from gamenight_protocol.options import spell
from gamenight_tools.load.clients.room import note_failure_to_connect
from gamenight_tools.load.clients.waiting import each_in_turn, until
from gamenight_tools.load.clients.worker_state import WorkerState
from gamenight_tools.load.guests.guest import NAME_PREFIX, Guest, Party
from gamenight_tools.load.guests.pace import Pace
from gamenight_tools.load.workload import RoomPlan, Workload

HABITS: Mapping[Callable[[Guest], None], float] = {
    Guest.chat: 120,
    partial(Guest.sleep, seconds=10): 300,
}
"""What a guest does besides playing, and once in how many seconds on average."""
GATHERING_SECONDS = 7
"""A quick match that has not filled its table starts within this time."""


class Crowd:
    def __init__(self, shared: WorkerState, index: int, workers: int) -> None:
        plan, workload = shared.plan, shared.plan.workload
        assert workload.pace
        self._shared, self._workload = shared, workload
        self._numbers = range(index, workload.clients, workers)
        self._pace = Pace(shared, workload.pace * len(self._numbers) / workload.clients)
        tables = {room.game: _form_values(workload, room) for room in reversed(plan.rooms)}
        beat_seconds = workload.clients / workload.pace
        self._party = Party(shared, self._pace, tables, beat_seconds, not workload.everyone)
        self._games = [room.game for room in plan.rooms for _ in range(room.clients)]
        self.guests: list[Guest] = []
        self._host: Guest | None = None
        """The first guest of all gives the orders, and never sleeps, so the rehearsal lasts."""
        self._warm_up: asyncio.Task[None] | None = None

    async def seat(self) -> None:
        workload, began = self._workload, perf_counter()
        if workload.ramp:
            self._warm_up = asyncio.create_task(self._live())

        async def arrive(number: int) -> None:
            due = began + workload.ramp * number / workload.clients
            await asyncio.sleep(max(0, due - perf_counter()))
            await self._admit(number)

        await each_in_turn(self._numbers, arrive)
        self._party.all_arrived = True
        for guest in self.guests:
            guest.look_soon()
        if not workload.everyone:
            deadline = perf_counter() + GATHERING_SECONDS
            players = [guest for guest in self.guests if not guest.entrant]
            await until(lambda: perf_counter() > deadline or all(g.has_played for g in players))
        entrants = [guest for guest in self.guests if guest.entrant]
        await until(lambda: all(guest.has_entered for guest in entrants))

    def start(self) -> None:
        if self._warm_up:
            self._warm_up.cancel()
        if self._host and self._workload.tournament:
            self._host.take(self._host.sheet.offer("start"))
        elif self._host and self._workload.everyone:
            key = self._shared.plan.target.password or REHEARSAL_KEY
            order = {"key": key, "order": "everyone", "subject": self._host.game}
            self._host.send({"type": "admin", **order})

    async def play(self) -> None:
        await self._live()

    async def finish(self, patience_seconds: float) -> None:
        stats, deadline = self._shared.stats, perf_counter() + patience_seconds
        if self._warm_up:
            self._warm_up.cancel()
        awaited = [(guest.link, id) for guest in self.guests for id in guest.link.unanswered]

        def unanswered() -> int:
            return sum(id in link.unanswered for link, id in awaited)

        await until(lambda: not unanswered() or perf_counter() > deadline)
        if count := unanswered():
            problem = f"Commands were still unanswered {patience_seconds:g} s after the end."
            stats.error("unanswered", problem, count)
        for guest in self.guests:
            if guest.move_due is not None:
                stats.latency.record(perf_counter() - guest.move_due)
            stats.counts["offline"] += not (guest.link.connected or guest.asleep)

    async def leave(self) -> None:
        """Nobody need leave a room, since the server deletes the whole rehearsal."""
        for guest in self.guests:
            guest.go_home()

    async def _admit(self, number: int) -> None:
        shared, began = self._shared, perf_counter()
        name, entrant = f"{NAME_PREFIX}{shared.tag}-{number}", number < self._workload.tournament
        guest = Guest(name, self._party, self._games[number], entrant=entrant)
        try:
            await guest.link.open()
        except GamenightError as error:
            note_failure_to_connect(shared.stats, error)
            return
        shared.stats.connect.record(perf_counter() - began)
        shared.stats.counts["seated"] += 1
        self.guests.append(guest)
        if number == 0:
            self._host = guest
            if entrant:
                self._announce_tournament(guest)
        guest.look_soon()

    def _announce_tournament(self, host: Guest) -> None:
        plan = self._shared.plan
        game = next(game.name for game in plan.games if game.min_seats <= 2 <= game.max_seats)
        options = next((_options(room) for room in plan.rooms if room.game == game), {})
        values = {"game": game, "format": "swiss", **options}
        host.send({"type": "submit", "form": "tournament", "values": values})

    async def _live(self) -> None:
        def share_arrived() -> float:
            return max(len(self.guests), 1) / len(self._numbers)

        async with asyncio.TaskGroup() as group:
            group.create_task(self._pace.run(share_arrived))
            for habit, seconds in HABITS.items():
                group.create_task(self._keep_up(habit, seconds))

    async def _keep_up(self, habit: Callable[[Guest], None], seconds: float) -> None:
        due = perf_counter()
        while True:
            due += random.expovariate(len(self._numbers) / seconds)
            await asyncio.sleep(max(0, due - perf_counter()))
            # During the ramp the lot may fall on someone who has yet to arrive.
            if (index := random.randrange(len(self._numbers))) < len(self.guests):
                guest = self.guests[index]
                if guest is not self._host and guest.link.connected and not guest.asleep:
                    habit(guest)


def _options(room: RoomPlan) -> dict[str, str]:
    return {name: spell(value) for name, value in room.options.items()}


def _form_values(workload: Workload, room: RoomPlan) -> dict[str, str]:
    """With no flags this is nothing, as when a guest just taps Quick match."""
    values = _options(room)
    if workload.players or workload.bots:
        values["players"] = str(room.seats)
    if workload.bots:
        values |= {"bots": str(room.seats - room.clients), "level": room.level}
    return values

"""One room of a load test: its clients connect, take their seats, and leave."""

import errno
from time import perf_counter

from gamenight_client.connection.errors import CannotConnect
from gamenight_protocol.commands import Create, Join
from gamenight_protocol.errors import GamenightError, Refused
from gamenight_protocol.text import printable
from gamenight_tools.load.clients.checks import Results
from gamenight_tools.load.clients.player import LoadPlayer
from gamenight_tools.load.clients.schedule import Schedule
from gamenight_tools.load.clients.worker_state import WorkerState
from gamenight_tools.load.stats import Stats
from gamenight_tools.load.workload import RoomPlan

OUT_OF_SOCKETS = "connect:generator_out_of_sockets"
_OUR_OWN_LIMITS = (errno.EMFILE, errno.ENFILE, errno.EADDRNOTAVAIL, errno.ENOBUFS)


class LoadRoom:
    def __init__(self, plan: RoomPlan, shared: WorkerState) -> None:
        self.plan = plan
        self.shared = shared
        self.players: list[LoadPlayer] = []
        self.everyone: list[LoadPlayer] = []
        """This holds the players and the spectators."""
        self._seated = self._started = False
        self._results = Results(plan.game, shared.stats.error)
        self._schedule = Schedule(shared.plan.interval_seconds)

    async def seat_clients(self) -> None:
        """Connect, open the room and start its first match, with whoever gets through."""
        try:
            for _ in range(self.plan.clients):
                if player := await self._connect():
                    self.players.append(player)
            if self.players:
                await self._open_room()
        except GamenightError as error:
            self.shared.stats.error(f"seating:{_cause(error)}", error)

    def start(self, now: float) -> None:
        """Begin to play, out of step with the other rooms so that the moves arrive evenly."""
        if self._seated and not self._started:
            self._started = True
            share = self.plan.number / len(self.shared.plan.rooms)
            self._schedule.next_due = now + share * (self._schedule.interval_seconds or 0)
            for player in self.players:
                player.play()

    def stop(self) -> None:
        """End the play. Moves that were due and never made count with the wait that they had."""
        for player in self.players:
            player.give_up()
        shared, schedule = self.shared, self._schedule
        overdue = shared.ends_at - max(schedule.next_due, shared.starts_at, schedule.resumed_at)
        if schedule.interval_seconds and overdue > 0:
            missed = shared.stats.latency.record_backlog(overdue, schedule.interval_seconds)
            shared.stats.counts["missed_moves"] += missed

    async def leave(self) -> None:
        for player in reversed(self.everyone):
            await player.leave()

    async def _connect(self) -> LoadPlayer | None:
        name = f"load-{self.shared.tag}-{self.plan.number}-{len(self.everyone)}"
        player = LoadPlayer(
            name, self.shared, self.plan, self._schedule, self._results, self.everyone
        )
        began = perf_counter()
        try:
            await player.connect()
        except GamenightError as error:
            note_failure_to_connect(self.shared.stats, error)
            return None
        self.shared.stats.connect.record(perf_counter() - began)
        self.everyone.append(player)
        return player

    async def _open_room(self) -> None:
        owner, *guests = self.players
        create = Create(
            self.plan.game,
            options=self.plan.options,
            seats=self.plan.seats,
            bots=self.plan.seats - len(self.players),
            level=self.plan.level,
            turn_seconds=self.shared.plan.turn_seconds,
            unlisted=True,
            practice=True,
        )
        await owner.link.request(create)
        assert owner.room
        code = owner.room.room
        for guest in guests:
            await guest.link.request(Join(code))
        for player in self.players:
            await player.get_ready()
        self._seated = True
        self.shared.stats.counts["seated"] += len(self.players)
        for _ in range(self.plan.spectators):
            if spectator := await self._connect():
                await spectator.watch(code)
                self.shared.stats.counts["seated"] += 1


def note_failure_to_connect(stats: Stats, error: GamenightError) -> None:
    if isinstance(error.__cause__, OSError) and error.__cause__.errno in _OUR_OWN_LIMITS:
        stats.error(OUT_OF_SOCKETS, error.__cause__)
    else:
        stats.error(f"connect:{_cause(error)}", error)


def _cause(error: GamenightError) -> str:
    if isinstance(error, CannotConnect):
        return error.obstacle
    return printable(error.code) if isinstance(error, Refused) else "connection_ended"

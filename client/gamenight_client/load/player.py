"""One simulated client: it moves when its room's schedule says, and times what comes back."""

import asyncio
from collections import deque
from collections.abc import Awaitable
from contextlib import suppress
from time import perf_counter

from gamenight_client.bots.autoplay import should_get_ready, was_overtaken
from gamenight_client.bots.strategy import StrategyFailed
from gamenight_client.connection.client import Client
from gamenight_client.connection.errors import Interrupted
from gamenight_client.connection.events import Event, Pledged, Reconnected, Reconnecting
from gamenight_client.load.checks import Results, SeatCheck
from gamenight_client.load.schedule import Move, Schedule
from gamenight_client.load.worker_state import WorkerState
from gamenight_protocol.errors import GamenightError, Refused
from gamenight_protocol.messages import Error, Left, State
from gamenight_protocol.records import Result
from gamenight_protocol.text import printable

PAUSE_AFTER_REFUSAL_SECONDS = 0.1


class LoadPlayer:
    def __init__(
        self, client: Client, shared: WorkerState, schedule: Schedule, results: Results
    ) -> None:
        self.client = client
        self._shared = shared
        self._schedule = schedule
        self._results = results
        self._stats = shared.stats
        self._check = SeatCheck(self._stats.error)
        self._move: Move | None = None
        self._undelivered: deque[Move] = deque()
        self._unheard_of: Move | None = None
        self._dropped_at: float | None = None
        self._latest: Event | None = None
        self._watched_room: str | None = None
        client.observers.append(self._observe)
        schedule.listeners.append(self._expect)

    @property
    def resuming(self) -> bool:
        """Whether it is on its way back from a drop of our own making."""
        return self._dropped_at is not None

    @property
    def left_out(self) -> bool:
        """Whether it has been sent no state since someone else in its room moved."""
        return self._unheard_of is not None and not self._unheard_of.refused

    async def play(self) -> None:
        """Move and get ready until the run is over. A spectator is never asked for either."""
        try:
            async for event in self.client:
                # A move brings several events. Answering each with a move would let them pile up.
                if event is not self._latest or self._shared.over:
                    continue
                if self.client.my_turn:
                    await self._take_turn()
                elif should_get_ready(self.client):
                    await self._get_ready()
                elif isinstance(event, Reconnected) and self._watched_room and not self.client.room:
                    await self._watch_again(self._watched_room)
        except StrategyFailed as failure:
            self._stats.error("strategy", failure)
        except GamenightError as error:
            self._stats.error("connection_ended", error)

    async def watch(self, room: str) -> None:
        self._watched_room = room
        await self.client.watch(room)

    def drop(self) -> None:
        if self.client.connected and self._dropped_at is None:
            self._dropped_at = perf_counter()
            self._stats.counts["drops"] += 1
            self.client.drop()

    def give_up(self) -> None:
        """The run is over: a move without an answer has taken at least this long."""
        if self._move and self._check.moving:
            self._stats.latency.record(perf_counter() - self._move.due)

    async def _get_ready(self) -> None:
        try:
            await self._await_answer(self.client.ready())
        except Refused as refusal:
            await self._refused(refusal)

    async def _watch_again(self, room: str) -> None:
        """A server keeps a program's seat across a lost connection, but not its place to watch."""
        try:
            with suppress(Interrupted):  # the next reconnection tries once more
                await self.client.watch(room)
        except Refused as refusal:
            await self._refused(refusal)

    async def _take_turn(self) -> None:
        asked = self.client.state
        due = self._schedule.claim_slot()
        if due is not None and (wait := due - perf_counter()) > 0:
            await asyncio.sleep(wait)
        state = self.client.state or asked  # a race goes on meanwhile; a reconnection has none yet
        if state is None or not state.legal or self._shared.over:
            return
        began = perf_counter()
        action = self._shared.choose(state)
        now = perf_counter()
        self._shared.thinking_seconds += now - began
        self._move = move = Move(now if due is None else min(due, now))
        for expect in self._schedule.listeners:
            expect(move)
        self._check.moving = True
        try:
            await self._await_answer(self.client.act(action, state))
        except Refused as refusal:
            move.refused, self._check.moving = True, False
            if not was_overtaken(self.client, state, refusal):
                await self._refused(refusal)
        else:
            self._check.accepted()
            self._check.moving = False

    async def _await_answer(self, command: Awaitable[None]) -> None:
        self._shared.unanswered += 1
        try:
            await command
        finally:
            self._shared.unanswered -= 1

    async def _refused(self, refusal: Refused) -> None:
        self._stats.error(f"refused:{printable(refusal.code)}", refusal)
        await asyncio.sleep(PAUSE_AFTER_REFUSAL_SECONDS)

    def _expect(self, move: Move) -> None:
        if move is not self._move and self.client.connected and self.client.room:
            self._undelivered.append(move)
            self._unheard_of = move

    def _observe(self, event: Event) -> None:
        self._latest = event
        if self._shared.leaving:
            return
        match event:
            case State():
                self._see(event, perf_counter())
            case Pledged():
                self._check.pledge = event
            case Reconnecting():
                self._undelivered.clear()
                self._unheard_of = None
                if self._dropped_at is None:
                    self._stats.error("connection_dropped", event.reason)
            case Reconnected():
                self._resumed()
            case Left():
                self._stats.error("put_out", f"A client lost its room: {printable(event.reason)}.")
            case Error():
                self._stats.error(f"refused:{printable(event.code)}", printable(event.message))

    def _see(self, state: State, now: float) -> None:
        self._unheard_of = None
        if state.seat is not None and self._check.see(state) and self._move:
            self._answered(self._move, now)
        else:
            self._delivered(now)
        if state.result:
            self._undelivered.clear()
            if self._results.add(state.match, state.result):
                self._count_match(state, state.result, now)

    def _count_match(self, state: State, result: Result, now: float) -> None:
        if result.aborted:
            self._stats.error("match_aborted", printable(result.aborted))
        elif state.withdrawn:
            reason = printable(state.withdrawn[0].reason)
            self._stats.error("withdrawn", f"A seat withdrew: {reason}.")
        elif now >= self._shared.starts_at:
            self._stats.matches[self._results.game] += 1

    def _delivered(self, now: float) -> None:
        # A state does not name its move, but each move brings one state, and in order.
        while self._undelivered:
            move = self._undelivered.popleft()
            if not move.refused:
                if move.due >= self._shared.starts_at:
                    self._stats.delivery.record(self._age(move, now))
                return

    def _answered(self, move: Move, now: float) -> None:
        if move.due < self._shared.starts_at:
            self._stats.counts["warmup_moves"] += 1
            return
        if move.due > self._schedule.resumed_at:
            self._shared.last_answer_at = now
        self._stats.moves[self._results.game] += 1
        if self._dropped_at is None:
            self._stats.latency.record(self._age(move, now))

    def _age(self, move: Move, now: float) -> float:
        # The wait that our own churn causes is resume time, and not the server's latency.
        return now - max(move.due, self._schedule.resumed_at)

    def _resumed(self) -> None:
        if self.client.room is None and self._watched_room is None:
            self._stats.error("check:seat_lost", "A player came back to find its seat gone.")
        if self._dropped_at is not None:
            self._schedule.resumed_at = perf_counter()
            self._stats.resume.record(self._schedule.resumed_at - self._dropped_at)
            self._dropped_at = None

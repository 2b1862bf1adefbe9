"""One simulated client: it moves when its table's schedule says, and times what comes back."""

import asyncio
from collections import deque
from collections.abc import Awaitable
from contextlib import suppress
from dataclasses import dataclass
from time import perf_counter
from typing import TYPE_CHECKING

from gamenight_client.autoplay import should_get_ready, was_overtaken
from gamenight_client.client import Client
from gamenight_client.errors import Interrupted
from gamenight_client.events import Event, Pledged, Reconnected, Reconnecting
from gamenight_client.load.checks import SeatCheck
from gamenight_client.strategy import StrategyFailed
from gamenight_protocol.errors import GamenightError, Refused
from gamenight_protocol.messages import Error, Left, State
from gamenight_protocol.text import printable

if TYPE_CHECKING:
    from gamenight_client.load.table import Table

PAUSE_AFTER_REFUSAL_SECONDS = 0.1


@dataclass(slots=True)
class Move:
    due: float
    refused: bool = False


class Player:
    def __init__(self, client: Client, table: "Table") -> None:
        self.client = client
        self._table = table
        self._stage = table.stage
        self._tally = table.stage.tally
        self._check = SeatCheck(self._tally.error)
        self._move: Move | None = None
        self._undelivered: deque[Move] = deque()
        self._unheard_of: Move | None = None
        self._dropped_at: float | None = None
        self._latest: Event | None = None
        client.observers.append(self._observe)

    @property
    def resuming(self) -> bool:
        """Whether it is on its way back from a drop of our own making."""
        return self._dropped_at is not None

    @property
    def left_out(self) -> bool:
        """Whether it has been sent no state since someone else at its table moved."""
        return self._unheard_of is not None and not self._unheard_of.refused

    async def play(self) -> None:
        """Move and get ready until the run is over. A spectator is never asked for either."""
        try:
            async for event in self.client:
                # A move brings several events. Answering each with a move would let them pile up.
                if event is not self._latest or self._stage.over:
                    continue
                if self.client.my_turn:
                    await self._take_turn()
                elif should_get_ready(self.client):
                    await self.get_ready()
                elif isinstance(event, Reconnected) and self._has_lost_sight():
                    await self._watch_again()
        except StrategyFailed as failure:
            self._tally.error("strategy", failure)
        except GamenightError as error:
            self._tally.error("connection_ended", error)

    async def get_ready(self) -> None:
        try:
            await self._await_answer(self.client.ready())
        except Refused as refusal:
            await self._refused(refusal)

    def drop(self) -> None:
        if self.client.connected and self._dropped_at is None:
            self._dropped_at = perf_counter()
            self._tally.counts["drops"] += 1
            self.client.drop()

    def expect(self, move: Move) -> None:
        """Someone else at the table is making this move."""
        if self.client.connected and self.client.room:
            self._undelivered.append(move)
            self._unheard_of = move

    def give_up(self) -> None:
        """The run is over: a move without an answer has taken at least this long."""
        if self._move and self._check.moving:
            self._tally.latency.record(perf_counter() - self._move.due)

    def _has_lost_sight(self) -> bool:
        """A server keeps a program's seat across a lost connection, but not its place to watch."""
        return self.client.room is None and self not in self._table.players

    async def _watch_again(self) -> None:
        try:
            with suppress(Interrupted):  # the next reconnection tries once more
                await self.client.watch(self._table.code)
        except Refused as refusal:
            await self._refused(refusal)

    async def _take_turn(self) -> None:
        asked = self.client.state
        due = self._table.claim_slot()
        if due is not None and (wait := due - perf_counter()) > 0:
            await asyncio.sleep(wait)
        state = self.client.state or asked  # a race goes on meanwhile; a reconnection has none yet
        if state is None or not state.legal or self._stage.over:
            return
        began = perf_counter()
        action = self._stage.choose(state)
        now = perf_counter()
        self._stage.thinking_seconds += now - began
        self._move = move = Move(now if due is None else min(due, now))
        self._table.announce(move, self)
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
        self._stage.unanswered += 1
        try:
            await command
        finally:
            self._stage.unanswered -= 1

    async def _refused(self, refusal: Refused) -> None:
        self._tally.error(f"refused:{printable(refusal.code)}", refusal)
        await asyncio.sleep(PAUSE_AFTER_REFUSAL_SECONDS)

    def _observe(self, event: Event) -> None:
        self._latest = event
        if self._stage.leaving:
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
                    self._tally.error("connection_dropped", event.reason)
            case Reconnected():
                self._resumed()
            case Left():
                self._tally.error("put_out", f"A client lost its room: {printable(event.reason)}.")
            case Error():
                self._tally.error(f"refused:{printable(event.code)}", printable(event.message))

    def _see(self, state: State, now: float) -> None:
        self._unheard_of = None
        if state.seat is not None and self._check.see(state) and self._move:
            self._answered(self._move, now)
        else:
            self._delivered(now)
        if state.result:
            self._undelivered.clear()
            self._table.finished(state, state.result)

    def _delivered(self, now: float) -> None:
        # A state does not name its move, but each move brings one state, and in order.
        while self._undelivered:
            move = self._undelivered.popleft()
            if not move.refused:
                if move.due >= self._stage.starts_at:
                    self._tally.delivery.record(self._age(move, now))
                return

    def _answered(self, move: Move, now: float) -> None:
        if move.due < self._stage.starts_at:
            self._tally.counts["warmup_moves"] += 1
            return
        if move.due > self._table.resumed_at:
            self._stage.last_answer_at = now
        self._tally.moves[self._table.plan.game] += 1
        if self._dropped_at is None:
            self._tally.latency.record(self._age(move, now))

    def _age(self, move: Move, now: float) -> float:
        # The wait that our own churn causes is resume time, and not the server's latency.
        return now - max(move.due, self._table.resumed_at)

    def _resumed(self) -> None:
        if self.client.room is None and self in self._table.players:
            self._tally.error("check:seat_lost", "A player came back to find its seat gone.")
        if self._dropped_at is not None:
            self._table.resumed_at = perf_counter()
            self._tally.resume.record(self._table.resumed_at - self._dropped_at)
            self._dropped_at = None

"""One simulated client: it moves and gets ready as its room's schedule says.

A move costs no task, no future and no `id`: the `turn` in the next state is its answer. Only when
that answer is in doubt is the move sent again, with an `id`, to hear what the server says of it.
"""

import asyncio
import secrets
from collections.abc import Coroutine, Sequence
from contextlib import suppress
from time import perf_counter

from gamenight_client.bots.autoplay import seat_of, was_overtaken
from gamenight_client.bots.strategy import StrategyFailed
from gamenight_client.connection.errors import Interrupted
from gamenight_client.connection.events import Event, Pledged, Reconnected, Reconnecting
from gamenight_client.connection.link import ALREADY_DONE
from gamenight_protocol.commands import Act, Leave, Ready, Watch
from gamenight_protocol.errors import ErrorCode, GamenightError, Refused
from gamenight_protocol.messages import Error, Left, Room, State, Welcome
from gamenight_protocol.text import printable
from gamenight_tools.load.clients.checks import Results, SeatCheck
from gamenight_tools.load.clients.schedule import Move, Schedule
from gamenight_tools.load.clients.stopwatch import Stopwatch
from gamenight_tools.load.clients.worker_state import WorkerState
from gamenight_tools.load.workload import RoomPlan

PAUSE_AFTER_REFUSAL_SECONDS = 0.1
TIMER_STEP_SECONDS = 0.001


class LoadPlayer:
    def __init__(
        self,
        name: str,
        shared: WorkerState,
        plan: RoomPlan,
        schedule: Schedule,
        results: Results,
        everyone: Sequence["LoadPlayer"],
    ) -> None:
        self.link = shared.link(name, self._receive)
        self.room: Room | None = None
        self.stopwatch = Stopwatch(results.game, shared, schedule)
        self._name = name
        self._shared = shared
        self._schedule = schedule
        self._results = results
        self._deadlines = plan.deadlines
        self._audience = () if plan.private_turns else everyone
        """These are all sent a state for each of our moves."""
        self._stats = shared.stats
        self._check = SeatCheck(self._stats.error, deadlines=plan.deadlines)
        self._state: State | None = None
        self._move: Move | None = None
        """This move was sent, and is neither shown nor refused yet."""
        self._cut_off: Move | None = None
        """This move was under way when the connection dropped."""
        self._must_get_ready = False
        self._may_send = False
        """A client may send once play has begun, unless it is waiting for a timer."""
        self._watched_room: str | None = None
        self._tasks: set[asyncio.Task[None]] = set()

    @property
    def unanswered(self) -> bool:
        pledge, room = self._check.pledge, self.room
        readying = self._must_get_ready and pledge and room and pledge.commitment == room.commitment
        return bool(self._move or readying) and not self.link.ended

    async def connect(self) -> None:
        await self.link.open()
        self._spawn(self._listen())

    async def get_ready(self) -> None:
        assert self.room
        await self.link.request(self._pledge(self.room))

    async def watch(self, room: str) -> None:
        self._watched_room = room
        await self.link.request(Watch(room))

    def play(self) -> None:
        """Move and get ready until the run is over. A spectator is never asked for either."""
        self._may_send = True
        self._send_next()

    def drop(self) -> None:
        if self.link.connected and not self.stopwatch.resuming:
            self.stopwatch.cut()
            self.link.drop()

    def ask_again(self) -> None:
        """Find out whether a move that no state has shown is lost, or only late."""
        if self._move and self.link.connected:
            self._spawn(self._repeat(self._move))

    def give_up(self) -> None:
        if self._move:
            self.stopwatch.unanswered(self._move)

    async def leave(self) -> None:
        with suppress(GamenightError):  # It is in no room, or has lost the server for good.
            try:
                await self.link.request(Leave())
            except Interrupted:
                await self.link.request(Leave())
        for task in self._tasks:
            task.cancel()
        await self.link.close()

    def _receive(self, event: Event) -> None:
        if self._shared.leaving:
            return
        if isinstance(event, State):
            self._on_state(event)
        else:
            self._on_event(event)
        if self._may_send:
            self._send_next()

    def _on_state(self, state: State) -> None:
        now, move = perf_counter(), self._move
        self._state = state
        if move and state.match != move.asked.match:
            self._lost(move)  # The server has carried out the `ready` that followed it.
        shown = state.seat is not None and self._check.see(state, self._move is not None)
        if shown and move:
            self._move = None
            self.stopwatch.answered(move, now)
        else:
            self.stopwatch.delivered(now)
        if state.result:
            self.stopwatch.ended(state, self._results.add(state.match, state.result), now)

    def _on_event(self, event: Event) -> None:
        match event:
            case Room():
                seat = seat_of(event, self._name) if event.phase == "waiting" else None
                self.room, self._must_get_ready = event, seat is not None and not seat.ready
            case Welcome():
                self._name, self.room, self._must_get_ready = event.name, None, False
            case Reconnecting():
                self._cut_off = self._move
                self.stopwatch.dropped(event.reason)
            case Reconnected():
                self._resume()
            case Left():
                self.room, self._state, self._must_get_ready = None, None, False
                self._stats.error("put_out", f"A client lost its room: {printable(event.reason)}.")
            case Error():
                self._refused(Refused(event.code, printable(event.message)))

    def _send_next(self) -> None:
        state = self._state
        if state and state.legal and not (self._move or self._must_get_ready or self._shared.over):
            due = self._schedule.claim_slot()
            # We wake early, or the loop's coarse timer would count as the server's delay.
            if due is not None and (wait := due - perf_counter() - TIMER_STEP_SECONDS) > 0:
                self._may_send = False
                asyncio.get_running_loop().call_later(wait, self._wake, due)
            else:
                self._act(state, due)
        elif (
            self._must_get_ready and self.room and not self._check.pledge and not self._shared.over
        ):
            self.link.post(self._pledge(self.room))

    def _wake(self, due: float) -> None:
        self._may_send = True
        state = self._state  # In a race, the state may have changed during the wait.
        if state and state.legal and not (self._must_get_ready or self._shared.over):
            self._act(state, due)
        else:
            self._send_next()

    def _act(self, state: State, due: float | None) -> None:
        shared, began = self._shared, perf_counter()
        try:
            command = Act(state.match, state.turn, shared.choose(state))
            now = perf_counter()
            self.link.post(command)
        except GamenightError as failure:
            cause = "strategy" if isinstance(failure, StrategyFailed) else "connection_ended"
            self._stats.error(cause, failure)
            self._may_send = False
            return
        shared.note_thought(now - began)
        due = now if due is None else due
        self._move = move = Move(command, state, min(due, now), due >= shared.starts_at)
        for other in self._audience:
            if other is not self and other.room and other.link.connected:
                other.stopwatch.expect(move)

    def _pledge(self, room: Room) -> Ready:
        # The server keeps the first entropy that it gets for a commitment, so we must as well.
        pledge = self._check.pledge
        if pledge is None or pledge.commitment != room.commitment:
            pledge = self._check.pledge = Pledged(room.commitment, secrets.token_bytes(32))
        return Ready(pledge.commitment, pledge.entropy)

    def _refused(self, refusal: Refused) -> None:
        if self._deadlines and self._came_late(refusal):
            return
        move, self._move = self._move, None
        if move:
            move.refused = True
            if was_overtaken(self._state, move.asked, refusal):
                return
        elif self._must_get_ready:
            self._check.pledge = None
        self._stats.error(f"refused:{printable(refusal.code)}", refusal)
        if self._may_send:
            self._may_send = False
            asyncio.get_running_loop().call_later(PAUSE_AFTER_REFUSAL_SECONDS, self.play)

    def _came_late(self, refusal: Refused) -> bool:
        """Whether a deadline overtook a move. The `turn` that it raised stands for the answer."""
        match_is_over = self._state and self._state.result and not self._move
        return refusal.code == ErrorCode.STALE_TURN or bool(
            match_is_over and refusal.code in ALREADY_DONE
        )

    def _lost(self, move: Move) -> None:
        problem = f"A move in match {move.asked.match} was neither shown nor refused."
        self._stats.error("check:move_lost", problem)
        self._move, move.refused = None, True

    def _resume(self) -> None:
        self.stopwatch.resumed()
        # The move is repeated even if the new state shows it, since the server must refuse a copy.
        if move := self._move or self._cut_off:
            move.resent = True
            self._spawn(self._repeat(move))
        if self._move and self._state and self._state.result:  # The match ended without it.
            self._move.refused, self._move = True, None
        if self.room:
            if self._must_get_ready and self._check.pledge:
                self.link.post(self._pledge(self.room))
        elif self._watched_room:
            self._spawn(self._watch_again(self._watched_room))
        else:
            self._state = None
            self._stats.error("check:seat_lost", "A player came back to find its seat gone.")

    async def _repeat(self, move: Move) -> None:
        try:
            await self.link.request(move.command)
        except Refused as refusal:
            if self._move is not move:
                return
            if refusal.code in ALREADY_DONE and not was_overtaken(self._state, move.asked, refusal):
                self._lost(move)
            else:
                self._refused(refusal)
        except GamenightError:
            return  # `_listen` reports the error.
        else:
            if self._move is move or not move.resent:
                self._lost(move)
        if self._may_send:
            self._send_next()

    async def _watch_again(self, room: str) -> None:
        """A server keeps a program's seat across a lost connection, but not its place to watch."""
        try:
            await self.watch(room)
        except Refused as refusal:
            self._refused(refusal)
        except GamenightError:
            pass  # The next reconnection tries again.

    async def _listen(self) -> None:
        try:
            await self.link.run()
        finally:
            if not self._shared.leaving:
                self._stats.error("connection_ended", self.link.ended)

    def _spawn(self, job: Coroutine[None, None, None]) -> None:
        self._tasks.add(task := asyncio.create_task(job))
        task.add_done_callback(self._tasks.discard)

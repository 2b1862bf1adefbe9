"""One client's timings and counts: its moves, the others' moves, and its way back from a cut."""

from collections import deque
from time import perf_counter

from gamenight_protocol.messages import State
from gamenight_protocol.text import printable
from gamenight_tools.load.clients.schedule import Move, Schedule
from gamenight_tools.load.clients.worker_state import WorkerState


class Stopwatch:
    def __init__(self, game: str, shared: WorkerState, schedule: Schedule) -> None:
        self._game = game
        self._shared = shared
        self._schedule = schedule
        self._stats = shared.stats
        self._undelivered: deque[Move] = deque()
        self._awaited_move: Move | None = None
        self._cut_at: float | None = None

    @property
    def resuming(self) -> bool:
        """The client is reconnecting after a drop by `--churn`."""
        return self._cut_at is not None

    @property
    def left_out(self) -> bool:
        """The client has been sent no state since someone else in its room moved."""
        return self._awaited_move is not None and not self._awaited_move.refused

    def expect(self, move: Move) -> None:
        """Someone else in the room has sent this."""
        self._undelivered.append(move)
        self._awaited_move = move

    def answered(self, move: Move, now: float) -> None:
        self._awaited_move = None
        if not move.measured:
            self._stats.counts["warmup_moves"] += 1
            return
        if move.due > self._schedule.resumed_at:
            self._shared.last_answer_at = now
        self._stats.moves[self._game] += 1
        if self._cut_at is None:
            self._stats.latency.record(self._schedule.age(move, now))

    def unanswered(self, move: Move) -> None:
        """The run is over, and the move has taken at least this long."""
        self._stats.latency.record(perf_counter() - move.due)

    def delivered(self, now: float) -> None:
        self._awaited_move = None
        # A state does not name its move, but each move brings one state, and in order.
        while self._undelivered:
            move = self._undelivered.popleft()
            if not move.refused:
                if move.measured:
                    self._stats.delivery.record(self._schedule.age(move, now))
                return

    def ended(self, state: State, first: bool, now: float) -> None:
        """Count a finished match, if this client is the `first` in its room to hear of it."""
        self._undelivered.clear()
        if not first:
            return
        if state.result and state.result.aborted:
            self._stats.error("match_aborted", printable(state.result.aborted))
        elif state.withdrawn:
            reason = printable(state.withdrawn[0].reason)
            self._stats.error("withdrawn", f"A seat withdrew: {reason}.")
        elif now >= self._shared.starts_at:
            self._stats.matches[self._game] += 1

    def cut(self) -> None:
        self._cut_at = perf_counter()
        self._stats.counts["drops"] += 1

    def dropped(self, reason: str) -> None:
        self._undelivered.clear()
        self._awaited_move = None
        if self._cut_at is None:
            self._stats.error("connection_dropped", reason)

    def resumed(self) -> None:
        if self._cut_at is not None:
            self._schedule.resumed_at = perf_counter()
            self._stats.resume.record(self._schedule.resumed_at - self._cut_at)
            self._cut_at = None

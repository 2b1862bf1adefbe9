"""What must hold of the states that a client is sent, whatever the game."""

from collections.abc import Callable

from gamenight_client.connection.events import Pledged
from gamenight_protocol.fairness import commitment_to
from gamenight_protocol.messages import State
from gamenight_protocol.records import Result

REMEMBERED_RESULTS = 16  # A spectator may be a few matches behind the players.

ReportError = Callable[[str, str], None]
"""It takes the cause of an error and a sentence about it."""


class Results:
    """One room's latest results, as the first client to hear of each was told."""

    def __init__(self, game: str, report_error: ReportError) -> None:
        self.game = game
        self._report_error = report_error
        self._first: dict[int, Result] = {}

    def add(self, match: int, result: Result) -> bool:
        """Return whether this is the first time that the match's result is seen."""
        if match in self._first:
            if result != self._first[match]:
                self._report_error("check:results_differ", f"Match {match} was given two results.")
            return False
        self._first[match] = result
        if len(self._first) > REMEMBERED_RESULTS:
            del self._first[next(iter(self._first))]
        return True


class SeatCheck:
    """Follows one seat: its turn must advance once for each move that it sends, and only then.

    In a game with `deadlines` it also advances by itself, so a doubled move cannot be seen.
    """

    def __init__(self, report_error: ReportError, *, deadlines: bool = False) -> None:
        self._deadlines = deadlines
        self.pledge: Pledged | None = None
        """It is kept until the result of its match has been checked."""
        self._report_error = report_error
        self._match: int | None = None
        self._turn = 0
        self._over = True

    def see(self, state: State, moving: bool) -> bool:
        """Check a state, and return whether it shows the move that the seat has under way."""
        if state.match != self._match:
            if not self._over:
                self._report_error(
                    "check:no_result", f"Match {self._match} ended without a result."
                )
            self._match, self._turn, self._over = state.match, 0, False
        step = state.turn - self._turn
        moves_under_way = 1 if moving else 0
        if step < 0:
            self._report_error("check:move_lost", self._jump(state))
        elif step > moves_under_way and not self._deadlines:
            self._report_error("check:move_doubled", self._jump(state))
        self._turn = state.turn
        if state.result and not self._over:
            self._over = True
            self._check_deal(state, state.result)
        return moving and step > 0

    def _jump(self, state: State) -> str:
        return f"In match {state.match} a seat's turn went from {self._turn} to {state.turn}."

    def _check_deal(self, state: State, result: Result) -> None:
        pledge, self.pledge = self.pledge, None
        if pledge is None or commitment_to(result.secret) != pledge.commitment:
            problem = f"The secret of match {state.match} is not the one that was committed to."
            self._report_error("check:commitment", problem)
        elif pledge.entropy not in result.entropies:
            self._report_error("check:entropy", f"Match {state.match} left out a player's entropy.")

"""What must hold of the states that a client is sent, whatever the game."""

from collections.abc import Callable

from gamenight_client.connection.events import Pledged
from gamenight_protocol.fairness import commitment_to
from gamenight_protocol.messages import State
from gamenight_protocol.records import Result

REMEMBERED_RESULTS = 16  # a spectator may be a few matches behind the players

Complain = Callable[[str, str], None]
"""Takes the cause of an error and a sentence about it."""


class Results:
    """One room's latest results, as the first client to hear of each was told."""

    def __init__(self, game: str, complain: Complain) -> None:
        self.game = game
        self._complain = complain
        self._first: dict[int, Result] = {}

    def add(self, match: int, result: Result) -> bool:
        """Whether this result is news."""
        if match in self._first:
            if result != self._first[match]:
                self._complain("check:results_differ", f"Match {match} was given two results.")
            return False
        self._first[match] = result
        if len(self._first) > REMEMBERED_RESULTS:
            del self._first[next(iter(self._first))]
        return True


class SeatCheck:
    """Follows one seat: its turn must advance once for each move that it sends, and only then."""

    def __init__(self, complain: Complain) -> None:
        self.pledge: Pledged | None = None
        """Kept until the result of its match has been checked."""
        self._complain = complain
        self._match: int | None = None
        self._turn = 0
        self._over = True

    def see(self, state: State, moving: bool) -> bool:
        """Whether this state is the one that shows the seat's move, if it is `moving`."""
        if state.match != self._match:
            if not self._over:
                self._complain("check:no_result", f"Match {self._match} ended without a result.")
            self._match, self._turn, self._over = state.match, 0, False
        step = state.turn - self._turn
        if step < 0:
            self._complain("check:move_lost", self._jump(state))
        elif step > moving:
            self._complain("check:move_doubled", self._jump(state))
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
            self._complain("check:commitment", problem)
        elif pledge.entropy not in result.entropies:
            self._complain("check:entropy", f"Match {state.match} left out a player's entropy.")

"""What a scene is told besides the view, at each position of a recorded match."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from gamenight_protocol.messages import Withdrawal
from gamenight_protocol.records import NOBODY, Move, Result, Setup
from gamenight_protocol.terms import Seat
from gamenight_server.games.facts import Facts, resigners_among, why_withdrawn
from gamenight_server.games.rules import AnyRules


class RecordedFacts:
    """It is told each move once, so that a position costs no pass over all the moves before it."""

    def __init__(self, rules: AnyRules, setup: Setup) -> None:
        self._spec, self._setup = rules.spec, setup
        self._moves = 0
        self._withdrawals: dict[int, Withdrawal] = {}
        self._made_by: dict[Seat, list[int]] = defaultdict(list)
        self._actions: list[int] = []
        self._history: list[Move] = []

    def note(self, move: Move) -> None:
        index, self._moves = self._moves, self._moves + 1
        if move.withdrew:
            self._withdrawals[index] = Withdrawal(move.seat, move.withdrew)
        elif move.event != "struck":
            self._made_by[move.seat].append(index)
        if move.is_action and self._spec.hides_nothing:
            self._actions.append(index)
            self._history.append(Move(move.seat, self._spec.read_action(move.action)))

    def withdrawn(self, position: int) -> list[Withdrawal]:
        return [each for index, each in self._withdrawals.items() if index < position]

    def at(
        self, position: int, viewer: Seat | None, to_act: Sequence[Seat], result: Result | None
    ) -> Facts[Any]:
        """Position n follows move n. Only the last one has a `result`."""
        spec, withdrawn = self._spec, self.withdrawn(position)
        decided = result if result and result.aborted is None else None
        movers = () if viewer is None else (viewer, NOBODY)
        return Facts(
            seat=viewer,
            names=self._setup.players,
            to_act=[seat for seat in to_act if seat == viewer] if spec.private_turns else to_act,
            legal=(),
            turn=sum(bisect_left(self._made_by[mover], position) for mover in movers),
            options=spec.read_options(self._setup.options),
            outcomes=decided.outcomes if decided else (),
            scores=decided.scores if decided else (),
            withdrawn=why_withdrawn(withdrawn),
            resigners=resigners_among(withdrawn),
            history=self._history[: bisect_left(self._actions, position)],
        )

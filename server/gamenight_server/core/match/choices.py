"""A seat's legal actions, and the move that a client makes of them."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any, Final, TypeAlias

from msgspec import Raw

from gamenight_protocol.codec import encode
from gamenight_protocol.errors import ErrorCode, Refused
from gamenight_protocol.games.spec import Spec
from gamenight_protocol.records import Move
from gamenight_protocol.terms import Seat
from gamenight_server.games.guard import BrokenRules

MAX_SHARED_ACTIONS: Final = 4096


class Choices:
    __slots__ = ("_moves", "actions", "raw")

    def __init__(self, actions: tuple[Any, ...]) -> None:
        self.actions = actions
        self.raw = Raw(encode(actions))
        self._moves: dict[bytes, Move] = {}
        """Those that have come just as they were offered, which need not be read a second time."""

    def move(self, spec: Spec[Any, Any, Any], seat: Seat, given: object) -> Move:
        """Raises `Refused` unless what the seat's client has sent is one of the actions."""
        if move := self._moves.get(sent := encode(given)):
            return move
        action = spec.read_action(given)
        try:
            move = Move(seat, self.actions[self.actions.index(action)])
        except ValueError:
            problem = "That move is not possible now. Choose one of those in `legal`."
            raise Refused(ErrorCode.ILLEGAL_ACTION, problem) from None
        if sent == encode(move.action):
            self._moves[sent] = move
        return move


Legal: TypeAlias = Mapping[Seat | None, Choices]
NO_CHOICES: Final = Choices(())


class SharedChoices:
    """A game that hands out the same tuple again has it worked on once, for all its matches."""

    __slots__ = ("_actions", "_known")

    def __init__(self) -> None:
        self._known: dict[tuple[Seat, int], Legal] = {}
        """By the tuple's `id`, which stays its own, since each holds on to its tuple."""
        self._actions = 0

    def of(self, seat: Seat, actions: Sequence[Any]) -> Legal:
        if legal := self._known.get((seat, id(actions))):
            return legal
        choices = Choices(tuple(actions))
        if not choices.actions:
            raise BrokenRules(f"seat {seat} is to act, but has no legal action")
        legal = {seat: choices}
        if choices.actions is actions:
            if self._actions > MAX_SHARED_ACTIONS:
                self._known, self._actions = {}, 0
            self._known[seat, id(actions)] = legal
            self._actions += len(actions)
        return legal


SHARED_BY_ACTION_TYPE: Final[Mapping[object, SharedChoices]] = defaultdict(SharedChoices)
"""Games that read their actions differently must not learn from each other what was sent."""

"""A seat's legal actions, and the move that a client makes of them."""

from collections.abc import Mapping, Sequence
from typing import Any, Final, TypeAlias

from msgspec import Raw

from gamenight_protocol.codec import encode
from gamenight_protocol.games.spec import Spec
from gamenight_protocol.records import Move
from gamenight_protocol.terms import Seat
from gamenight_server.games.guard import BrokenRules

MAX_SHARED_ACTIONS: Final = 4096
"""The cache holds up to this many actions for each seat of a game."""


class Choices:
    __slots__ = ("_moves", "_seat", "actions", "raw")

    def __init__(self, seat: Seat, actions: tuple[Any, ...]) -> None:
        self.actions = actions
        self.raw = Raw(encode(actions))
        self._seat = seat
        self._moves: dict[bytes, Move] = {}
        """Moves that arrived exactly as they were offered are cached by their bytes."""

    def move(self, spec: Spec[Any, Any, Any], given: object) -> Move | None:
        """None unless what the seat's client has sent is one of the actions.

        The move holds the action as it was read, not its equal on offer, as it will in a replay.
        """
        if move := self._moves.get(sent := encode(given)):
            return move
        move = Move(self._seat, spec.read_action(given))
        try:
            offered = self.actions[self.actions.index(move.action)]
        except ValueError:
            return None
        if sent == encode(offered):
            self._moves[sent] = move
        return move


Legal: TypeAlias = Mapping[Seat | None, Choices]
NO_CHOICES: Final = Choices(0, ())


class SharedChoices:
    """One game's cache. A tuple of actions that it returns again is encoded only once."""

    __slots__ = ("_held", "_known")

    def __init__(self) -> None:
        self._known: dict[tuple[Seat, int], Legal] = {}
        """The key has the tuple's `id`, which cannot be reused while the value holds the tuple."""
        self._held: dict[Seat, int] = {}

    def of(self, seat: Seat, actions: Sequence[Any]) -> Legal:
        if legal := self._known.get((seat, id(actions))):
            return legal
        choices = Choices(seat, tuple(actions))
        if not choices.actions:
            raise BrokenRules(f"seat {seat} is to act, but has no legal action")
        legal = {seat: choices}
        if choices.actions is actions:
            if self._held.get(seat, 0) > MAX_SHARED_ACTIONS:
                self._known, self._held = {}, {}
            self._known[seat, id(actions)] = legal
            self._held[seat] = self._held.get(seat, 0) + len(actions)
        return legal

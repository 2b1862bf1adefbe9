"""What a scene may be made from, besides the view."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Generic

from msgspec import Struct

from gamenight_protocol.games.spec import ActionT
from gamenight_protocol.messages import Withdrawal
from gamenight_protocol.records import Move
from gamenight_protocol.terms import Outcome, Seat

_WITHDRAWALS = {
    "resigned": "resigned",
    "left": "left the match",
    "timeout": "ran out of time",
    "removed": "was removed",
    "closed": "was withdrawn when the room closed",
}


def why_withdrawn(withdrawals: Iterable[Withdrawal]) -> dict[Seat, str]:
    return {each.seat: _WITHDRAWALS.get(each.reason, "withdrew") for each in withdrawals}


def resigners_among(withdrawals: Iterable[Withdrawal]) -> list[Seat]:
    return [each.seat for each in withdrawals if each.reason in ("resigned", "left")]


class Facts(Struct, Generic[ActionT], frozen=True, kw_only=True):
    """All of it is known to the viewer anyway. Later releases may add fields."""

    seat: Seat | None
    """The viewer's; None for a spectator."""
    names: Sequence[str]
    to_act: Sequence[Seat]
    legal: Sequence[ActionT]
    """Empty when it is not the viewer's turn."""
    turn: int = 0
    """How many moves the viewer has made."""
    options: Any = None
    outcomes: Sequence[Outcome] = ()
    """Empty until the match has been decided, as `scores` is."""
    scores: Sequence[int] = ()
    withdrawn: Mapping[Seat, str] = {}
    """Why each of those seats is out, in words that follow a name: "ran out of time"."""
    resigners: Sequence[Seat] = ()
    """Those of them who resigned or left."""
    history: Sequence[Move] = ()
    """In a game that hides nothing: each action so far, with its seat. Otherwise empty."""

    def if_legal(self, action: ActionT) -> ActionT | None:
        return action if action in self.legal else None

    def named(self, outcome: Outcome) -> list[str]:
        """The players who finished so."""
        return [self.names[seat] for seat, each in enumerate(self.outcomes) if each == outcome]

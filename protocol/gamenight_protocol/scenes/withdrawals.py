"""Why a seat is out of a match, in words that follow the player's name."""

from collections.abc import Iterable

from gamenight_protocol.messages import Withdrawal
from gamenight_protocol.terms import Seat

_WITHDRAWALS = {
    "resigned": "resigned",
    "left": "left the match",
    "timeout": "ran out of time",
    "removed": "was removed",
    "closed": "was withdrawn when the room closed",
}


def why_withdrawn(withdrawals: Iterable[Withdrawal]) -> dict[Seat, str]:
    return {each.seat: _WITHDRAWALS.get(each.reason, "withdrew") for each in withdrawals}

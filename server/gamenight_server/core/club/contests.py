"""Reading a finished match as a contest between its people."""

from bisect import bisect_left
from collections.abc import Collection, Mapping
from math import inf, prod
from typing import Any, Final

from gamenight_protocol.games.spec import Spec
from gamenight_protocol.records import Result
from gamenight_protocol.terms import Seat
from gamenight_server.core.world.club_journal import Placing

DEFAULT_MINUTES: Final = 3
"""For a game that does not say. It is a short game, so that it cannot be farmed."""
MAX_MINUTES: Final = 60
LEAST_SECONDS: Final = 10
_OUTCOMES: Final = ("win", "draw", "loss")


def usual_seconds(spec: Spec[Any, Any, Any], options: Mapping[str, Any]) -> int:
    """Options only ever shorten a game: a limit that is never reached must not add to its worth."""
    minutes = min(spec.minutes, MAX_MINUTES) if spec.minutes > 0 else DEFAULT_MINUTES
    parts = (
        chosen / usual
        for option, usual in spec.usual_options.items()
        if isinstance(chosen := options.get(option), int | float) and 0 < chosen < usual
    )
    return max(LEAST_SECONDS, round(60 * minutes * prod(parts)))


def placings_in(
    spec: Spec[Any, Any, Any],
    result: Result,
    people: Mapping[Seat, int],
    withdrawn: Collection[Seat],
) -> list[Placing]:
    gave_up = {seat for seat in withdrawn if result.outcomes[seat] == "loss"}
    demerits = [
        (inf, 0) if seat in gave_up else _demerit(spec, result, seat)
        for seat in range(len(result.outcomes))
    ]
    in_order = sorted(demerits)
    return [
        Placing(
            player=player,
            place=1 + bisect_left(in_order, demerits[seat]),
            outcome=result.outcomes[seat],
            team=result.teams[seat] if result.teams else None,
            gave_up=seat in gave_up,
        )
        for seat, player in people.items()
    ]


def _demerit(spec: Spec[Any, Any, Any], result: Result, seat: Seat) -> tuple[float, float]:
    """Less is better."""
    if result.places:
        return result.places[seat], 0
    score, limit = result.scores[seat], spec.ranks_scores_up_to
    by_score = -score if limit is not None and score <= limit else inf
    return _OUTCOMES.index(result.outcomes[seat]), by_score

"""How a match has ended for each seat."""

from bisect import bisect_right
from collections.abc import Collection, Sequence
from math import inf
from typing import NamedTuple, Self

from gamenight_protocol.terms import Outcome, Seat
from gamenight_server.games.seats import outcomes_for


class _Finish(NamedTuple):
    outcomes: Sequence[Outcome]
    scores: Sequence[int]


class Verdict(_Finish):
    """It unpacks as `outcomes, scores`."""

    places: Sequence[int] = ()
    """From 1. Equals share a place. Without any, the outcomes alone rank the seats."""
    teams: Sequence[int] = ()
    """Each seat's team, by any numbers."""

    def __new__(
        cls,
        outcomes: Sequence[Outcome],
        scores: Sequence[int],
        places: Sequence[int] = (),
        teams: Sequence[int] = (),
    ) -> Self:
        verdict = super().__new__(cls, outcomes, scores)
        verdict.places, verdict.teams = places, teams
        return verdict

    @classmethod
    def by_score(
        cls, scores: Sequence[int], *, lowest_wins: bool = False, without: Collection[Seat] = ()
    ) -> "Verdict":
        """The best score wins, and those who share it draw. The seats `without` come last."""
        signed = [-score if lowest_wins else score for score in scores]
        merits = [-inf if seat in without else merit for seat, merit in enumerate(signed)]
        rising = sorted(merits)
        places = [1 + len(rising) - bisect_right(rising, merit) for merit in merits]
        return cls(outcomes_for(signed, without=without), scores, places)

    @classmethod
    def by_team(
        cls, teams: Sequence[int], winner: int | None, *, without: Collection[Seat] = ()
    ) -> "Verdict":
        """A team wins together, or with None all draw. The seats `without` lose all the same."""
        outcomes: list[Outcome] = [
            "draw" if winner is None else "win" if team == winner else "loss" for team in teams
        ]
        for seat in without:
            outcomes[seat] = "loss"
        places = [2 if outcome == "loss" else 1 for outcome in outcomes]
        return cls(outcomes, [int(outcome == "win") for outcome in outcomes], places, teams)

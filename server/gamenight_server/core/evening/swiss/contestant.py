"""What the pairing rules know of an entrant, and which of two moves first.

The articles are those of FIDE's Dutch system. A colour is moving first or second.
"""

from collections.abc import Sequence
from enum import IntEnum
from typing import Final

from gamenight_server.core.evening.ranking import POINTS, Game

FIRST: Final = 1
SECOND: Final = -1


class Strength(IntEnum):
    NONE = 0
    MILD = 1
    STRONG = 2
    ABSOLUTE = 3


class Contestant:
    def __init__(self, seed: int, games: Sequence[Game], *, last_round: bool = False) -> None:
        self.seed = seed
        self.points = sum(game.points for game in games)
        self.rank = (-self.points, seed)
        """The lower, the better (A.2)."""
        self.met = {game.rival for game in games if game.played}
        self.byes = sum(game.points > 0 for game in games if not game.played)
        """A win by forfeit counts as one (C.2)."""
        self.is_top_scorer = last_round and 2 * self.points > POINTS["win"] * len(games)
        self.floats = (*(game.floated for game in reversed(games)), None, None)[:2]
        """In the last round, and in the one before."""
        self.colours = [FIRST if game.began else SECOND for game in games if game.began is not None]
        self.imbalance = abs(sum(self.colours))
        self.repeated_colour = len(self.colours) > 1 and self.colours[-1] == self.colours[-2]
        self.preference, self.strength = self._colour_preference()

    def _colour_preference(self) -> tuple[int, Strength]:
        """Article A.6. Someone who has had no colour prefers neither, which is 0."""
        if not self.colours:
            return 0, Strength.NONE
        rarer = SECOND if sum(self.colours) > 0 else FIRST
        if self.imbalance > 1:
            return rarer, Strength.ABSOLUTE
        if self.repeated_colour:
            return -self.colours[-1], Strength.ABSOLUTE
        if self.imbalance:
            return rarer, Strength.STRONG
        return -self.colours[-1], Strength.MILD

    def may_meet(self, other: "Contestant") -> bool:
        """Criteria C.1 and C.3."""
        if other.seed in self.met:
            return False
        if self.preference != other.preference or self.is_top_scorer or other.is_top_scorer:
            return True
        return self.strength < Strength.ABSOLUTE or other.strength < Strength.ABSOLUTE


def in_order_of_play(pair: Sequence[Contestant]) -> tuple[int, ...]:
    """`pair` has the higher ranked first. Their seeds begin with whoever is to move first."""
    seeds = tuple(each.seed for each in pair)
    return seeds[::-1] if len(pair) == 2 and _colour_of(*pair) == SECOND else seeds


def _colour_of(higher: Contestant, lower: Contestant) -> int:
    """Articles E.1 to E.5."""
    if higher.preference != lower.preference:
        return higher.preference or -lower.preference
    own, other = (higher.strength, higher.imbalance), (lower.strength, lower.imbalance)
    if own != other:
        return higher.preference if own > other else -lower.preference
    for had, rival_had in zip(reversed(higher.colours), reversed(lower.colours), strict=False):
        if had != rival_had:
            return rival_had
    return higher.preference or (SECOND if higher.seed % 2 else FIRST)

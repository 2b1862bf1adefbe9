"""One game's ratings and head-to-head records, as they follow from its contests."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Sequence
from math import sqrt
from typing import Final

from openskill.models import PlackettLuce

from gamenight_server.core.world.club_journal import Contest, Placing

FIRST_RATING: Final = 1500
POINTS_PER_MU: Final = 40
MATCHES_TO_BE_CERTAIN: Final = 10

_MODEL: Final = PlackettLuce()


class Skill:
    """One member's record in one game."""

    __slots__ = ("ahead_of", "evenings", "level_with", "matches", "mu", "ratings", "sigma")

    def __init__(self) -> None:
        self.mu, self.sigma, self.matches = _MODEL.mu, _MODEL.sigma, 0
        self.ahead_of: Counter[int] = Counter()
        self.level_with: Counter[int] = Counter()
        self.evenings, self.ratings = array("q"), array("q")
        """Each evening on which they played, and their rating at its end."""

    @property
    def rating(self) -> int:
        return round(FIRST_RATING + POINTS_PER_MU * (self.mu - _MODEL.mu))

    @property
    def uncertain(self) -> bool:
        return self.matches < MATCHES_TO_BE_CERTAIN

    def note_match(self, evening: int) -> None:
        self.matches += 1
        if self.evenings and self.evenings[-1] == evening:
            self.ratings[-1] = self.rating
        else:
            self.evenings.append(evening)
            self.ratings.append(self.rating)


class Ratings:
    """They are never stored, so they cannot disagree with the contests."""

    def __init__(self) -> None:
        self.skills: dict[int, Skill] = {}
        self.position = 0
        """Of the last contest that was added."""

    def add(self, position: int, contest: Contest) -> None:
        self.position = position
        sides = _sides(contest.placings)
        if len(sides) < 2:
            return
        for each in contest.placings:
            if each.player not in self.skills:
                self.skills[each.player] = Skill()
        skills = [[self.skills[each.player] for each in side] for side in sides]
        _rate(skills, [min(each.place for each in side) for side in sides])
        self._note_meetings(sides)
        for each in contest.placings:
            self.skills[each.player].note_match(contest.evening)

    def _note_meetings(self, sides: Sequence[Sequence[Placing]]) -> None:
        by_place = defaultdict(list)
        for side in sides:
            by_place[min(each.place for each in side)].append([each.player for each in side])
        behind: list[int] = []
        for place in sorted(by_place, reverse=True):
            level = [player for side in by_place[place] for player in side]
            for players in by_place[place]:
                others = set(level).difference(players)
                for player in players:
                    self.skills[player].ahead_of.update(behind)
                    self.skills[player].level_with.update(others)
            behind += level


def _sides(placings: Sequence[Placing]) -> list[list[Placing]]:
    """Each team, and each person who has none or has walked out on it."""
    sides = defaultdict(list)
    for each in placings:
        sides[(None, each.player) if each.team is None or each.gave_up else each.team].append(each)
    return list(sides.values())


def _rate(sides: Sequence[Sequence[Skill]], places: Sequence[int]) -> None:
    """A team is rated as its average member, since two wolves are a match for six villagers."""
    before = [
        (
            sum(each.mu for each in side) / len(side),
            sqrt(sum(each.sigma**2 for each in side) / len(side)),
        )
        for side in sides
    ]
    after = _MODEL.rate([[_MODEL.rating(*each)] for each in before], ranks=list(places))
    for side, (mu, sigma), (rated,) in zip(sides, before, after, strict=True):
        for each in side:
            each.mu += (rated.mu - mu) * (each.sigma / sigma) ** 2
            each.sigma *= rated.sigma / sigma

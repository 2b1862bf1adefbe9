"""The rules for an evening's points. It is all pure. docs/club.md explains them to guests."""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import repeat
from operator import mul
from typing import Final, Literal, NamedTuple, TypeAlias

from gamenight_server.core.world.club_journal import TOURNAMENT, Contest, Placing

BY_OUTCOME: Final = 1
"""The rule of earlier releases: 2 points for a win and 1 for a draw."""
BY_LENGTH: Final = 2

SHORT_GAME_SECONDS: Final = 5 * 60
MAX_EASY_POINTS: Final = 600
"""The most that one short game, or one rival's giving up, earns someone in an evening."""
PRIZE_PER_RIVAL: Final = {1: 60, 2: 40, 3: 20}
MAX_PRIZE_RIVALS: Final = 10

Cut: TypeAlias = Literal["repeat", "short game", "gave up", "no rival"]


class Award(NamedTuple):
    points: int
    cut: Cut | None = None
    """Why it is less than the place alone would earn."""


class _Field:
    """Who in a contest is whose rival, and where they finished."""

    def __init__(self, placings: Sequence[Placing]) -> None:
        finishers = sorted((each.place, each.player) for each in placings if not each.gave_up)
        self._places = [place for place, _ in finishers]
        self._finishers = [player for _, player in finishers]
        self._quitters = [each.player for each in placings if each.gave_up]
        self._team_of = {each.player: each.team for each in placings}
        self._team_sizes = Counter(self._team_of.values())

    def count_rivals(self, own: Placing) -> int:
        return len(self._team_of) - (1 if own.team is None else self._team_sizes[own.team])

    def behind(self, own: Placing) -> list[int]:
        return self._rivals(own, self._finishers[bisect_right(self._places, own.place) :])

    def level_with(self, own: Placing) -> list[int]:
        first, end = bisect_left(self._places, own.place), bisect_right(self._places, own.place)
        return [id for id in self._rivals(own, self._finishers[first:end]) if id != own.player]

    def quitters_against(self, own: Placing) -> list[int]:
        return self._rivals(own, self._quitters)

    def _rivals(self, own: Placing, players: list[int]) -> list[int]:
        if own.team is None:
            return players
        return [each for each in players if self._team_of[each] != own.team]


class Scorer:
    """Awards one evening's contests, which it must be given in the order in which they ended."""

    def __init__(self, rule: int) -> None:
        self._rule = rule
        self._worth: dict[tuple[str, int], dict[int, float]] = defaultdict(dict)
        """By game and player: the part of each rival's worth that is left, if not all."""
        self._from_short_game: Counter[tuple[str, int]] = Counter()
        self._from_giving_up: dict[int, dict[int, float]] = defaultdict(dict)
        """By player and rival."""

    def award(self, contest: Contest) -> dict[int, Award]:
        placings = contest.placings
        if self._rule == BY_OUTCOME:
            worth = {"win": 2, "draw": 1, "loss": 0, None: 0}
            return {each.player: Award(worth[each.outcome]) for each in placings}
        field = _Field(placings)
        if contest.game == TOURNAMENT:
            return {each.player: self._prize(each, field) for each in placings}
        awards = {each.player: self._share(each, field, contest) for each in placings}
        for team in _teams(placings):
            shares = [awards[player] for player in team]
            mean = sum(share.points for share in shares) // len(team)
            cut = next((share.cut for share in shares if share.cut), None)
            awards |= dict.fromkeys(team, Award(mean, cut))
        if contest.seconds < SHORT_GAME_SECONDS:
            return {id: self._capped(contest.game, id, award) for id, award in awards.items()}
        return awards

    def _share(self, own: Placing, field: _Field, contest: Contest) -> Award:
        if not (rivals := field.count_rivals(own)):
            return Award(0, "no rival")
        if own.gave_up:
            return Award(0)
        stake, key = contest.seconds / rivals, (contest.game, own.player)
        behind = self._beat(key, field.behind(own))
        level = self._beat(key, [] if own.outcome == "loss" else field.level_with(own))
        quitters = field.quitters_against(own)
        given_up = self._beat(key, quitters)
        points = stake * (sum(behind) + sum(level) / 2)
        cut: Cut | None = "repeat" if min([1, *behind, *level, *given_up]) < 1 else None
        taken = self._from_giving_up[own.player]
        for rival, worth in zip(quitters, given_up, strict=True):
            gain, allowed = stake * worth, MAX_EASY_POINTS - taken.get(rival, 0)
            if gain > allowed:
                gain, cut = allowed, "gave up"
            taken[rival] = taken.get(rival, 0) + gain
            points += gain
        return Award(_whole(points), cut)

    def _beat(self, key: tuple[str, int], rivals: Sequence[int]) -> list[float]:
        """Return what each is worth, and halve it. A quiz of 200 has 19,900 such pairs."""
        worth = self._worth[key]
        before = list(map(worth.get, rivals, repeat(1.0)))
        worth.update(zip(rivals, map(mul, before, repeat(0.5)), strict=True))
        return before

    def _capped(self, game: str, player: int, award: Award) -> Award:
        allowed = MAX_EASY_POINTS - self._from_short_game[game, player]
        self._from_short_game[game, player] += min(award.points, allowed)
        return award if award.points <= allowed else Award(allowed, "short game")

    def _prize(self, own: Placing, field: _Field) -> Award:
        if own.place not in PRIZE_PER_RIVAL:
            return Award(0)
        behind = self._beat((TOURNAMENT, own.player), field.behind(own))
        return Award(_whole(PRIZE_PER_RIVAL[own.place] * min(sum(behind), MAX_PRIZE_RIVALS)))


def _teams(placings: Sequence[Placing]) -> list[list[int]]:
    """Whoever gave up has no part in their team's points."""
    teams = defaultdict(list)
    for each in placings:
        if each.team is not None and not each.gave_up:
            teams[each.team, each.place].append(each.player)
    return list(teams.values())


def _whole(points: float) -> int:
    """Round down, but not for an error of floating point: seven sevenths must make one."""
    return int(points + 1e-6)

"""The rules for an evening's points. It is all pure. docs/club.md explains them to guests."""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import repeat
from math import ceil
from operator import attrgetter, itemgetter
from typing import Final, Literal, NamedTuple, TypeAlias

from gamenight_server.core.world.club_journal import TOURNAMENT, Contest, Placing

BY_OUTCOME: Final = 1
"""The rule of earlier releases: 2 points for a win and 1 for a draw."""
BY_LENGTH: Final = 2

NEXT_WIN: Final = 2 / 3
"""What a win over a rival counts for, against the next better one over them that evening."""
MAX_WINS_COUNTED: Final = 25
"""Any more over one rival would earn no whole point."""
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


class _Wins(dict[int, "_Wins"]):
    """What someone's wins over one rival count for. `wins[stake]` is these and one more.

    A quiz of 200 has 19,900 pairs of rivals, so all pairs with the same wins share one object.
    Stakes are compared in whole points, which keeps those objects few.
    """

    __slots__ = ("_known", "_stakes", "total")

    def __init__(self, stakes: tuple[int, ...], known: dict[tuple[int, ...], "_Wins"]) -> None:
        self._stakes, self._known = stakes, known
        self.total = sum(stake * NEXT_WIN**better for better, stake in enumerate(stakes))

    def __missing__(self, stake: int) -> "_Wins":
        stakes = tuple(sorted((*self._stakes, stake), reverse=True)[:MAX_WINS_COUNTED])
        if stakes not in self._known:
            self._known[stakes] = _Wins(stakes, self._known)
        return self.setdefault(stake, self._known[stakes])


class Scorer:
    """Awards one evening's contests, which it must be given in the order in which they ended."""

    def __init__(self, rule: int) -> None:
        self._rule = rule
        self._no_wins = _Wins((), {})
        self._in_matches: dict[int, dict[int, _Wins]] = defaultdict(dict)
        self._in_tournaments: dict[int, dict[int, _Wins]] = defaultdict(dict)
        """Both are by player and rival."""
        self._easy_points: dict[tuple[int, str | int], float] = defaultdict(float)
        """By player, and then a short game or a rival who has given up."""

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
            for id, award in awards.items():
                if (allowed := self._easy(id, contest.game, award.points)) < award.points:
                    awards[id] = Award(_whole(allowed), "short game")
        return awards

    def _share(self, own: Placing, field: _Field, contest: Contest) -> Award:
        if not (rivals := field.count_rivals(own)):
            return Award(0, "no rival")
        if own.gave_up:
            return Award(0)
        stake, wins = contest.seconds / rivals, self._in_matches[own.player]
        behind, quitters = field.behind(own), field.quitters_against(own)
        level = [] if own.outcome == "loss" else field.level_with(own)
        points = self._beat(wins, behind, stake) + self._beat(wins, level, stake / 2)
        cut: Cut = "repeat"
        for rival in quitters:
            gain = self._beat(wins, [rival], stake)
            points += (allowed := self._easy(own.player, rival, gain))
            if allowed < gain:
                cut = "gave up"
        in_full = stake * (len(behind) + len(quitters) + len(level) / 2)
        return Award(_whole(points), cut if _whole(points) < _whole(in_full) else None)

    def _prize(self, own: Placing, field: _Field) -> Award:
        if not (stake := PRIZE_PER_RIVAL.get(own.place)):
            return Award(0)
        points = self._beat(self._in_tournaments[own.player], field.behind(own), stake)
        return Award(_whole(min(points, stake * MAX_PRIZE_RIVALS)))

    def _beat(self, wins: dict[int, _Wins], rivals: Sequence[int], stake: float) -> float:
        """Add a win over each of these rivals, and return what that earns."""
        before = list(map(wins.get, rivals, repeat(self._no_wins)))
        after = list(map(itemgetter(ceil(stake)), before))
        wins.update(zip(rivals, after, strict=True))
        return (_total(after) - _total(before)) * stake / ceil(stake)

    def _easy(self, player: int, source: str | int, points: float) -> float:
        """Return as many of these points as the cap on their source still allows."""
        allowed = min(points, MAX_EASY_POINTS - self._easy_points[player, source])
        self._easy_points[player, source] += allowed
        return allowed


def _total(wins: Sequence[_Wins]) -> float:
    total: float = sum(map(attrgetter("total"), wins))
    return total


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

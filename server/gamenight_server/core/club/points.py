"""The rules for an evening's points. It is all pure. docs/club.md explains them to guests."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import repeat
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
        if contest.game == TOURNAMENT:
            return {each.player: self._prize(each, placings) for each in placings}
        awards = {each.player: self._share(each, contest) for each in placings}
        for team in _teams(placings):
            shares = [awards[player] for player in team]
            mean = sum(share.points for share in shares) // len(team)
            cut = next((share.cut for share in shares if share.cut), None)
            awards |= dict.fromkeys(team, Award(mean, cut))
        if contest.seconds < SHORT_GAME_SECONDS:
            return {id: self._capped(contest.game, id, award) for id, award in awards.items()}
        return awards

    def _share(self, own: Placing, contest: Contest) -> Award:
        rivals = rivals_of(own, contest.placings)
        if not rivals:
            return Award(0, "no rival")
        if own.gave_up:
            return Award(0)
        worth, taken = self._worth[contest.game, own.player], self._from_giving_up[own.player]
        stake, points = contest.seconds / len(rivals), 0.0
        cut: Cut | None = None
        for rival in rivals:
            is_level = rival.place == own.place and not rival.gave_up
            if rival.place < own.place or (is_level and own.outcome == "loss"):
                continue
            if (left := worth.get(rival.player, 1)) < 1:
                cut = cut or "repeat"
            worth[rival.player] = left / 2
            gain = stake * left / 2 if is_level else stake * left
            if rival.gave_up:
                if gain > (allowed := MAX_EASY_POINTS - taken.get(rival.player, 0)):
                    gain, cut = allowed, "gave up"
                taken[rival.player] = taken.get(rival.player, 0) + gain
            points += gain
        return Award(_whole(points), cut)

    def _capped(self, game: str, player: int, award: Award) -> Award:
        allowed = MAX_EASY_POINTS - self._from_short_game[game, player]
        self._from_short_game[game, player] += min(award.points, allowed)
        return award if award.points <= allowed else Award(allowed, "short game")

    def _prize(self, own: Placing, placings: Sequence[Placing]) -> Award:
        if own.place not in PRIZE_PER_RIVAL:
            return Award(0)
        worth = self._worth[TOURNAMENT, own.player]
        behind = [each.player for each in placings if each.place > own.place]
        rivals = min(sum(map(worth.get, behind, repeat(1.0))), MAX_PRIZE_RIVALS)
        worth.update({rival: worth.get(rival, 1) / 2 for rival in behind})
        is_cut = rivals < min(len(behind), MAX_PRIZE_RIVALS)
        return Award(_whole(PRIZE_PER_RIVAL[own.place] * rivals), "repeat" if is_cut else None)


def rivals_of(own: Placing, placings: Sequence[Placing]) -> list[Placing]:
    if own.team is None:
        return [each for each in placings if each is not own]
    return [each for each in placings if each.team != own.team]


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

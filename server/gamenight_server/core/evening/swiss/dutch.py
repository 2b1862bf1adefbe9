"""A Swiss round, by FIDE's Dutch system: C.04.3, as it stood until 31 January 2026."""

from collections.abc import Iterable, Sequence
from itertools import groupby

from gamenight_server.core.evening.pairing import Pair
from gamenight_server.core.evening.swiss.bracket import (
    COUNT_BITS,
    Bracket,
    Meeting,
    best_meetings,
    number_from,
    without,
)
from gamenight_server.core.evening.swiss.contestant import Contestant, in_order_of_play
from gamenight_server.core.evening.swiss.matching import Work


def pair_round(contestants: Iterable[Contestant]) -> Work[list[Pair]]:
    """The top table comes first, and the bye last."""
    ranked = sorted(contestants, key=lambda each: each.rank)
    groups: list[Sequence[Contestant]] = []
    if not any(each.met or each.points for each in ranked):
        # In a first round the criteria have nothing to choose by, so the search is spared.
        half = len(ranked) // 2
        groups += zip(ranked[:half], ranked[half:], strict=False)
    elif not (yield from _can_be_paired(ranked)):
        groups += yield from _exceptions(ranked)
    groups += yield from _pair_brackets(without(ranked, groups))
    groups += [(bye,) for bye in without(ranked, groups)]
    return [in_order_of_play(group) for group in sorted(groups, key=_table_order)]


def _pair_brackets(ranked: list[Contestant]) -> Work[list[Meeting]]:
    """From the top down. If a bracket leaves the rest unpairable, they become one bracket (A.9)."""
    groups = [list(equals) for _, equals in groupby(ranked, key=lambda each: each.points)]
    meetings: list[Meeting] = []
    moved_down: list[Contestant] = []
    while groups:
        residents = groups.pop(0)
        below = groups[0] if groups else []
        paired = yield from Bracket(moved_down, residents, below, closing=not below).pair()
        if below and not (yield from _can_be_paired(without(ranked, meetings + paired))):
            groups = [[player for group in groups for player in group]]
            paired = yield from Bracket(moved_down, residents, groups[0], closing=True).pair()
        meetings += paired
        moved_down = without(moved_down + residents, paired)
    return meetings


def _can_be_paired(players: Sequence[Contestant]) -> Work[bool]:
    """Whether all can, but for one who may have the bye (C.4)."""

    def weigh(higher: Contestant, lower: Contestant) -> int:
        return 1 + bool(higher.byes) + bool(lower.byes) if higher.may_meet(lower) else 0

    left = without(players, (yield from best_meetings(players, weigh)))
    return len(left) < 2 and not any(player.byes for player in left)


def _exceptions(ranked: Sequence[Contestant]) -> Work[list[Sequence[Contestant]]]:
    """The pairs and the bye that break a rule, in a round that FIDE would leave to the arbiter.

    There are as few rematches as can be, then as few byes twice, then as few colours refused.
    """

    def weigh(higher: Contestant, lower: Contestant) -> int:
        rules = lower.seed not in higher.met, higher.byes + lower.byes, higher.may_meet(lower)
        # The product is greatest when equals meet, and when the lowest has the bye.
        closeness = (higher.points + 1) * (lower.points + 1)
        return number_from((*rules, closeness), 2 * COUNT_BITS)

    meetings = yield from best_meetings(ranked, weigh)
    byes = [(player,) for player in without(ranked, meetings) if player.byes]
    return [*(pair for pair in meetings if not pair[0].may_meet(pair[1])), *byes]


def _table_order(group: Sequence[Contestant]) -> tuple[int, ...]:
    return -len(group), -group[0].points, -group[-1].points, group[0].seed

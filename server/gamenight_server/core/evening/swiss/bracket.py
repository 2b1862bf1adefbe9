"""Pairing one bracket of a Swiss: FIDE's quality criteria, as the weights of a matching.

A weight is a number with one digit for each criterion, the weightiest first. Its last digits give
the order in which the Dutch system tries its candidates. So the heaviest matching is the first of
the best candidates, and is found without trying them.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import Final, TypeAlias

from gamenight_server.core.evening.ranking import POINTS
from gamenight_server.core.evening.swiss.contestant import Contestant, Strength
from gamenight_server.core.evening.swiss.matching import Work, heaviest_matching

Meeting: TypeAlias = tuple[Contestant, Contestant]
"""The higher ranked comes first."""

COUNT_BITS: Final = 11
"""A digit of this width holds any count of players, with room to spare for its sign."""
_EDGES_PER_WEIGHT: Final = 6
"""Working out a weight takes about as long as the search takes to look at so many edges."""


def best_meetings(
    players: Sequence[Contestant], weigh: Callable[[Contestant, Contestant], int]
) -> Work[list[Meeting]]:
    """`players` are best first. Two whose weight is 0 do not meet."""
    size = len(players) + len(players) % 2
    weights = [[0] * size for _ in range(size)]
    for row, higher in enumerate(players):
        for column in range(row + 1, len(players)):
            weights[row][column] = weights[column][row] = weigh(higher, players[column])
        yield (size - row) * _EDGES_PER_WEIGHT
    edges = yield from heaviest_matching(weights)
    return [(players[row], players[column]) for row, column in edges if weights[row][column]]


def number_from(digits: Iterable[int], bits: int) -> int:
    number = 0
    for digit in digits:
        number = (number << bits) + digit
    return number


def without(
    players: Iterable[Contestant], groups: Iterable[Sequence[Contestant]]
) -> list[Contestant]:
    taken = {player for group in groups for player in group}
    return [player for player in players if player not in taken]


class Bracket:
    """Those who have moved down, and the residents. `below` are only looked ahead to.

    If it is `closing`, `below` is all who are left, and the round must be completed with them.
    """

    def __init__(
        self,
        moved_down: list[Contestant],
        residents: list[Contestant],
        below: list[Contestant],
        *,
        closing: bool,
    ) -> None:
        self._moved_down, self._residents, self._below = moved_down, residents, below
        self._members = {*moved_down, *residents}
        self._closing = closing
        # A player who floats down counts as meeting someone with a win less than anyone here (A.8).
        self._floor = residents[-1].points - POINTS["win"]
        widest = (moved_down or residents)[0].points - self._floor
        self._digit_bits = COUNT_BITS * (widest + 1)
        kinds: dict[object, int] = {}
        self._kinds = {
            each: kinds.setdefault(self._traits(each), len(kinds))
            for each in (*moved_down, *residents, *below)
        }
        self._qualities: dict[tuple[int, int], int] = {}
        """By the players' kinds, since a large bracket has many who are alike."""

    def pair(self) -> Work[list[Meeting]]:
        """Those who have moved down are paired first, and then the remainder (B.3)."""
        settled: list[Meeting] = []
        pairs = len(self._residents) // 2
        if self._moved_down:
            meetings = yield from self._pair_moved_down()
            settled = [meeting for meeting in meetings if meeting[0] in self._moved_down]
            pairs = len(meetings) - len(settled)
        rest = yield from self._pair_remainder(settled, pairs)
        if len(rest) != pairs:  # The top half is smaller than was assumed.
            rest = yield from self._pair_remainder(settled, len(rest))
        return settled + rest

    def _pair_moved_down(self) -> Work[list[Meeting]]:
        """The highest possible are paired (D.3), each with the highest resident possible (D.1)."""
        count = len(self._moved_down)
        after = {player: count - 1 - index for index, player in enumerate(self._moved_down)}
        places = {player: index for index, player in enumerate(self._residents)}
        bits = COUNT_BITS * count

        def order(higher: Contestant, lower: Contestant) -> int:
            if higher not in after or lower not in places:
                return 0
            return (1 << after[higher] + bits) - (places[lower] << COUNT_BITS * after[higher])

        return self._best([], order, bits + count + 1)

    def _pair_remainder(self, settled: list[Meeting], pairs: int) -> Work[list[Meeting]]:
        """The top half meets the rest, with the least exchange (D.2) and transposition (D.1)."""
        places = {player: index for index, player in enumerate(without(self._residents, settled))}
        count = len(places)
        exchange_bits, transposition_bits = count + 2 * COUNT_BITS, count * count.bit_length()
        exchanges = []
        for place in range(count):
            is_top = place < pairs
            kept, raised = (1 << place, 0) if is_top else (0, 1 << count - place)
            digits = (is_top, -place, -kept, raised)
            exchanges.append(number_from(digits, exchange_bits) << transposition_bits)

        def order(higher: Contestant, lower: Contestant) -> int:
            if higher not in places or lower not in places:
                return 0
            after = count - 1 - places[higher]
            return exchanges[places[higher]] - (places[lower] << after * count.bit_length())

        return self._best(settled, order, 4 * exchange_bits + transposition_bits)

    def _best(
        self, settled: list[Meeting], order: Callable[[Contestant, Contestant], int], bits: int
    ) -> Work[list[Meeting]]:
        def weigh(higher: Contestant, lower: Contestant) -> int:
            if not higher.may_meet(lower):
                return 0
            kinds = self._kinds[higher], self._kinds[lower]
            if kinds not in self._qualities:
                criteria = self._criteria(higher, lower)
                self._qualities[kinds] = number_from(criteria, self._digit_bits)
            return (self._qualities[kinds] << bits) + order(higher, lower)

        players = without([*self._moved_down, *self._residents, *self._below], settled)
        meetings = yield from best_meetings(players, weigh)
        return [meeting for meeting in meetings if meeting[1] in self._members]

    def _traits(self, player: Contestant) -> object:
        """All that `_criteria` reads of a player, whose points say whether they are a member."""
        colour = player.preference, player.strength, player.imbalance, player.repeated_colour
        return player.points, bool(player.byes), player.is_top_scorer, player.floats, colour

    def _criteria(self, higher: Contestant, lower: Contestant) -> list[int]:
        """What their meeting is worth by C.4 to C.19, compared with both floating down."""
        pair = higher, lower
        # Whoever may not have the bye must be paired.
        completion = 1 + bool(higher.byes) + bool(lower.byes) if self._closing else 0
        floating = sum(self._floating(each) for each in pair if each in self._members)
        next_bracket = [0, 0] if self._closing else [lower not in self._members, floating]
        if lower not in self._members:
            return [completion, 0, 0, *next_bracket, *[0] * 12]
        gap = higher.points - lower.points
        clash = higher.preference == lower.preference != 0
        top_clash = clash and (higher.is_top_scorer or lower.is_top_scorer)
        colours = [
            not (top_clash and higher.imbalance > 1 and lower.imbalance > 1),
            not (top_clash and higher.repeated_colour and lower.repeated_colour),
            not clash,
            not (clash and min(higher.strength, lower.strength) >= Strength.STRONG),
        ]
        floats, float_gaps = [], []
        for ago in range(2):
            went_down = [each for each in pair if each.floats[ago] == "down"]
            down_again = gap > 0 and higher in went_down
            up_again = gap > 0 and lower.floats[ago] == "up"
            floats += [len(went_down) - down_again, -up_again]
            float_gaps += [
                sum(map(self._floating, went_down)) - (_cost_of(gap) if down_again else 0),
                -_cost_of(gap) if up_again else 0,
            ]
        gaps = floating - _cost_of(gap)
        return [completion, 1, gaps, *next_bracket, *colours, *floats, *float_gaps]

    def _floating(self, player: Contestant) -> int:
        return _cost_of(player.points - self._floor)


def _cost_of(gap: int) -> int:
    """One difference in points outweighs any number of smaller ones (A.8)."""
    return 1 << COUNT_BITS * gap

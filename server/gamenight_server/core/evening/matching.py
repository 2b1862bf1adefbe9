"""Pairing off as many as can be, by Edmonds's blossom algorithm.

The libraries that have it solve the weighted problem from scratch, which is cubic in the field.
A Swiss round starts from a pairing that is nearly whole, and needs only a path or two mended.
"""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import TypeAlias

Partners: TypeAlias = dict[int, int]
"""Holds each pair both ways round."""


def find_partner(single: int, partners: Partners, choices: Callable[[int], Iterable[int]]) -> None:
    """Pair `single` too, if others can change partners so that none is left without."""
    search = _Search(single, partners)
    end = search.other_single(choices)
    while end is not None:
        suitor = search.came_from[end]
        jilted = partners.get(suitor)
        partners[end], partners[suitor] = suitor, end
        end = jilted


class _Search:
    """Breadth first, along paths whose steps are by turns a new pair and a present one."""

    def __init__(self, root: int, partners: Partners) -> None:
        self.came_from: dict[int, int] = {}
        self._partners = partners
        self._base = {root: root}
        """For all who are reached: the base of the blossom that they are in, or else themselves."""
        self._suitors = {root}
        self._queue = deque([root])

    def other_single(self, choices: Callable[[int], Iterable[int]]) -> int | None:
        while self._queue:
            suitor = self._queue.popleft()
            for other in choices(suitor):
                if other in self._suitors:
                    if self._base[other] != self._base[suitor]:
                        self._shrink_blossom(suitor, other)
                elif other not in self.came_from:
                    self.came_from[other] = suitor
                    if (partner := self._partners.get(other)) is None:
                        return other
                    self._base |= {other: other, partner: partner}
                    self._add_suitor(partner)
        return None

    def _add_suitor(self, player: int) -> None:
        if player not in self._suitors:
            self._suitors.add(player)
            self._queue.append(player)

    def _shrink_blossom(self, one: int, other: int) -> None:
        """Two paths have met in an odd circle, which can be walked either way round."""
        above_one = set(self._bases_to_the_root(one))
        base = next(each for each in self._bases_to_the_root(other) if each in above_one)
        inside = set()
        for player, behind in ((one, other), (other, one)):
            while self._base[player] != base:
                partner = self._partners[player]
                inside |= {self._base[player], self._base[partner]}
                self.came_from[player] = behind
                player, behind = self.came_from[partner], partner
        for player, old_base in self._base.items():
            if old_base in inside:
                self._base[player] = base
                self._add_suitor(player)

    def _bases_to_the_root(self, player: int) -> Iterator[int]:
        yield (base := self._base[player])
        while base in self._partners:
            yield (base := self._base[self.came_from[self._partners[base]]])

"""The heaviest perfect matching of a complete graph, by Edmonds's blossom algorithm.

No library serves here. The Dutch system's weights have thousands of bits, and the search must be
able to stop every few milliseconds, since all tables share its thread.
"""

from collections.abc import Generator, Sequence
from heapq import heappop, heappush
from typing import Final, TypeAlias, TypeVar

T = TypeVar("T")

Work: TypeAlias = Generator[int, None, T]
"""A calculation that pauses now and then, and yields about how many edges it has looked at."""
Edge: TypeAlias = tuple[int, int]

_OUTER: Final = 1
_INNER: Final = -1


def heaviest_matching(weights: Sequence[Sequence[int]]) -> Work[list[Edge]]:
    """`weights` is a symmetric matrix of an even size. Each edge has its lower vertex first."""
    matching = _Matching()
    for vertex, row in enumerate(weights):
        matching.add_vertex(row)
        yield vertex
    for vertex in range(len(weights)):
        if vertex not in matching.mates:
            yield from _Tree(matching).augment_from(vertex)
    return sorted(edge for edge in matching.mates.items() if edge[0] < edge[1])


class _Blossom:
    """One vertex, or an odd cycle of blossoms in which only the base is matched outside."""

    def __init__(self, base: int, children: list["_Blossom"], links: list[Edge]) -> None:
        self.base = base
        self.children = children
        """The first holds the base."""
        self.links = links
        """Each leads from the child of its index to the next. The odd ones are matched."""
        self.vertices: list[int] = [v for child in children for v in child.vertices] or [base]
        self.dual = 0

    def even_index_of(self, vertex: int) -> int:
        """The index of the vertex's child, after reversing the cycle if that makes it even."""
        index = next(i for i, child in enumerate(self.children) if vertex in child.vertices)
        if index % 2 == 0:
            return index
        self.children[1:] = reversed(self.children[1:])
        self.links = _backwards(self.links)
        return len(self.children) - index


class _Matching:
    """An edge's slack is its ends' duals less twice its weight. None is ever negative."""

    def __init__(self) -> None:
        self.doubled: list[list[int]] = []
        self.duals: list[int] = []
        self.outermost: list[_Blossom] = []
        self.mates: dict[int, int] = {}

    def add_vertex(self, weights: Sequence[int]) -> None:
        self.outermost.append(_Blossom(len(self.duals), [], []))
        self.doubled.append([2 * weight for weight in weights])
        self.duals.append(max(weights))

    def match(self, one: int, other: int, blossoms: Sequence[_Blossom]) -> None:
        """Match two vertices, and make each the base of its blossom."""
        for vertex, blossom in zip((one, other), blossoms, strict=True):
            self._move_base(blossom, vertex)
        self.mates[one], self.mates[other] = other, one

    def _move_base(self, blossom: _Blossom, vertex: int) -> None:
        if not blossom.children:
            return
        index = blossom.even_index_of(vertex)
        children, links = blossom.children, blossom.links
        for each in range(0, index, 2):
            self.match(*links[each], children[each : each + 2])
        self._move_base(children[index], vertex)
        blossom.base = vertex
        blossom.children = children[index:] + children[:index]
        blossom.links = links[index:] + links[:index]


class _Tree:
    """An alternating tree, grown along edges without slack until it reaches an unmatched vertex."""

    def __init__(self, matching: _Matching) -> None:
        self._matching = matching
        self._outermost = matching.outermost
        self._sides: dict[_Blossom, int] = {}
        self._entries: dict[_Blossom, Edge] = {}
        """For each inner blossom, the edge that leads to it from its parent."""
        self._outer: set[int] = set()
        self._outside = set(range(len(matching.duals)))
        self._shift = 0
        """How far the outer duals have fallen. The keys below include it, and so never change."""
        self._nearest: dict[int, tuple[int, int]] = {}
        """For each vertex that is not outer, the key of its best edge, and the outer end."""
        self._between_outer: list[tuple[int, int, int]] = []
        """A heap of the edges between outer vertices, each after its key."""

    def augment_from(self, root: int) -> Work[None]:
        duals, mates, outermost = self._matching.duals, self._matching.mates, self._outermost
        yield from self._add_outer(outermost[root])
        while True:
            heap = self._between_outer
            while heap and outermost[heap[0][1]] is outermost[heap[0][2]]:
                heappop(heap)
                yield len(heap).bit_length()
            # Of equally near vertices an unmatched one is best, since it ends the search.
            key, matched, vertex = min(
                (self._nearest[each][0] + duals[each], each in mates, each)
                for each in self._outside
            )
            yield len(duals)
            to_grow = key - self._shift
            to_shrink = heap[0][0] // 2 - self._shift if heap else to_grow
            inner = (each for each in self._entries if each.children)
            weakest = min(inner, key=lambda blossom: blossom.dual, default=None)
            if weakest and weakest.dual < min(to_grow, to_shrink):
                self._adjust_duals(weakest.dual)
                yield from self._expand(weakest)
            elif to_shrink < to_grow:
                self._adjust_duals(to_shrink)
                yield from self._shrink(*heappop(heap)[1:])
            else:
                self._adjust_duals(to_grow)
                edge = self._nearest[vertex][1], vertex
                if not matched:
                    self._augment(*edge)
                    return
                self._add_inner(outermost[vertex], edge)
                yield from self._add_outer(outermost[mates[outermost[vertex].base]])

    def _adjust_duals(self, amount: int) -> None:
        if not amount:
            return
        self._shift += amount
        duals = self._matching.duals
        for blossom, side in self._sides.items():
            change = side * amount
            blossom.dual += change
            for vertex in blossom.vertices:
                duals[vertex] -= change

    def _add_inner(self, blossom: _Blossom, entry: Edge) -> None:
        self._sides[blossom], self._entries[blossom] = _INNER, entry
        self._outside.difference_update(blossom.vertices)

    def _add_outer(self, blossom: _Blossom) -> Work[None]:
        self._sides[blossom] = _OUTER
        self._outside.difference_update(blossom.vertices)
        duals, nearest, outer = self._matching.duals, self._nearest, self._outer
        for vertex in set(blossom.vertices) - outer:
            outer.add(vertex)
            own = duals[vertex] + self._shift
            for other, doubled in enumerate(self._matching.doubled[vertex]):
                key = own - doubled
                if other not in outer:
                    if other not in nearest or key < nearest[other][0]:
                        nearest[other] = key, vertex
                elif self._outermost[other] is not blossom:
                    heappush(self._between_outer, (key + duals[other] + self._shift, vertex, other))
            yield len(duals)

    def _path_to_root(self, vertex: int) -> list[Edge]:
        path: list[Edge] = []
        while (base := self._outermost[vertex].base) in self._matching.mates:
            mate = self._matching.mates[base]
            vertex, entered = self._entries[self._outermost[mate]]
            path += [(base, mate), (entered, vertex)]
        return path

    def _augment(self, outer: int, unmatched: int) -> None:
        for one, other in [(outer, unmatched), *self._path_to_root(outer)[1::2]]:
            self._matching.match(one, other, (self._outermost[one], self._outermost[other]))

    def _shrink(self, one: int, other: int) -> Work[None]:
        down, up = self._path_to_root(one), self._path_to_root(other)
        while down and up and down[-1] == up[-1]:
            del down[-1], up[-1]
        links = [*_backwards(down), (one, other), *up]
        children = [self._outermost[start] for start, _ in links]
        blossom = _Blossom(children[0].base, children, links)
        for child in children:
            del self._sides[child]
            self._entries.pop(child, None)
        self._make_outermost(blossom)
        yield from self._add_outer(blossom)

    def _expand(self, blossom: _Blossom) -> Work[None]:
        """The children between its entry and its base stay in the tree, and the others leave it."""
        del self._sides[blossom]
        entry = self._entries.pop(blossom)
        index = blossom.even_index_of(entry[1])
        self._outside.update(blossom.vertices)
        for child in blossom.children:
            self._make_outermost(child)
        self._add_inner(blossom.children[index], entry)
        for each in range(0, index, 2):
            inner, outer = blossom.links[each]
            self._add_inner(blossom.children[each], (outer, inner))
            yield from self._add_outer(blossom.children[each + 1])

    def _make_outermost(self, blossom: _Blossom) -> None:
        for vertex in blossom.vertices:
            self._outermost[vertex] = blossom


def _backwards(path: Sequence[Edge]) -> list[Edge]:
    return [(end, start) for start, end in reversed(path)]

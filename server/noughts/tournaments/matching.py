"""A largest matching in a graph, by Edmonds's blossom algorithm."""

from collections import deque
from collections.abc import Sequence

Mates = list[int | None]


def enlarge(neighbours: Sequence[Sequence[int]], mates: Mates) -> None:
    """Matches as many vertices as can be. Whoever had a mate keeps one, and few change theirs."""
    for root in range(len(mates)):
        if mates[root] is None:
            _Search(neighbours, mates, root).augment()


class _Search:
    """Looks, breadth first, for a path from an unmatched vertex to another whose every second edge is matched."""

    def __init__(self, neighbours: Sequence[Sequence[int]], mates: Mates, root: int) -> None:
        self._neighbours, self._mates = neighbours, mates
        self._parents: dict[int, int] = {}
        # An odd cycle is searched as one vertex, its base.
        self._bases = list(range(len(mates)))
        self._outer, self._queue = {root}, deque([root])

    def augment(self) -> None:
        while self._queue:
            vertex = self._queue.popleft()
            for other in self._neighbours[vertex]:
                if self._bases[vertex] == self._bases[other] or self._mates[vertex] == other:
                    continue
                if other in self._outer:
                    self._shrink(vertex, other)
                elif other not in self._parents:
                    self._parents[other] = vertex
                    if (mate := self._mates[other]) is None:
                        self._flip(other)
                        return
                    self._reach(mate)

    def _reach(self, vertex: int) -> None:
        if vertex not in self._outer:
            self._outer.add(vertex)
            self._queue.append(vertex)

    def _bases_to_root(self, vertex: int) -> list[int]:
        path = [self._bases[vertex]]
        while (mate := self._mates[path[-1]]) is not None:
            path.append(self._bases[self._parents[mate]])
        return path

    def _shrink(self, one: int, other: int) -> None:
        above = self._bases_to_root(one)
        base, cycle = next(each for each in self._bases_to_root(other) if each in above), set()
        for vertex, child in ((one, other), (other, one)):
            while self._bases[vertex] != base and (mate := self._mates[vertex]) is not None:
                cycle |= {self._bases[vertex], self._bases[mate]}
                self._parents[vertex] = child
                vertex, child = self._parents[mate], mate
        for vertex, old in enumerate(self._bases):
            if old in cycle:
                self._bases[vertex] = base
                self._reach(vertex)

    def _flip(self, end: int | None) -> None:
        while end is not None:
            parent = self._parents[end]
            self._mates[end], self._mates[parent], end = parent, end, self._mates[parent]

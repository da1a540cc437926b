"""Breadth-first search, shared by rooms and hexes."""

from collections import deque
from collections.abc import Iterable, Sequence
from typing import NamedTuple


class NearestSource(NamedTuple):
    source: int
    distance: int


def find_nearest_sources(neighbours: Sequence[Sequence[int]], sources: Iterable[int]) -> dict[int, NearestSource]:
    """Return the nearest of `sources` for each node that one of them can reach, in order of distance."""
    results = {source: NearestSource(source, 0) for source in sources}
    queue = deque(results)
    while queue:
        node = queue.popleft()
        for neighbour in neighbours[node]:
            if neighbour not in results:
                results[neighbour] = NearestSource(results[node].source, results[node].distance + 1)
                queue.append(neighbour)
    return results

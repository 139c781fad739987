"""Distances in a long, thin, undirected graph, by sweeps of Bellman and Ford's rule.

A breadth-first search from many sources gains when they reach a node at the same level. Along a
thread of nodes, each arrives at a level of its own. So here a node keeps its distance from each of
32 sources, and hands them all on at once. The nodes are swept in order of their distance from the
sources, back and forth, until nothing changes. Shortest paths seldom turn round, so that is soon.
"""

import numpy as np
from numba import int64, uint64

from spikeflow.graph.csr import Rows, entries
from spikeflow.kernel.jit import kernel, step
from spikeflow.kernel.memory import Arena
from spikeflow.kernel.vectors import WIDTH, put, take
from spikeflow.measures.components import reached_from

_GROUP = 4 * WIDTH  # sources
_THIN = 56  # the mean depth of a batch of sources, above which sweeps are faster


def is_thin(rows: Rows, sources: np.ndarray) -> bool:
    """Whether these sources, which were grown as balls, lie along threads."""
    depth = np.zeros(len(rows.start) - 1, np.uint32)
    return bool(_total_depth(rows, sources, depth) > _THIN * len(sources))


def sweep(rows: Rows, sources: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The pairs at each length from these sources, with none at 0, and their eccentricities."""
    order = reached_from(rows, sources)
    place, far = np.empty(len(rows.start) - 1, np.uint32), len(order)
    place[order] = np.arange(far)
    distance, changed = Arena().zeros(far * _GROUP, np.int32), np.zeros(far, bool)
    counts, eccentricity = np.zeros(far + 1, np.int64), np.zeros(len(sources) + _GROUP, np.int32)
    for first in range(0, len(sources), _GROUP):
        _settle(rows, order, place, sources[first : first + _GROUP], distance, changed)
        _count(distance, counts, eccentricity[first:])
    counts[0] = 0
    return counts[: eccentricity.max() + 1], eccentricity[: len(sources)]


@kernel
def _total_depth(rows: Rows, sources: np.ndarray, depth: np.ndarray) -> int:
    total = 0
    for u in sources:
        total += depth[u]
        for k in entries(rows.start, u):
            v = rows.neighbour[k]
            depth[v] = depth[v] if depth[v] else depth[u] + 1
    return total


@kernel
def _settle(
    rows: Rows,
    order: np.ndarray,
    place: np.ndarray,
    sources: np.ndarray,
    distance: np.ndarray,
    changed: np.ndarray,
) -> None:
    """Fill in `distance`, by place and source. It is the number of nodes where there is no path."""
    distance[:] = len(order)
    for lane, u in enumerate(sources):
        distance[_GROUP * int64(place[u]) + lane], changed[place[u]] = 0, True
    inward, settled = True, False
    while not settled:
        settled = True
        for passed in range(len(order)):
            at = uint64(len(order) - 1 - passed if inward else passed)
            if changed[at]:
                changed[at] = settled = False
                for k in entries(rows.start, order[at]):
                    to = place[rows.neighbour[k]]
                    changed[to] |= _hand_on(distance, _GROUP * int64(at), _GROUP * int64(to))
        inward = not inward


@step
def _hand_on(distance: np.ndarray, own: int, neighbours: int) -> bool:
    """Returns whether any of the neighbour's distances fell."""
    kept = (1 << WIDTH) - 1
    for lane in range(0, _GROUP, WIDTH):
        offered, held = take(distance, own + lane) + 1, take(distance, neighbours + lane)
        put(distance, neighbours + lane, min(offered, held))
        kept &= held <= offered
    return kept != (1 << WIDTH) - 1


@kernel
def _count(distance: np.ndarray, counts: np.ndarray, eccentricity: np.ndarray) -> None:
    far = len(counts) - 1
    for first in range(0, len(distance), _GROUP):
        own = distance[first:]
        for lane in range(_GROUP):
            counts[np.uint32(own[lane])] += 1
        for lane in range(_GROUP):
            eccentricity[lane] = max(eccentricity[lane], np.int32(own[lane] * (own[lane] < far)))

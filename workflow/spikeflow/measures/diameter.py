"""Bound the diameter of an undirected graph without searching from every node.

No node's eccentricity exceeds a source's by more than their distance. So once every node is next
to a source, the diameter is known to within one. A source that reaches less far than the others
vouches for a whole ball around it, so far fewer sources usually do.
"""

import numpy as np

from spikeflow.graph.csr import Rows, entries
from spikeflow.kernel.jit import kernel, step

_UNKNOWN = -1


def eccentricity_bounds(rows: Rows, eccentricity: np.ndarray, reach: np.ndarray) -> np.ndarray:
    """An upper bound for each node, from the `eccentricity` of those where it is not −1.

    `reach` is a bound that is known already.
    """
    known = np.flatnonzero(eccentricity != _UNKNOWN).astype(np.uint32)
    bound, queue = eccentricity.copy(), np.empty(len(eccentricity) - len(known), np.uint32)
    _spread(rows, known[np.argsort(eccentricity[known], kind="stable")], bound, queue)
    return np.where(bound == _UNKNOWN, reach, np.minimum(bound, reach))


def dominating(rows: Rows, nodes: np.ndarray, most: int) -> np.ndarray:
    """Distinct sources, such that each of the `nodes` is one or is next to one. If that takes
    more than `most`, the later nodes go without."""
    sources, size = np.empty(most, np.uint32), len(rows.start) - 1
    waiting, gain = np.zeros(size, bool), np.zeros(size, np.int32)
    return sources[: _dominate(rows, nodes, waiting, gain, sources)]


@kernel
def _spread(rows: Rows, known: np.ndarray, bound: np.ndarray, queue: np.ndarray) -> None:
    """One breadth-first search, which each known node joins at the level of its eccentricity."""
    joined = head = tail = 0
    while tail < len(queue) and (joined < len(known) or head < tail):
        if head == tail or (joined < len(known) and bound[known[joined]] <= bound[queue[head]]):
            u, joined = known[joined], joined + 1
        else:
            u, head = queue[head], head + 1
        for k in entries(rows.start, u):
            v = rows.neighbour[k]
            if bound[v] == _UNKNOWN:
                bound[v], queue[tail] = bound[u] + 1, v
                tail += 1


@kernel
def _dominate(
    rows: Rows, nodes: np.ndarray, waiting: np.ndarray, gain: np.ndarray, sources: np.ndarray
) -> int:
    """Serve each waiting node from its neighbour of most `gain`: the waiting nodes that it serves.
    At first that is the one of highest degree, which tends to have a low eccentricity."""
    for u in nodes:
        _set_waiting(rows, waiting, gain, u, True)
    found = 0
    for u in nodes:
        if found < len(sources) and waiting[u]:
            best = u
            for k in entries(rows.start, u):
                best = rows.neighbour[k] if gain[rows.neighbour[k]] > gain[best] else best
            sources[found], found = best, found + 1
            _set_waiting(rows, waiting, gain, best, False)
            for k in entries(rows.start, best):
                _set_waiting(rows, waiting, gain, rows.neighbour[k], False)
    return found


@step
def _set_waiting(rows: Rows, waiting: np.ndarray, gain: np.ndarray, u: int, now: bool) -> None:
    if waiting[u] != now:
        waiting[u], change = now, 1 if now else -1
        gain[u] += change
        for k in entries(rows.start, u):
            gain[rows.neighbour[k]] += change

"""Count triangles one by one, where packing would not shorten the rows (Schank and Wagner 2005).

Each edge points to its end of higher degree. A triangle is then found once, from its lowest node,
and hubs have short lists.
"""

import numpy as np
from numba import int32, uint64

from spikeflow.graph.csr import Rows, entries, rank
from spikeflow.kernel.instructions import prefetch
from spikeflow.kernel.jit import kernel, step
from spikeflow.kernel.threads import map_rows, sum_over_rows

_ROWS_AHEAD, _LINES_PER_ROW = 3, 4
_WORTH_LOADING = 8  # neighbours
_WORD, _BIT = np.uint32(5), np.uint32(31)  # a shift and a mask, which find a node in a set


def listed_triangles(rows: Rows, threads: int | None) -> np.ndarray:
    """The triangles at each node."""
    nodes = len(rows.start) - 1
    stop, higher = np.empty(nodes, np.uint32), np.empty(len(rows.neighbour), np.uint32)
    map_rows(_orient, *rows, stop, higher, threads=threads)

    def room() -> tuple[np.ndarray]:
        return (np.zeros(nodes // 32 + 1, np.uint32),)  # a bit for each node stays in the cache

    return sum_over_rows(_list, rows.start, stop, higher, room=room, threads=threads)


@kernel
def _orient(
    first: int,
    last: int,
    start: np.ndarray,
    neighbour: np.ndarray,
    stop: np.ndarray,
    higher: np.ndarray,
) -> None:
    """List the neighbours that u points to, from `start[u]` to `stop[u]`."""
    for u in range(uint64(first), uint64(last)):
        end, own = uint64(start[u]), rank(start, u)
        for k in entries(start, u):
            higher[end] = neighbour[k]
            end += uint64(rank(start, neighbour[k]) > own)
        stop[u] = end


@kernel
def _list(
    first: int,
    last: int,
    start: np.ndarray,
    stop: np.ndarray,
    higher: np.ndarray,
    count: np.ndarray,
    is_higher: np.ndarray,
) -> None:
    for u in range(uint64(first), uint64(last)):
        own = range(uint64(start[u]), uint64(stop[u]))
        if len(own) < 2:
            continue
        for k in own:
            is_higher[higher[k] >> _WORD] |= np.uint32(1) << (higher[k] & _BIT)
            prefetch(start, higher[k])
            prefetch(stop, higher[k])
        for k in own:
            if len(own) > _WORTH_LOADING:
                later = start[higher[min(k + uint64(_ROWS_AHEAD), own.stop - uint64(1))]]
                for line in range(_LINES_PER_ROW):
                    prefetch(higher, later + 16 * line)
            v, shared = higher[k], 0
            theirs = range(uint64(start[v]), uint64(stop[v]))
            for m in theirs:
                shared += _bit(is_higher, higher[m])
            if shared:
                count[u] += shared
                count[v] += shared
                for m in theirs:
                    count[higher[m]] += _bit(is_higher, higher[m])
        for k in own:
            is_higher[higher[k] >> _WORD] = 0


@step
def _bit(nodes: np.ndarray, v: int) -> int:
    return int32(nodes[v >> _WORD] >> (v & _BIT) & np.uint32(1))

"""Triangles at each node, and the two clustering coefficients.

Rows are packed into 64-bit words. Neighbours have close numbers, so one AND and one popcount
compare several at once. Each edge is handled by its end with the longer row, so hubs cost little.
"""

import threading
from typing import NamedTuple

import numpy as np
from numba import uint64

from spikeflow.graph.csr import Matrix, checked, entries, row_starts, rows_of
from spikeflow.kernel.instructions import popcount, prefetch
from spikeflow.kernel.jit import kernel, step
from spikeflow.kernel.threads import map_rows, parallel_map, row_blocks

_ENTRIES_PER_TASK = 1 << 16
_ROWS_AHEAD = 4


class Triangles(NamedTuple):
    """The `count` of triangles at each node, and its `degree`."""

    count: np.ndarray  # type: ignore[assignment]
    degree: np.ndarray

    def clustering(self, closed: bool = False) -> np.ndarray:
        """Eq. 3. Below degree 2 it is 0, or NaN if `closed`, which counts self-pairs."""
        k = self.degree.astype(float)
        if closed:
            return np.where(k >= 2, (2 * self.count + 3 * k + 1) / (k + 1) ** 2, np.nan)
        return 2 * self.count / np.maximum(k * (k - 1), 1)

    def mean_clustering(self, closed: bool = False) -> float | None:
        """Eq. 4, over the nodes that have a value."""
        local = self.clustering(closed)
        local = local[~np.isnan(local)]
        return float(local.mean()) if len(local) else None


class _Packed(NamedTuple):
    """A row's nonzero words: bit b of `bits[k]` stands for node 64 · `word[k]` + b."""

    start: np.ndarray
    word: np.ndarray
    bits: np.ndarray


def clustering(graph: Matrix, *, closed: bool = False, threads: int | None = None) -> np.ndarray:
    """Each node's clustering coefficient: the share of pairs of its neighbours that are joined.

    Args:
        graph: A symmetric matrix. Every nonzero entry off the diagonal is an edge.
        closed: Whether a node counts as its own neighbour, as in the paper's Table 1.

    Returns:
        A value for each node. Below degree 2 it is 0, or NaN if `closed`.
    """
    return triangles(graph, threads=threads).clustering(closed)


def triangles(graph: Matrix, *, threads: int | None = None) -> Triangles:
    """Count the triangles at each node.

    Args:
        graph: A symmetric matrix. Every nonzero entry off the diagonal is an edge.

    Returns:
        Each node's `count` of triangles and its `degree`, from which clustering follows.
    """
    rows = rows_of(checked(graph, "graph", threads=threads))
    nodes = len(rows.start) - 1
    lengths = np.empty(nodes, np.uint32)
    map_rows(_count_words, *rows, lengths, threads=threads)
    start = row_starts(lengths)
    packed = _Packed(start, np.empty(start[-1], np.uint32), np.empty(start[-1], np.uint64))
    map_rows(_pack, *rows, packed, threads=threads)
    own: dict[int, tuple[np.ndarray, np.ndarray, np.ndarray]] = {}

    def count(block: tuple[int, int]) -> None:
        if (thread := threading.get_ident()) not in own:
            own[thread] = (
                np.zeros(nodes, np.int64),
                np.zeros(nodes // 64 + 1, np.uint64),
                np.empty(nodes + _ROWS_AHEAD, np.uint32),
            )
        _count_shared(*block, *rows, packed, *own[thread])

    parallel_map(
        count, row_blocks(rows.start, 1 + len(rows.neighbour) // _ENTRIES_PER_TASK), threads
    )
    twice = sum((buffers[0] for buffers in own.values()), np.zeros(nodes, np.int64))
    return Triangles(twice // 2, np.diff(rows.start).astype(np.int64))


@kernel
def _count_words(
    first: int, last: int, start: np.ndarray, neighbour: np.ndarray, lengths: np.ndarray
) -> None:
    for u in range(first, last):
        words = np.int64(start[u + 1] > start[u])
        for k in range(uint64(start[u]) + uint64(1), uint64(start[u + 1])):
            words += neighbour[k] >> 6 != neighbour[k - uint64(1)] >> 6
        lengths[u] = words


@kernel
def _pack(first: int, last: int, start: np.ndarray, neighbour: np.ndarray, packed: _Packed) -> None:
    for u in range(first, last):
        after, word, bits = uint64(packed.start[u]), uint64(2**32), uint64(0)
        for k in entries(start, u):
            v = uint64(neighbour[k])
            is_new = uint64(v >> uint64(6) != word)
            after, word = after + is_new, v >> uint64(6)
            bits = bits & (is_new - uint64(1)) | uint64(1) << (v & uint64(63))
            packed.word[after - uint64(1)], packed.bits[after - uint64(1)] = word, bits


@kernel
def _count_shared(
    first: int,
    last: int,
    start: np.ndarray,
    neighbour: np.ndarray,
    packed: _Packed,
    twice: np.ndarray,
    dense: np.ndarray,
    shorter: np.ndarray,
) -> None:
    """Add each edge's common neighbours to both its ends, which counts their triangles twice."""
    for u in range(first, last):
        found = uint64(0)
        for k in entries(start, u):
            shorter[found] = neighbour[k]
            found += uint64(_rank(packed, neighbour[k]) < _rank(packed, u))
        for k in entries(packed.start, u):
            dense[packed.word[k]] = packed.bits[k]
        for index in range(found):
            if index + uint64(_ROWS_AHEAD) < found:
                _prefetch_row(packed, shorter[index + uint64(_ROWS_AHEAD)])
            v, shared = shorter[index], 0
            for k in entries(packed.start, v):
                shared += popcount(dense[packed.word[k]] & packed.bits[k])
            twice[u] += shared
            twice[v] += shared
        for k in entries(packed.start, u):
            dense[packed.word[k]] = 0


@step
def _rank(packed: _Packed, u: int) -> int:
    return uint64(packed.start[u + 1] - packed.start[u]) << uint64(32) | uint64(u)


@step
def _prefetch_row(packed: _Packed, u: int) -> None:
    first = packed.start[u]
    for line in range(4):
        prefetch(packed.word, first + 16 * line)
        prefetch(packed.bits, first + 16 * line)
        prefetch(packed.bits, first + 16 * line + 8)

"""The KS energy between two graphs on the same regions (Betzel et al., NeuroImage 124, 2016).

It is the greatest of four two-sample Kolmogorov–Smirnov statistics. Lower is better.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numba import uint64
from numpy.typing import ArrayLike

from spikeflow.basics.errors import InputError
from spikeflow.graph.csr import Matrix, Rows, checked, entries, row_starts, sources_of
from spikeflow.kernel.jit import kernel
from spikeflow.measures.betweenness import betweenness_of
from spikeflow.measures.triangles import Triangles
from spikeflow.network.positions import checked_positions

STATISTICS = ("degree", "clustering", "betweenness", "edge_length")
# Values this close, for their size, are tied. Equal betweenness summed in another order differs
# in its last bits. Rounding would not do: it parts the values on either side of a step.
_TIED = 1e-11


class Profile(NamedTuple):
    """A graph's four samples, each sorted: three over its nodes and one over its edges."""

    degree: np.ndarray
    clustering: np.ndarray
    betweenness: np.ndarray
    edge_length: np.ndarray


def ks_energy(graph: Matrix, observed: Matrix, positions: ArrayLike) -> float:
    """How unlike two graphs on the same regions are, from 0 to 1.

    Args:
        graph: A symmetric matrix. Every nonzero entry off the diagonal is an edge.
        observed: The graph to compare it with.
        positions: The regions' coordinates. Node i of both graphs is at row i.

    Returns:
        The greatest of four Kolmogorov–Smirnov statistics, those of degree, clustering, betweenness
        and edge length. It is NaN if there are no nodes.
    """
    points, profiles = checked_positions(positions), []
    matrices = {"graph": checked(graph, "graph"), "observed": checked(observed, "observed")}
    for name, matrix in matrices.items():
        if matrix.shape[0] != len(points):
            raise InputError(
                f"{name} has {matrix.shape[0]:,} nodes, but positions has {len(points):,} rows"
            )
    if not len(points):
        return math.nan
    for matrix in matrices.values():
        source, target = sources_of(matrix.indptr), matrix.indices
        profiles.append(profile_of(source[source < target], target[source < target], points))
    return float(Observed(profiles[1:]).statistics(profiles[0]).max())


def profile_of(source: np.ndarray, target: np.ndarray, positions: np.ndarray) -> Profile:
    """The profile of a list of edges, each given once, on N × 3 positions. Nothing is checked."""
    source, target = np.array(source, np.uint32), np.array(target, np.uint32)
    nodes, edges = len(positions), len(source)
    degree = np.bincount(source, minlength=nodes) + np.bincount(target, minlength=nodes)
    rows = Rows(row_starts(degree), np.empty(2 * edges, np.uint32))
    length, twice = np.empty(edges), np.zeros(nodes, np.int64)
    _join(source, target, np.array(positions, float, order="C"), rows, rows.start.copy(), length)
    _count_shared(rows, np.zeros(nodes, np.uint8), twice)
    clustering = Triangles(twice // 2, degree).clustering()
    profile = Profile(degree.astype(float), clustering, betweenness_of(rows, 1), length)
    for sample in profile:
        sample.sort()
    return profile


class _Pooled(NamedTuple):
    """One statistic of many graphs. Graph g's sample is `distinct[place[start[g]:start[g + 1]]]`.

    Subjects on one atlas share most edge lengths, so a model is ranked against each only once.
    """

    distinct: np.ndarray
    place: np.ndarray
    start: np.ndarray


class Observed:
    """The graphs that models are scored against. Threads may share it."""

    def __init__(self, profiles: Sequence[Profile]) -> None:
        self._count = len(profiles)
        self._pools = [_pooled(samples) for samples in zip(*profiles, strict=True)]

    def statistics(self, profile: Profile) -> np.ndarray:
        """The KS statistics, with a row for each observed graph and a column for each of
        STATISTICS. An empty sample is at 1 from any other, and at 0 from an empty one."""
        result = np.empty((self._count, len(STATISTICS)))
        for column, pool in enumerate(self._pools):
            ranks = np.empty((len(pool.distinct), 2), np.uint32)
            _compare(profile[column], pool, ranks, result, column)
        return result


def _pooled(samples: Sequence[np.ndarray]) -> _Pooled:
    distinct, place = np.unique(np.concatenate(samples), return_inverse=True)
    return _Pooled(distinct, place.astype(np.uint32), np.cumsum([0, *map(len, samples)]))


@kernel
def _join(
    source: np.ndarray,
    target: np.ndarray,
    positions: np.ndarray,
    rows: Rows,
    free: np.ndarray,
    length: np.ndarray,
) -> None:
    """Fill the rows, in the order of the edges, and measure each edge."""
    for edge in range(len(source)):
        u, v, squared = source[edge], target[edge], 0.0
        rows.neighbour[free[u]], rows.neighbour[free[v]] = v, u
        free[u] += 1
        free[v] += 1
        for axis in range(3):
            squared += (positions[u, axis] - positions[v, axis]) ** 2
        length[edge] = math.sqrt(squared)


@kernel
def _count_shared(rows: Rows, is_neighbour: np.ndarray, twice: np.ndarray) -> None:
    """Count each node's triangles twice. Unlike measures/triangles.py it takes unsorted rows and
    has no setup, which on a small graph costs more than the counting."""
    for u in range(len(twice)):
        for k in entries(rows.start, u):
            is_neighbour[rows.neighbour[k]] = 1
        for k in entries(rows.start, u):
            v, shared = rows.neighbour[k], 0
            if v < u:
                for j in entries(rows.start, v):
                    shared += is_neighbour[rows.neighbour[j]]
                twice[u] += shared
                twice[v] += shared
        for k in entries(rows.start, u):
            is_neighbour[rows.neighbour[k]] = 0


@kernel
def _compare(
    sample: np.ndarray, pool: _Pooled, ranks: np.ndarray, result: np.ndarray, column: int
) -> None:
    """Two distribution functions are farthest apart just before or at a step of the observed one.
    Gaps are counted in whole units of 1 / (the product of the samples' sizes)."""
    size, below, up_to = len(sample), 0, 0
    for index, value in enumerate(pool.distinct):
        while below < size and sample[uint64(below)] < value * (1 - _TIED):
            below += 1
        while up_to < size and sample[uint64(up_to)] <= value * (1 + _TIED):
            up_to += 1
        ranks[index, 0], ranks[index, 1] = below, up_to
    for graph in range(len(result)):
        first, count, gap = pool.start[graph], pool.start[graph + 1] - pool.start[graph], 0
        for step in range(count):
            place = pool.place[uint64(first + step)]
            before = np.int64(ranks[place, 0]) * count - step * size
            after = (step + 1) * size - np.int64(ranks[place, 1]) * count
            gap = max(gap, max(before, after))
        result[graph, column] = gap / (size * count) if size and count else size != count

"""Triangles at each node, and the two clustering coefficients."""

from typing import NamedTuple

import numpy as np

from spikeflow.graph.csr import Matrix, checked, rows_of
from spikeflow.measures.listed_triangles import listed_triangles
from spikeflow.measures.packed_triangles import packed_triangles, words_in_rows

# Packing pays if the rows are longer than this, and it leaves less than this share of them.
_SHORT_ROW, _PACKED_SHARE = 8, 0.7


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
    degree = np.subtract(rows.start[1:], rows.start[:-1], dtype=np.int64)
    if len(rows.neighbour) > _SHORT_ROW * len(degree):
        words = words_in_rows(rows, threads)
        if words.sum() < _PACKED_SHARE * len(rows.neighbour):
            return Triangles(packed_triangles(rows, words, threads), degree)
    return Triangles(listed_triangles(rows, threads), degree)

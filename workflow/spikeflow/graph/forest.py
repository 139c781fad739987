"""The components of a graph at every threshold on its edges' strengths.

They are those of its strongest spanning forest, which has fewer edges than there are nodes.
Borůvka's method finds it in a few scans of the edges, which are therefore never sorted or copied.
"""

from typing import NamedTuple

import numpy as np

from spikeflow.graph.csr import Rows, entries
from spikeflow.kernel.jit import kernel, step


class Merges(NamedTuple):
    """Components merge as edges are added, strongest first. Merge i is made by an edge of
    `strength[i]`. The other arrays hold the state after 0, 1, 2, ... merges."""

    strength: np.ndarray
    largest: np.ndarray  # nodes in the largest component
    other_pairs: np.ndarray  # ordered pairs of distinct nodes that share any other component

    def count(self, thresholds: np.ndarray) -> np.ndarray:
        """How many merges the edges of at least each strength make."""
        return np.searchsorted(-self.strength, -thresholds, "right")


def merges_of(upper: Rows, strength: np.ndarray) -> Merges:
    """`strength` has a whole number from 0 for each entry of the upper triangle."""
    nodes = len(upper.start) - 1
    forest = _strongest_forest(upper, strength)
    forest = forest[np.argsort(-forest[:, 2])]
    one, other = _Sets(nodes).join(forest).T
    largest = np.maximum.accumulate(np.append(min(nodes, 1), one + other))
    pairs = np.append(0, np.cumsum(2 * one * other))
    return Merges(forest[:, 2], largest, pairs - largest * (largest - 1))


class _Sets:
    """Disjoint sets of nodes (union-find). An edge is a row of two nodes and a strength."""

    def __init__(self, nodes: int) -> None:
        self.parent, self._size = np.arange(nodes, dtype=np.uint32), np.ones(nodes, np.int64)

    def join(self, edges: np.ndarray) -> np.ndarray:
        """For each edge in turn, the sizes of the two sets that it joins, or 0 within one set.
        Afterwards each node's parent is the root of its set."""
        sizes = np.zeros((len(edges), 2), np.int64)
        _join(edges, self.parent, self._size, sizes)
        return sizes


def _strongest_forest(upper: Rows, strength: np.ndarray) -> np.ndarray:
    """In each round, every set takes its strongest way out, which at least halves their number.
    Such edges close a cycle only if all in it are equally strong, so any one can be dropped."""
    nodes = len(upper.start) - 1
    sets, rounds = _Sets(nodes), [np.empty((0, 3), np.int64)]
    while True:
        ways_out = np.full((nodes, 3), -1, np.int64)
        _find_ways_out(upper, strength, sets.parent, ways_out)
        edges = ways_out[ways_out[:, 2] >= 0]
        if not len(edges):
            return np.concatenate(rounds)
        rounds.append(edges[sets.join(edges)[:, 0] > 0])


@kernel
def _find_ways_out(upper: Rows, strength: np.ndarray, root: np.ndarray, best: np.ndarray) -> None:
    for u in range(len(root)):
        for k in entries(upper.start, u):
            v = upper.neighbour[k]
            if root[u] != root[v]:
                for own in (root[u], root[v]):
                    if strength[k] > best[own, 2]:
                        best[own, 0], best[own, 1], best[own, 2] = u, v, strength[k]


@step
def _root(parent: np.ndarray, node: int) -> int:
    """Paths are short, since the smaller set always goes below the larger."""
    root = parent[node]
    while parent[root] != root:
        root = parent[root]
    return root


@kernel
def _join(edges: np.ndarray, parent: np.ndarray, size: np.ndarray, sizes: np.ndarray) -> None:
    for k in range(len(edges)):
        small, large = _root(parent, edges[k, 0]), _root(parent, edges[k, 1])
        if small != large:
            if size[small] > size[large]:
                small, large = large, small
            sizes[k, 0], sizes[k, 1] = size[small], size[large]
            parent[small] = large
            size[large] += size[small]
    for node in range(len(parent)):
        parent[node] = _root(parent, node)

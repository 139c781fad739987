"""Random graphs to compare a graph with. Each is an upper triangle."""

import numpy as np

from spikeflow.graph.csr import Rows
from spikeflow.graph.mirror import select


def uniform_graph(nodes: int, edges: int, rng: np.random.Generator) -> Rows:
    """Erdős and Rényi's G(n, m)."""
    before = np.concatenate([[0], np.cumsum(np.arange(nodes)[::-1])])  # pairs in the earlier rows
    chosen = rng.choice(before[-1], edges, replace=False, shuffle=False)
    chosen.sort()
    start = np.searchsorted(chosen, before)
    shift = (np.arange(1, nodes + 1) - before[:-1]).astype(np.uint32)  # both wrap round alike
    return Rows(start.astype(np.uint32), chosen.astype(np.uint32) + shift.repeat(np.diff(start)))


def thinned(upper: Rows, edges: int, rng: np.random.Generator) -> Rows:
    """A uniform choice of so many of the graph's edges."""
    keep = np.arange(len(upper.neighbour)) < edges
    rng.shuffle(keep)
    return select(upper, keep, 1)

"""Random graphs to compare a graph with. Each is an upper triangle."""

import numpy as np

from spikeflow.graph.csr import Rows
from spikeflow.graph.mirror import select


def uniform_graph(nodes: int, edges: int, rng: np.random.Generator) -> Rows:
    """Erdős and Rényi's G(n, m)."""
    before = np.concatenate([[0], np.cumsum(np.arange(nodes)[::-1])])  # pairs in the earlier rows
    chosen = np.sort(rng.choice(before[-1], edges, replace=False, shuffle=False))
    start = np.searchsorted(chosen, before)
    shift = np.repeat(np.arange(1, nodes + 1) - before[:-1], np.diff(start))
    return Rows(start.astype(np.uint32), (chosen + shift).astype(np.uint32))


def thinned(upper: Rows, edges: int, rng: np.random.Generator) -> Rows:
    """A uniform choice of so many of the graph's edges."""
    keep = np.arange(len(upper.neighbour)) < edges
    rng.shuffle(keep)
    return select(upper, keep, 1)

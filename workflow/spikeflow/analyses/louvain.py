"""A partition of high modularity: the Louvain method (Blondel et al. 2008), with nodes moved again
at each level on the way back down, and communities split into their connected parts.

Gains are whole numbers and the order of visits comes from kernel/random.py, so the partition
depends on the graph and the keys alone. NetworKit's has one seed for the whole process, and takes
its order from std::shuffle, which C++ leaves to each platform.
"""

from typing import NamedTuple

import numpy as np

from spikeflow.graph.csr import Rows, entries, row_starts
from spikeflow.graph.mirror import select
from spikeflow.kernel.jit import kernel
from spikeflow.kernel.random import below
from spikeflow.kernel.threads import parallel_map
from spikeflow.measures.components import find_components


class Partition(NamedTuple):
    """Each node's community, and the modularity, which is NaN without edges."""

    community: np.ndarray
    modularity: float


class _Level(NamedTuple):
    """A graph whose nodes are groups of the original's. Edges within a group are left out."""

    start: np.ndarray
    neighbour: np.ndarray  # in no order
    weight: np.ndarray  # how many original edges an entry stands for
    degree: np.ndarray  # the sum of a group's original degrees


def best_partition(rows: Rows, keys: np.ndarray, threads: int | None) -> Partition:
    """The best of one search for each random key; of equals, the first."""
    degree = np.diff(rows.start).astype(np.int64)
    if not len(rows.neighbour):
        return Partition(np.arange(len(degree)), np.nan)
    graph = _Level(*rows, np.ones(len(rows.neighbour), np.uint32), degree)
    searches = parallel_map(lambda key: _louvain(graph, key), keys, threads)
    best = max(searches, key=lambda community: _modularity(graph, community))
    inside = np.repeat(best, degree) == best[rows.neighbour]
    parts = find_components(select(rows, inside, 1)).label.astype(np.uint32)
    return Partition(parts, _modularity(graph, parts))


def _louvain(level: _Level, key: np.uint64) -> np.ndarray:
    """Move the nodes, solve the graph of their communities likewise, and move the nodes again."""
    nodes = len(level.degree)
    community = np.arange(nodes, dtype=np.uint32)
    _improve(level, community, key)
    is_used = np.bincount(community) > 0
    if is_used.sum() < nodes:
        group = (np.cumsum(is_used, dtype=np.uint32) - 1)[community]
        community = _louvain(_merged(level, group), key)[group]
        _improve(level, community, key)
    return community


def _improve(level: _Level, community: np.ndarray, key: np.uint64) -> None:
    nodes = len(community)
    queue, near = np.arange(nodes, dtype=np.uint32), np.empty(nodes + 1, np.uint32)
    total, links = np.zeros((2, nodes), np.int64)
    _move_nodes(level, community, key, queue, np.ones(nodes, bool), total, links, near)


def _merged(level: _Level, group: np.ndarray) -> _Level:
    first = row_starts(np.bincount(group))
    groups, members = len(first) - 1, np.argsort(group, kind="stable")
    neighbour, weight = np.empty((2, min(len(level.neighbour), groups**2)), np.uint32)
    merged = _Level(np.zeros_like(first), neighbour, weight, np.zeros(groups, np.int64))
    _merge(level, group, members, first, merged, np.zeros(groups, np.int64))
    return merged


def _modularity(graph: _Level, community: np.ndarray) -> float:
    """Exact up to one rounding."""
    merged, ends = _merged(graph, community), len(graph.neighbour)
    inside = ends - int(merged.weight[: merged.start[-1]].sum())
    return (inside * ends - int(np.sum(merged.degree**2))) / ends**2


@kernel
def _move_nodes(
    level: _Level,
    community: np.ndarray,
    key: int,
    queue: np.ndarray,
    is_queued: np.ndarray,
    total: np.ndarray,
    links: np.ndarray,
    near: np.ndarray,
) -> None:
    """Visit all nodes in random order, and then those that a neighbour has left behind. Each joins
    the community that adds most modularity. `total` is a community's degree, and `links` counts the
    visited node's edges to the communities in `near`."""
    nodes, ends = len(queue), 0
    for u in range(nodes):
        total[community[u]] += level.degree[u]
        ends += level.degree[u]
        other = below(key, u, u + 1)
        queue[u], queue[other] = queue[other], queue[u]
    head, tail = 0, nodes  # of a ring
    while head < tail:
        u = queue[head % nodes]
        head, is_queued[u], found = head + 1, False, 0
        for k in entries(level.start, u):
            near[found] = candidate = community[level.neighbour[k]]
            found += links[candidate] == 0
            links[candidate] += level.weight[k]
        best, degree = community[u], level.degree[u]
        total[best] -= degree
        most = ends * links[best] - degree * total[best]
        for candidate in near[:found]:
            gain = ends * links[candidate] - degree * total[candidate]
            links[candidate] = 0
            if gain > most:
                best, most = candidate, gain
        total[best] += degree
        if best != community[u]:
            community[u] = best
            for k in entries(level.start, u):
                v = level.neighbour[k]
                if not is_queued[v] and community[v] != best:
                    queue[tail % nodes], is_queued[v] = v, True
                    tail += 1


@kernel
def _merge(
    level: _Level,
    group: np.ndarray,
    members: np.ndarray,
    first: np.ndarray,
    merged: _Level,
    links: np.ndarray,
) -> None:
    """Fill `merged` with a node for each group g, which is `members[first[g]:first[g + 1]]`."""
    filled = 0
    for g in range(len(first) - 1):
        for member in entries(first, g):
            u = members[member]
            merged.degree[g] += level.degree[u]
            for k in entries(level.start, u):
                other = group[level.neighbour[k]]
                if links[other] == 0 and other != g:
                    merged.neighbour[filled] = other
                    filled += 1
                links[other] += level.weight[k]
        merged.start[g + 1], links[g] = filled, 0
        for k in entries(merged.start, g):
            merged.weight[k] = links[merged.neighbour[k]]
            links[merged.neighbour[k]] = 0

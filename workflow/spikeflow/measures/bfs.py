"""Breadth-first search from 512 sources at once, one bit for each (Then et al. 2014).

A level either pushes the frontier's bits along its edges, or lets each unfinished node pull from
its neighbours until it lacks nothing, whichever looks cheaper. In an undirected graph, a batch
needs only the *targets* from its own first source on, since earlier batches have met the rest. So
each level takes the targets first, and the last two levels often need no other node.
"""

import threading
from typing import NamedTuple

import numpy as np
from numba import int64, uint64

from spikeflow.graph.csr import Rows, entries
from spikeflow.kernel.jit import kernel, step
from spikeflow.kernel.lanes import LANES, WORDS, load, nothing, store, total, union
from spikeflow.kernel.memory import Arena
from spikeflow.measures.components import Components
from spikeflow.measures.levels import (
    PULL_RUN,
    Level,
    Work,
    count_pairs,
    new_level,
    next_level_finishes,
    offer,
    offer_along_edges,
    push,
    sweep,
)

_NOT_RESET = 2**32 - 1
_PUSH_COST = 1.5  # of an edge pushed, in edges pulled
_NODE_COST = 16  # of a node in the frontier, in edges out of it


class Found(NamedTuple):
    """What one batch of sources found."""

    counts: np.ndarray  # [length, group of 64 sources] -> pairs; row 0 is left at zero
    eccentricity: np.ndarray  # of each source, among the nodes that were searched
    farthest: tuple[int, int]  # a source and a target at the greatest length
    lengths: np.ndarray  # [node] -> its distance from some source; valid until the next search
    cost: int  # the frontiers' edges, and _NODE_COST for each of their nodes, over all levels


class _Record(NamedTuple):
    sizes: np.ndarray  # [level] -> `Level.sizes`
    active: np.ndarray  # [level] -> `Level.active`
    unfinished: np.ndarray  # [is a target] -> a superset of the nodes with bits missing


class Search:
    """Searches along `out`, whose transpose is `into`. Threads may share it."""

    def __init__(self, out: Rows, into: Rows, components: Components) -> None:
        self._graph, self._local = (out, into, components), threading.local()

    def run(self, sources: np.ndarray, symmetric: bool = False) -> Found:
        """Search from at most LANES distinct sources, each with an edge out.

        With `symmetric`, they are a run of all the sources in ascending order, and each pair that
        joins two runs is counted, in both directions, by the earlier.
        """
        nodes = len(self._graph[0].start) - 1
        if not hasattr(self._local, "work"):
            arena = Arena()
            sets = arena.zeros((5, (nodes + 2) * WORDS), np.uint64)
            lists = arena.zeros((5, nodes + 1), np.uint32)
            self._local.work = Work(sets[0], sets[1:3], lists[:2], lists[2], 0, nodes)
            self._local.record = _Record(sets[3], sets[4], lists[3:])
        work, record = self._local.work, self._local.record
        if symmetric:
            work = work._replace(first_target=int(sources[0]), first_doubled=int(sources[-1]) + 1)
        eccentricity = np.empty(len(sources), np.int32)
        depth, source, target, cost = _search(*self._graph, sources, work, record, eccentricity)
        counts = record.sizes[: (depth + 1) * WORDS].reshape(-1, WORDS).astype(np.int64)
        lengths = work.gained_at[:nodes].view(np.int32)
        return Found(counts, eccentricity, (source, target), lengths, cost)


@kernel
def _search(
    out: Rows,
    into: Rows,
    components: Components,
    sources: np.ndarray,
    work: Work,
    record: _Record,
    eccentricity: np.ndarray,
) -> tuple[int, int, int, int]:
    others, targets, wanted = _begin(components, sources, work, record.unfinished)
    edges = 0
    for u in sources:
        edges += len(entries(out.start, u))
    last = Level(0, len(sources), edges, nothing(), nothing(), 0, nothing())
    found, mean_degree, finishing = len(sources), len(into.neighbour) / len(components.label), False
    cost = 0
    while found < wanted:
        cost += _NODE_COST * last.nodes + last.edges
        level, unfinished = new_level(last.number + 1), len(others) + len(targets)
        # A node is finished after about ln(LANES) / (share of bits found) neighbours.
        pulling = unfinished * min(mean_degree, PULL_RUN * wanted / found) < _PUSH_COST * last.edges
        if finishing:
            for v in targets:
                level = offer(out, work, v, load(work.missing, v), level)
        elif last.edges < unfinished and not pulling:
            level = offer_along_edges(out, work, last, level)
        else:
            if not pulling:
                push(out, work, last, True)
            level, targets = sweep(out, into, work, targets, pulling, level)
            finishing = len(others) > 0 and next_level_finishes(into, work, targets, level.number)
            if len(others) and not finishing:
                if not pulling:
                    push(out, work, last, False)
                level, others = sweep(out, into, work, others, pulling, level)
        if not (level.nodes or finishing):
            break
        last, found = level, found + total(level.sizes)
        store(record.sizes, level.number, level.sizes)
        store(record.active, level.number, level.active)
    return last.number, _read_depths(record.active, last, sources, eccentricity), last.target, cost


@step
def _read_depths(active: np.ndarray, last: Level, sources: np.ndarray, depths: np.ndarray) -> int:
    """Find the last level at which each source was active. Returns a source of `last.target`."""
    for number in range(last.number - 1, 0, -1):
        store(active, number, union(load(active, number), load(active, number + 1)))
    store(active, 0, last.latest)
    source = 0
    for lane in range(len(sources) - 1, -1, -1):
        low, high = 1, last.number
        while low < high:
            middle = (low + high + 1) // 2
            low, high = (middle, high) if _has(active, middle, lane) else (low, middle - 1)
        depths[lane] = low
        if _has(active, 0, lane):
            source = sources[lane]
    return source


@step
def _has(sets: np.ndarray, index: int, lane: int) -> bool:
    return (sets[index * WORDS + lane // 64] >> uint64(lane % 64)) & uint64(1) != 0


@step
def _flip(sets: np.ndarray, index: int, lane: int) -> None:
    sets[index * WORDS + lane // 64] ^= uint64(1) << uint64(lane % 64)


@step
def _begin(
    components: Components, sources: np.ndarray, work: Work, unfinished: np.ndarray
) -> tuple[np.ndarray, np.ndarray, int]:
    """Reset the sources' components only. Returns their other nodes, their targets, and the pairs
    that they can count."""
    label, order, start = components
    others = targets = 0
    wanted = nothing()
    for u in sources:
        store(work.missing, order[start[label[u]]], nothing())
        work.gained_at[order[start[label[u]]]] = _NOT_RESET
    for lane, u in enumerate(sources):  # collect each component's sources at its first node
        _flip(work.missing, order[start[label[u]]], lane)
    for u in sources:
        members = order[start[label[u]] : start[label[u] + 1]]
        if work.gained_at[members[0]] == _NOT_RESET:
            own = load(work.missing, members[0])
            for v in members:
                store(work.missing, v, own)
                store(work.frontier[0], v, nothing())
                store(work.frontier[1], v, nothing())
                unfinished[0, others] = unfinished[1, targets] = v
                others += int64(v < work.first_target)
                targets += int64(v >= work.first_target)
                work.gained_at[v], wanted = 0, count_pairs(work, wanted, v, own)
    for lane, u in enumerate(sources):
        _flip(work.missing, u, lane)
        _flip(work.frontier[0], u, lane)
        work.gained[0, lane] = u
    return unfinished[0, :others], unfinished[1, :targets], total(wanted)


def batches(sources: np.ndarray) -> list[np.ndarray]:
    """The sources, LANES at a time."""
    return [sources[first : first + LANES] for first in range(0, len(sources), LANES)]

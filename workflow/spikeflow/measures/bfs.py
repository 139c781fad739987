"""Breadth-first search from 512 sources at once, one bit for each (Then et al. 2014).

A level either pushes the frontier's bits along its edges, or lets each unfinished node pull from
its neighbours until it lacks nothing, whichever looks cheaper.
"""

import threading
from typing import NamedTuple

import numpy as np
from numba import int64, uint64

from spikeflow.graph.csr import Rows, entries
from spikeflow.kernel.instructions import prefetch
from spikeflow.kernel.jit import kernel, step
from spikeflow.kernel.lanes import (
    LANES,
    WORDS,
    add_sizes,
    any_set,
    common,
    load,
    nothing,
    store,
    union,
    without,
)
from spikeflow.kernel.memory import aligned_zeros
from spikeflow.measures.components import Components

_PULL_RUN = 8  # neighbours read between two tests for being finished
_ROWS_AHEAD = 12
_PUSH_COST = 2.0  # of an edge pushed, in edges pulled


class Found(NamedTuple):
    """What one batch of sources found."""

    counts: np.ndarray  # [length, group of 64 sources] -> pairs; row 0 is left at zero
    eccentricity: np.ndarray  # of each source
    farthest: tuple[int, int]  # a source and a target at the greatest length


class _Work(NamedTuple):
    """Sets of sources, per node or per level, and lists of nodes."""

    missing: np.ndarray  # sources of the node's component that have not reached it
    frontier: np.ndarray  # what it gained last; stale bits are harmless, since they have spread
    arriving: np.ndarray  # empty between levels
    sizes: np.ndarray  # [level] -> pairs found, per word
    active: np.ndarray  # [level] -> sources that found something
    gained: np.ndarray  # nodes that gained bits at the last level
    touched: np.ndarray  # nodes that have bits arriving
    unfinished: np.ndarray  # a superset of the nodes with bits missing
    is_touched: np.ndarray


class Search:
    """Searches along `out`, whose transpose is `into`. Threads may share it."""

    def __init__(self, out: Rows, into: Rows, components: Components) -> None:
        self._graph, self._local = (out, into, components), threading.local()

    def run(self, sources: np.ndarray) -> Found:
        """Search from at most LANES distinct sources, each with an edge out."""
        if not hasattr(self._local, "work"):
            room = len(self._graph[0].start) + 1
            sets, lists = (
                aligned_zeros((5, room * WORDS), np.uint64),
                np.empty((3, room), np.uint32),
            )
            self._local.work = _Work._make([*sets, *lists, np.zeros(room, np.uint8)])
        work = self._local.work
        eccentricity = np.empty(len(sources), np.int32)
        depth, source, target = _search(*self._graph, sources, work, eccentricity)
        counts = work.sizes[: (depth + 1) * WORDS].reshape(-1, WORDS).astype(np.int64)
        return Found(counts, eccentricity, (source, target))


@kernel
def _search(
    out: Rows,
    into: Rows,
    components: Components,
    sources: np.ndarray,
    work: _Work,
    eccentricity: np.ndarray,
) -> tuple[int, int, int]:
    unfinished, wanted = _begin(components, sources, work)
    gained, found, level, target = len(sources), len(sources), 0, 0
    mean_degree = len(into.neighbour) / (len(into.start) - 1)
    push_edges = 0
    for u in sources:
        push_edges += int64(out.start[u + 1] - out.start[u])
    while gained and found < wanted:
        # A node is finished after about ln(LANES) / (share of bits found) neighbours.
        pull_edges = unfinished * min(mean_degree + 2, _PULL_RUN * wanted / found)
        if _PUSH_COST * push_edges < pull_edges:
            touched = _push(out, work, gained)
        else:
            touched = unfinished = _pull(into, work, unfinished)
        gained, push_edges = _settle(out, work, touched, level + 1)
        if gained:
            level, target = level + 1, work.gained[0]
            for word in range(WORDS):
                found += int64(work.sizes[level * WORDS + word])

    source = 0
    for lane in range(len(sources) - 1, -1, -1):
        low, high = 1, level  # the last level at which this source was active
        while low < high:
            middle = (low + high + 1) // 2
            low, high = (middle, high) if _has(work.active, middle, lane) else (low, middle - 1)
        eccentricity[lane] = low
        if _has(work.frontier, target, lane):
            source = sources[lane]
    return level, source, target


@step
def _has(sets: np.ndarray, index: int, lane: int) -> bool:
    return (sets[index * WORDS + lane // 64] >> uint64(lane % 64)) & uint64(1) != 0


@step
def _flip(sets: np.ndarray, index: int, lane: int) -> None:
    sets[index * WORDS + lane // 64] ^= uint64(1) << uint64(lane % 64)


@step
def _begin(components: Components, sources: np.ndarray, work: _Work) -> tuple[int, int]:
    """Reset the sources' components only. Returns their nodes, and the pairs that they can hold."""
    nodes = wanted = 0
    for lane, u in enumerate(sources):  # collect each component's sources at its first node
        label = components.label[u]
        _flip(work.arriving, components.order[components.start[label]], lane)
        wanted += components.start[label + 1] - components.start[label]
    for u in sources:
        label = components.label[u]
        members = components.order[components.start[label] : components.start[label + 1]]
        own = load(work.arriving, members[0])
        if any_set(own):
            store(work.arriving, members[0], nothing())
            for v in members:
                store(work.missing, v, own)
                store(work.frontier, v, nothing())
                work.unfinished[nodes] = v
                nodes += 1
    for lane, u in enumerate(sources):
        _flip(work.missing, u, lane)
        _flip(work.frontier, u, lane)
        work.gained[lane] = u
    return nodes, int64(wanted)


@step
def _push(out: Rows, work: _Work, gained: int) -> int:
    touched = uint64(0)
    for u in work.gained[:gained]:
        bits = load(work.frontier, u)
        for k in entries(out.start, u):
            v = out.neighbour[k]
            store(work.arriving, v, union(load(work.arriving, v), bits))
            work.touched[touched] = v
            touched += uint64(work.is_touched[v] == 0)
            work.is_touched[v] = 1
    return int64(touched)


@step
def _pull(into: Rows, work: _Work, unfinished: int) -> int:
    kept = uint64(0)
    for index in range(unfinished):
        row_ahead = into.start[work.unfinished[min(index + _ROWS_AHEAD, unfinished - 1)]]
        for line in range(3):
            prefetch(into.neighbour, row_ahead + 16 * line)
        v = work.unfinished[index]
        missing = load(work.missing, v)
        if not any_set(missing):
            continue
        work.unfinished[kept] = work.touched[kept] = v
        kept += uint64(1)
        bits, k, end = nothing(), uint64(into.start[v]), uint64(into.start[v + 1])
        while k + uint64(_PULL_RUN) <= end:
            for ahead in range(_PULL_RUN):
                bits = union(bits, load(work.frontier, into.neighbour[k + uint64(ahead)]))
            k = k + uint64(_PULL_RUN) if any_set(without(missing, bits)) else end
        for rest in range(k, end):
            bits = union(bits, load(work.frontier, into.neighbour[rest]))
        store(work.arriving, v, bits)
    return int64(kept)


@step
def _settle(out: Rows, work: _Work, touched: int, level: int) -> tuple[int, int]:
    """Keep the arriving bits that are new. Returns the nodes that gained any, and their edges."""
    gained, edges, sizes, active = uint64(0), 0, nothing(), nothing()
    for v in work.touched[:touched]:
        missing = load(work.missing, v)
        new = common(load(work.arriving, v), missing)
        store(work.arriving, v, nothing())
        work.is_touched[v] = 0
        if any_set(new):
            store(work.missing, v, without(missing, new))
            store(work.frontier, v, new)
            sizes, active = add_sizes(sizes, new), union(active, new)
            work.gained[gained] = v
            gained += uint64(1)
            edges += int64(out.start[v + 1] - out.start[v])
    store(work.sizes, level, sizes)
    store(work.active, level, active)
    return int64(gained), edges

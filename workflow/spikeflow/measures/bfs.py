"""Breadth-first search from 512 sources at once, one bit for each (Then et al. 2014).

A level either pushes the frontier's bits along its edges, or lets each unfinished node pull from
its neighbours until it lacks nothing, whichever looks cheaper.
"""

import threading
from typing import Any, NamedTuple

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
from spikeflow.kernel.memory import Arena
from spikeflow.measures.components import Components

_PULL_RUN = 8  # neighbours read between two tests for being finished
_ROWS_AHEAD = 12
_NOT_RESET = 2**32 - 1
_PUSH_COST = 2.0  # of an edge pushed, in edges pulled


class Found(NamedTuple):
    """What one batch of sources found."""

    counts: np.ndarray  # [length, group of 64 sources] -> pairs; row 0 is left at zero
    eccentricity: np.ndarray  # of each source
    farthest: tuple[int, int]  # a source and a target at the greatest length


class _Work(NamedTuple):
    """Sets of sources, and lists of nodes. Levels take turns on the rows of two-row arrays."""

    missing: np.ndarray  # [node] -> sources of its component that have not reached it
    sizes: np.ndarray  # [level] -> pairs found, per word
    active: np.ndarray  # [level] -> sources that found something
    frontier: np.ndarray  # [turn, node] -> bits gained; stale ones are harmless, having spread
    gained: np.ndarray  # [turn] -> the nodes that gained bits
    unfinished: np.ndarray  # a superset of the nodes with bits missing
    gained_at: np.ndarray  # [node] -> the last level at which it did


class _Level(NamedTuple):
    """What a level has found so far."""

    number: int
    nodes: int  # that gained bits
    edges: int  # out of those
    sizes: Any
    active: Any
    target: int  # the node that gained last,
    latest: Any  # and what it gained


class Search:
    """Searches along `out`, whose transpose is `into`. Threads may share it."""

    def __init__(self, out: Rows, into: Rows, components: Components) -> None:
        self._graph, self._local = (out, into, components), threading.local()

    def run(self, sources: np.ndarray) -> Found:
        """Search from at most LANES distinct sources, each with an edge out."""
        if not hasattr(self._local, "work"):
            room = len(self._graph[0].start) + 1
            sets, lists = (
                Arena().zeros((5, room * WORDS), np.uint64),
                np.empty((4, room), np.uint32),
            )
            self._local.work = _Work(
                sets[0], sets[1], sets[2], sets[3:], lists[:2], lists[2], lists[3]
            )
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
    level = _Level(0, len(sources), 0, nothing(), nothing(), 0, nothing())
    found, mean_degree = len(sources), len(into.neighbour) / (len(into.start) - 1)
    while found < wanted:
        fresh = _Level(level.number + 1, 0, 0, nothing(), nothing(), 0, nothing())
        # A node is finished after about ln(LANES) / (share of bits found) neighbours.
        pull_edges = unfinished * min(mean_degree + 2, _PULL_RUN * wanted / found)
        if _PUSH_COST * level.edges < pull_edges:
            fresh = _push(out, work, level.nodes, fresh)
        else:
            fresh, unfinished = _pull(out, into, work, unfinished, fresh)
        if not fresh.nodes:
            break
        level = fresh
        store(work.sizes, level.number, level.sizes)
        store(work.active, level.number, level.active)
        for word in range(WORDS):
            found += int64(work.sizes[level.number * WORDS + word])

    store(work.active, 0, level.latest)
    source = 0
    for lane in range(len(sources) - 1, -1, -1):
        low, high = 1, level.number  # the last level at which this source was active
        while low < high:
            middle = (low + high + 1) // 2
            low, high = (middle, high) if _has(work.active, middle, lane) else (low, middle - 1)
        eccentricity[lane] = low
        if _has(work.active, 0, lane):
            source = sources[lane]
    return level.number, source, level.target


@step
def _has(sets: np.ndarray, index: int, lane: int) -> bool:
    return (sets[index * WORDS + lane // 64] >> uint64(lane % 64)) & uint64(1) != 0


@step
def _flip(sets: np.ndarray, index: int, lane: int) -> None:
    sets[index * WORDS + lane // 64] ^= uint64(1) << uint64(lane % 64)


@step
def _begin(components: Components, sources: np.ndarray, work: _Work) -> tuple[int, int]:
    """Reset the sources' components only. Returns their nodes, and the pairs that they can hold."""
    label, order, start = components
    nodes = wanted = 0
    for u in sources:
        store(work.missing, order[start[label[u]]], nothing())
        work.gained_at[order[start[label[u]]]] = _NOT_RESET
    for lane, u in enumerate(sources):  # collect each component's sources at its first node
        _flip(work.missing, order[start[label[u]]], lane)
        wanted += int64(start[label[u] + 1] - start[label[u]])
    for u in sources:
        members = order[start[label[u]] : start[label[u] + 1]]
        if work.gained_at[members[0]] == _NOT_RESET:
            own = load(work.missing, members[0])
            for v in members:
                store(work.missing, v, own)
                store(work.frontier[0], v, nothing())
                store(work.frontier[1], v, nothing())
                work.unfinished[nodes], work.gained_at[v] = v, 0
                nodes += 1
    for lane, u in enumerate(sources):
        _flip(work.missing, u, lane)
        _flip(work.frontier[0], u, lane)
        work.gained[0, lane] = u
    return nodes, wanted


@step
def _push(out: Rows, work: _Work, gained: int, level: _Level) -> _Level:
    before = 1 - level.number % 2
    for u in work.gained[before, :gained]:
        bits = load(work.frontier[before], u)
        for k in entries(out.start, u):
            level = _offer(out, work, out.neighbour[k], bits, level)
    return level


@step
def _pull(out: Rows, into: Rows, work: _Work, unfinished: int, level: _Level) -> tuple[_Level, int]:
    frontier, kept = work.frontier[1 - level.number % 2], 0
    for index in range(unfinished):
        row_ahead = into.start[work.unfinished[min(index + _ROWS_AHEAD, unfinished - 1)]]
        for line in range(3):
            prefetch(into.neighbour, row_ahead + 16 * line)
        v = work.unfinished[index]
        missing = load(work.missing, v)
        if not any_set(missing):
            continue
        work.unfinished[kept] = v
        kept += 1
        bits, k, end = nothing(), uint64(into.start[v]), uint64(into.start[v + 1])
        while k + uint64(_PULL_RUN) <= end:
            for ahead in range(_PULL_RUN):
                bits = union(bits, load(frontier, into.neighbour[k + uint64(ahead)]))
            k = k + uint64(_PULL_RUN) if any_set(without(missing, bits)) else end
        for rest in range(k, end):
            bits = union(bits, load(frontier, into.neighbour[rest]))
        level = _offer(out, work, v, bits, level)
    return level, kept


@step
def _offer(out: Rows, work: _Work, v: int, bits: Any, level: _Level) -> _Level:
    """Node v keeps the bits that are new to it."""
    missing = load(work.missing, v)
    new = common(bits, missing)
    if not any_set(new):
        return level
    turn, is_first = uint64(level.number & 1), int64(work.gained_at[v] != level.number)
    store(work.missing, v, without(missing, new))
    store(work.frontier[turn], v, union(load(work.frontier[turn], v), new))
    work.gained[turn, uint64(level.nodes)], work.gained_at[v] = v, level.number
    edges = level.edges + is_first * int64(out.start[v + 1] - out.start[v])
    sizes, active = add_sizes(level.sizes, new), union(level.active, new)
    return _Level(level.number, level.nodes + is_first, edges, sizes, active, int64(v), new)


def batches(sources: np.ndarray) -> list[np.ndarray]:
    """The sources, LANES at a time."""
    return [sources[first : first + LANES] for first in range(0, len(sources), LANES)]

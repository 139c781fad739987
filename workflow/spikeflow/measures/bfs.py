"""Breadth-first search from 512 sources at once, one bit for each (Then et al. 2014).

It returns how many (source, node) pairs lie at each distance, and how far each source reaches. It
keeps no table of distances, so its memory is a few sets of 512 bits for each node. It assumes that
every row lists its neighbours in ascending order, and that no node is its own neighbour.

The trick is that a set of sources is one SIMD value, so reading an edge once advances all 512
searches. Level k finds the pairs at distance k. It takes the first of these four ways that applies.
They find the same pairs, so the choice decides only the time. levels.py has their steps, and the
invariants that they keep.

FINISH  If the last level proved that all pairs still missing are at this distance, count them
        without reading an edge. Only a symmetric search does this: see below.
PULL    Each unfinished node reads its neighbours' bits, and stops once it lacks nothing. This is
        chosen if it is expected to cost less than the edges out of the frontier: late in the search
        of a well-connected graph, when a few neighbours have all the bits between them.
WALK    Follow each edge out of the frontier, and examine its end at once. This is chosen if there
        are fewer such edges than unfinished nodes, as all through a long, thin graph. It alone
        does not go through the unfinished nodes.
PUSH    Otherwise, leave the frontier's bits at the ends of its edges, unexamined, and then examine
        each unfinished node once. A node that many edges reach then costs one test, not many.

A *symmetric* search uses d(u, v) = d(v, u). Its batches are ascending runs of the nodes, and each
counts only the pairs that end at its *targets*: the nodes from its own first source on. Earlier
batches have counted the rest. The *others* matter only because paths go through them. So PULL and
PUSH take the targets first, and then try to prove that the next level can FINISH. If it can, the
others are spared both levels. In a search that is not symmetric, every node is a target.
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
    push,
    scan,
    walk,
)

_NOT_RESET = 2**32 - 1  # in `gained_at`, while a search begins
_PUSH_COST = 1.5  # of an edge pushed, in edges pulled
_NODE_COST = 16  # of a node in the frontier, in edges out of it


class Found(NamedTuple):
    """What one batch of sources found."""

    counts: np.ndarray  # [length, group of 64 sources] -> pairs; row 0 is left at zero
    eccentricity: np.ndarray  # of each source, among the nodes that were searched
    farthest: tuple[int, int]  # a source and a target at the greatest length
    lengths: np.ndarray  # [node] -> its distance from some source, or 0; the next search reuses it
    cost: int  # the frontiers' edges, and _NODE_COST for each of their nodes, over all levels


class _Record(NamedTuple):
    """What a search keeps from level to level, beside its `Work`.

    4. UNFINISHED. Each node with bits missing is among the others or the targets that are still
       listed. `scan` drops the finished ones, but WALK leaves them in.
    """

    sizes: np.ndarray  # [level] -> `Level.sizes`
    active: np.ndarray  # [level] -> `Level.active`
    unfinished: np.ndarray  # [0] -> the others, [1] -> the targets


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
    """Returns the greatest length, a source and a target that far apart, and the cost."""
    others, targets, wanted = _begin(components, sources, work, record.unfinished)
    edges = 0
    for u in sources:
        edges += len(entries(out.start, u))
    last = Level(0, len(sources), edges, nothing(), nothing(), 0, nothing())
    found, mean_degree, finishing = len(sources), len(into.neighbour) / len(components.label), False
    cost = 0
    while found < wanted:  # pairs; in a directed graph, some may never be found
        cost += _NODE_COST * last.nodes + last.edges
        level, unfinished = new_level(last.number + 1), len(others) + len(targets)
        # Pulling finishes a node after about ln(LANES) / (share of bits found) neighbours.
        pulling = unfinished * min(mean_degree, PULL_RUN * wanted / found) < _PUSH_COST * last.edges
        if finishing:  # FINISH
            for v in targets:
                level = offer(out, work, v, load(work.missing, v), level)
        elif last.edges < unfinished and not pulling:  # WALK
            level = walk(out, work, last, level)
        else:  # PULL or PUSH: to the targets, and then to the others if they are still needed
            if not pulling:
                push(out, work, last, True)
            level, targets = scan(out, into, work, targets, pulling, level)
            finishing = len(others) > 0 and next_level_finishes(into, work, targets, level.number)
            if len(others) and not finishing:
                if not pulling:
                    push(out, work, last, False)
                level, others = scan(out, into, work, others, pulling, level)
        if not (level.nodes or finishing):  # if it is finishing, the frontier may be all others
            break
        last, found = level, found + total(level.sizes)
        store(record.sizes, level.number, level.sizes)
        store(record.active, level.number, level.active)
    return last.number, _read_depths(record.active, last, sources, eccentricity), last.target, cost


@step
def _read_depths(active: np.ndarray, last: Level, sources: np.ndarray, depths: np.ndarray) -> int:
    """Find the last level at which each source was active. Returns a source of `last.target`.

    Once each level's set includes those of the later ones, a bisection finds that level. The set of
    level 0 is free, and holds the sources that reached `last.target`.
    """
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
    """Establish the invariants for level 0. Returns the others, the targets, and how many pairs
    there are to count, self-pairs included.

    Only the sources' components are reset, so a batch of small ones does not pay for the graph.
    """
    label, order, start = components
    others = targets = 0
    wanted = nothing()
    for u in sources:
        store(work.missing, order[start[label[u]]], nothing())
        work.gained_at[order[start[label[u]]]] = _NOT_RESET
    for lane, u in enumerate(sources):  # collect each component's sources at its first node
        _flip(work.missing, order[start[label[u]]], lane)
    for u in sources:  # give them to all its members, once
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
    for lane, u in enumerate(sources):  # each source has reached itself
        _flip(work.missing, u, lane)
        _flip(work.frontier[0], u, lane)
        work.gained[0, lane] = u
    return unfinished[0, :others], unfinished[1, :targets], total(wanted)


def batches(sources: np.ndarray) -> list[np.ndarray]:
    """The sources, LANES at a time."""
    return [sources[first : first + LANES] for first in range(0, len(sources), LANES)]

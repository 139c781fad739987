"""One level of a breadth-first search from 512 sources at once, one bit for each.

bfs.py describes the four ways to take a level, and chooses among them. Each ends in `offer`.
"""

from typing import Any, NamedTuple

import numpy as np
from numba import int64, uint64

from spikeflow.graph.csr import Rows, entries
from spikeflow.kernel.instructions import prefetch
from spikeflow.kernel.jit import step
from spikeflow.kernel.lanes import (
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

PULL_RUN = 8  # neighbours read between two tests for being finished
_ROWS_AHEAD, _OFFERS_AHEAD = 12, 4
_LINES_PER_ROW = 9  # of 16 neighbours each: a usual row of the model


class Work(NamedTuple):
    """Sets of sources, and lists of nodes. Level k writes the row k % 2, its *turn*, of the two-row
    arrays, and reads the other. After level k, for each node v of the sources' components:

    1. MISSING. `missing` holds the sources in v's component that are more than k edges from v.
       A node that misses none is *finished*.
    2. FRONTIER. `frontier` holds every source that is exactly k edges from v, and none that is
       farther. It is never cleared: a nearer one has reached v's neighbours, which ignore it by 1.
    3. GAINED. `gained` lists v, once, if it gained a source at level k: those nodes are *the
       frontier*. `gained_at` is the last level at which v did, or 0.

    Once the next level is known to FINISH, these are kept up for the targets only.
    """

    missing: np.ndarray  # [node] -> a set
    frontier: np.ndarray  # [turn, node] -> a set
    gained: np.ndarray  # [turn] -> `Level.nodes` nodes
    gained_at: np.ndarray  # [node] -> a level
    first_target: int  # pairs that end below this node are not counted,
    first_doubled: int  # and those that end from this one on count twice


class Level(NamedTuple):
    """What a level has found so far."""

    number: int
    nodes: int  # that gained bits
    edges: int  # out of those
    sizes: Any  # pairs counted, per word
    active: Any  # sources that found something
    target: int  # the node that gained last,
    latest: Any  # and what it gained


@step
def new_level(number: int) -> Level:
    """A level that has found nothing."""
    return Level(number, 0, 0, nothing(), nothing(), 0, nothing())


@step
def count_pairs(work: Work, sizes: Any, v: int, sources: Any) -> Any:
    """Add the pairs from these sources to v."""
    return add_sizes(sizes, sources, int64(v >= work.first_target) + int64(v >= work.first_doubled))


@step
def offer(out: Rows, work: Work, v: int, bits: Any, level: Level) -> Level:
    """Node v keeps the bits that are new to it, and their pairs are counted. This keeps 1 to 3."""
    missing = load(work.missing, v)
    new = common(bits, missing)
    if not any_set(new):
        return level
    turn, is_first = uint64(level.number & 1), int64(work.gained_at[v] != level.number)
    store(work.missing, v, without(missing, new))
    store(work.frontier[turn], v, union(load(work.frontier[turn], v), new))
    # To save a branch, v is always written past the list's end, which moves only the first time.
    work.gained[turn, uint64(level.nodes)], work.gained_at[v] = v, level.number
    edges = level.edges + is_first * int64(out.start[v + 1] - out.start[v])
    sizes, active = count_pairs(work, level.sizes, v, new), union(level.active, new)
    return Level(level.number, level.nodes + is_first, edges, sizes, active, int64(v), new)


@step
def walk(out: Rows, work: Work, last: Level, level: Level) -> Level:
    """WALK: offer each frontier node's bits to each of its neighbours. That is a whole level."""
    before = last.number % 2
    gained = work.gained[before, : last.nodes]
    for index, u in enumerate(gained):
        _prefetch_offers(out, work, gained, index, before)
        bits = load(work.frontier[before], u)
        for k in entries(out.start, u):
            level = offer(out, work, out.neighbour[k], bits, level)
    return level


@step
def push(out: Rows, work: Work, last: Level, to_targets: bool) -> None:
    """The first half of PUSH: leave the frontier's bits with its neighbours, for `scan` to examine.

    It serves the targets or the others. Rows ascend, so each of those lies at one end of a row.
    """
    gained, before = work.gained[last.number % 2, : last.nodes], work.frontier[last.number % 2]
    now = work.frontier[1 - last.number % 2]
    for index, u in enumerate(gained):
        _prefetch_row(out, gained, index)
        bits, row = load(before, u), entries(out.start, u)
        for passed in range(uint64(len(row))):  # inward from the end that holds this side
            v = out.neighbour[row.stop - passed - uint64(1) if to_targets else row.start + passed]
            if (v >= work.first_target) != to_targets:
                break
            store(now, v, union(load(now, v), bits))


@step
def scan(
    out: Rows, into: Rows, work: Work, nodes: np.ndarray, pulling: bool, level: Level
) -> tuple[Level, np.ndarray]:
    """PULL, or the second half of PUSH: offer each node its neighbours' bits.

    Also returns the nodes that are still unfinished, which it moves to the front of `nodes`.
    """
    now, before, kept = work.frontier[level.number % 2], work.frontier[1 - level.number % 2], 0
    for index, v in enumerate(nodes):
        missing = load(work.missing, v)
        if any_set(missing):
            if pulling:
                _prefetch_row(into, nodes, index)
            bits = _pull(into, before, v, missing) if pulling else load(now, v)
            level = offer(out, work, v, bits, level)
            nodes[kept] = v
            kept += any_set(without(missing, bits))
    return level, nodes[:kept]


@step
def next_level_finishes(into: Rows, work: Work, targets: np.ndarray, number: int) -> bool:
    """Whether all that the targets lack is one edge beyond level `number`, so that FINISH is next.

    Only the targets have been through that level. So a target first pulls from its neighbours as
    they are, and then, for each neighbour among the others, pulls what that one would have gained.
    False is always safe: it is also the answer once half the edges into the others have been read.
    """
    now, before = work.frontier[number % 2], work.frontier[1 - number % 2]
    budget = int64(into.start[work.first_target]) // 2
    for index, v in enumerate(targets):
        _prefetch_row(into, targets, index)
        missing = load(work.missing, v)
        missing = without(missing, _pull(into, now, v, missing))
        for k in entries(into.start, v):
            u = into.neighbour[k]
            if not any_set(missing) or u >= work.first_target or budget < 0:
                break
            missing = without(missing, _pull(into, before, u, missing))
            budget -= int64(into.start[u + 1] - into.start[u])
        if any_set(missing):
            return False
    return True


@step
def _pull(into: Rows, frontier: np.ndarray, v: int, missing: Any) -> Any:
    """The bits of v's neighbours, from the last back, until they include all that is missing."""
    bits, first, k = nothing(), uint64(into.start[v]), uint64(into.start[v + 1])
    while k >= first + uint64(PULL_RUN):
        k -= uint64(PULL_RUN)
        for ahead in range(PULL_RUN):
            bits = union(bits, load(frontier, into.neighbour[k + uint64(ahead)]))
        if not any_set(without(missing, bits)):
            return bits
    for rest in range(first, k):
        bits = union(bits, load(frontier, into.neighbour[rest]))
    return bits


@step
def _prefetch_offers(out: Rows, work: Work, nodes: np.ndarray, index: int, turn: int) -> None:
    """Start loading what later nodes of a frontier will need, in three stages: each finds where the
    next must look. In a long, thin graph no two of them share a cache line."""
    last = len(nodes) - 1
    prefetch(out.start, nodes[min(index + 3 * _OFFERS_AHEAD, last)])
    prefetch(out.neighbour, out.start[nodes[min(index + 2 * _OFFERS_AHEAD, last)]])
    u = nodes[min(index + _OFFERS_AHEAD, last)]
    prefetch(work.frontier[turn], u * WORDS)
    for k in entries(out.start, u):
        v = out.neighbour[k]
        prefetch(work.missing, v * WORDS)
        prefetch(work.frontier[1 - turn], v * WORDS)
        prefetch(work.gained_at, v)


@step
def _prefetch_row(rows: Rows, nodes: np.ndarray, index: int) -> None:
    end = rows.start[nodes[min(index + _ROWS_AHEAD, len(nodes) - 1)] + 1]
    for line in range(1, _LINES_PER_ROW + 1):
        prefetch(rows.neighbour, end - 16 * line + 15)
